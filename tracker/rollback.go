package tracker

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/version"
)

// History yields earlier states of the tree, newest first: the last commit's,
// and then the one before each commit that changed one of the files. A tree
// need not stay readable once the next is asked for.
type History func(ctx context.Context, files []string) iter.Seq2[fs.FS, error]

// RollbackRequest names a component to take back.
type RollbackRequest struct {
	Name string
	// To is TAG or TAG@DIGEST. The default is the version before the current one.
	To     string
	Reason string
	// History may be nil when To is given.
	History History
	// Shallow says that History may end before the repository's first commit.
	Shallow bool
}

// Rollback is the way back for one component.
type Rollback struct {
	Bumps []Bump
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
	past, err := p.search(ctx, request.History, components, to)
	if err != nil {
		return nil, err
	}
	if past == nil {
		if past, err = withoutHistory(request, components, to); err != nil {
			return nil, err
		}
	}
	world := newFetcher(p.options.Sources)
	left := p.withPartners(ctx, world, []*Component{past.of})[0]
	left.Pins = slices.DeleteFunc(slices.Clone(left.Pins), func(pin manifests.Pin) bool { return past.settled[pin] })
	if digest != "" && len(left.Images) == 1 {
		past.digests[left.Images[0]] = digest
	}
	bump, err := p.force(ctx, world, &left, past.target)
	if err != nil {
		return nil, err
	}
	if bump == nil {
		return nil, usageErrorf("%s is at %s already", left.Name, left.Current)
	}
	for _, pin := range past.of.Pins {
		if past.settled[pin] {
			bump.Cautions = append(bump.Cautions, fmt.Sprintf("%s:%d stays at %s: history never shows it at %s.", pin.File, pin.Line, pin.Tag, bump.To))
		}
	}
	hold := config.Hold{
		Component: past.of.Images[0],
		Tag:       left.Current,
		Reason:    cmp.Or(strings.ToValidUTF8(strings.TrimSpace(request.Reason), "?"), "rolled back to "+bump.To),
	}
	file, err := config.AddHold(p.tree, hold)
	if err != nil {
		return nil, err
	}
	return &Rollback{Bumps: []Bump{*bump}, Hold: hold, Config: file}, nil
}

// toRollBack also takes a name that ends in a release line which is pinned no
// longer: a pull request prints the name that the component had before the merge.
func (p *Plan) toRollBack(name string) ([]*Component, error) {
	components, err := p.movable(name)
	if cut := strings.LastIndex(name, "-"); err != nil && cut > 0 && version.Parse(name[cut+1:]).Versioned() {
		if renamed, failure := p.movable(name[:cut]); failure == nil {
			name, components, err = name[:cut], renamed, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return oneProduct(name, prefer(components, (*Component).isLive))
}

// withoutHistory goes by the request alone.
func withoutHistory(request RollbackRequest, components []*Component, to string) (*earlier, error) {
	switch {
	case to == "" && request.Shallow:
		return nil, fmt.Errorf("this shallow clone shows no earlier version of %s: name one with --to, or run git fetch --unshallow", request.Name)
	case to == "":
		return nil, fmt.Errorf("git history shows no earlier version of %s: name one with --to", request.Name)
	}
	tag := version.Parse(to)
	components = prefer(components, func(c *Component) bool { return version.Compare(version.Parse(c.Current), tag) > 0 })
	components = prefer(components, func(c *Component) bool { return c.Keys[0].Flavour == tag.Flavour() })
	components = prefer(components, func(c *Component) bool { return c.lineAt(c.Current) == c.lineAt(to) })
	if len(components) > 1 {
		return nil, usageErrorf("%q can mean %s: use one of those names", request.Name, describe(components))
	}
	if current := version.Parse(components[0].Current); current.Versioned() && slices.Compare(tag.Numbers(), current.Numbers()) > 0 {
		return nil, usageErrorf("%s is at %s, and history never shows it at the later %s: use `bumper set` to go there", request.Name, current, to)
	}
	return newEarlier(components[0], to), nil
}
