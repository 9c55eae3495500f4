package tracker

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/inventory"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/internal/history"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// RollbackRequest names a component to take back.
type RollbackRequest struct {
	Name string
	// To is TAG or TAG@DIGEST. The default is the version before the current one.
	To     string
	Reason string
	// Repo has the trees of the commits that the plan's History names. It may be nil when To is given.
	Repo *git.Repo
}

// Rollback is the way back for one component.
type Rollback struct {
	Bumps []model.Bump
	// Hold keeps the version that is left from being proposed again.
	Hold config.Hold
	// Config is the configuration file with the hold, to be written with the edits.
	Config manifests.File
}

// Rollback plans the return of a component to an earlier version. A pin by
// digest gets the digest that it had then.
func (p *Plan) Rollback(ctx context.Context, request RollbackRequest) (*Rollback, error) {
	var to, digest string
	components, err := p.toRollBack(request.Name)
	if err == nil && request.To != "" {
		to, digest, err = parseReference(request.To)
	}
	if err != nil {
		return nil, err
	}
	past, err := p.search(ctx, request.Repo, components, to)
	if err != nil {
		return nil, err
	}
	if past == nil {
		if past, err = withoutHistory(request, components, to); err != nil {
			return nil, err
		}
	}
	left := p.withMatchingHistories(ctx, past.Of)[0]
	left.Pins = slices.DeleteFunc(slices.Clone(left.Pins), func(pin manifests.Pin) bool { return past.Settled[pin] })
	if digest != "" && len(left.Upstreams) == 1 {
		past.Digests[left.Upstreams[0]] = digest
	}
	bump, err := p.force(ctx, &left, past.Target)
	if err != nil {
		return nil, err
	}
	if bump == nil {
		return nil, model.UsageErrorf("%s is at %s already", left.Name, left.Current)
	}
	for _, pin := range past.Of.Pins {
		if past.Settled[pin] {
			bump.Cautions = append(bump.Cautions, fmt.Sprintf("%s:%d stays at %s: history never shows it at %s.", pin.File, pin.Line, pin.Tag, bump.To))
		}
	}
	hold := config.Hold{
		Component: past.Of.Upstreams[0],
		Tag:       left.Current,
		Reason:    cmp.Or(strings.ToValidUTF8(strings.TrimSpace(request.Reason), "?"), "rolled back to "+bump.To),
	}
	file, err := config.AddHold(p.tree, hold)
	if err != nil {
		return nil, err
	}
	return &Rollback{Bumps: []model.Bump{*bump}, Hold: hold, Config: file}, nil
}

// search returns the earlier state of the component that changed last, or nil.
func (p *Plan) search(ctx context.Context, repo *git.Repo, components []*model.Component, wanted string) (*history.Earlier, error) {
	if repo == nil {
		return nil, nil
	}
	stated, err := p.statements(ctx, components)
	if err != nil {
		return nil, err
	}
	s := history.Search{Config: p.Config, History: p.options.History, Pins: p.inventory.Pins, Components: components, Wanted: wanted, HoldsOf: p.planner.HoldsOf}
	s.ScanAt = func(ctx context.Context, commit string) ([]manifests.Pin, error) {
		tree, err := repo.Tree(ctx, commit)
		if err != nil {
			return nil, err
		}
		defer func() { _ = tree.Close() }() // it was only read
		then, err := inventory.Scan(ctx, tree, p.scanOptions())
		if err != nil {
			return nil, err
		}
		return then.Pins, nil
	}
	return s.Find(ctx, stated)
}

// toRollBack also takes a name that ends in a release line which is pinned no
// longer: a pull request prints the name that the component had before the merge.
func (p *Plan) toRollBack(name string) ([]*model.Component, error) {
	components, err := p.movable(name)
	if cut := strings.LastIndex(name, "-"); err != nil && cut > 0 && version.Parse(name[cut+1:]).Versioned() {
		if renamed, failure := p.movable(name[:cut]); failure == nil {
			name, components, err = name[:cut], renamed, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return identity.OneProduct(name, identity.Prefer(components, model.IsLive))
}

// withoutHistory goes by the request alone.
func withoutHistory(request RollbackRequest, components []*model.Component, to string) (*history.Earlier, error) {
	switch {
	case to == "" && request.Repo != nil && request.Repo.Shallow():
		return nil, fmt.Errorf("this shallow clone shows no earlier version of %s: name one with --to, or run git fetch --unshallow", request.Name)
	case to == "":
		return nil, fmt.Errorf("git history shows no earlier version of %s: name one with --to", request.Name)
	}
	tag := version.Parse(to)
	components = identity.Prefer(components, func(c *model.Component) bool { return version.Compare(version.Parse(c.Current), tag) > 0 })
	components = identity.Prefer(components, func(c *model.Component) bool { return c.Keys[0].Flavour == tag.Flavour() })
	components = identity.Prefer(components, func(c *model.Component) bool { return model.ReleaseLine(c, c.Current) == model.ReleaseLine(c, to) })
	if len(components) > 1 {
		return nil, model.UsageErrorf("%q can mean %s: use one of those names", request.Name, identity.Describe(components))
	}
	if current := version.Parse(components[0].Current); current.Versioned() && slices.Compare(tag.Numbers(), current.Numbers()) > 0 {
		return nil, model.UsageErrorf("%s is at %s, and history never shows it at the later %s: use `bumper set` to go there", request.Name, current, to)
	}
	return history.NewEarlier(components[0], to), nil
}
