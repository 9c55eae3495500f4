package tracker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/inventory"
	"github.com/bumper/bumper/tracker/advisory"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/chartplan"
	"github.com/bumper/bumper/tracker/internal/group"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/internal/policy"
	"github.com/bumper/bumper/tracker/model"
)

// Plan is the components of one tree, and what would be done about each.
type Plan struct {
	Config *config.Config
	// Components are sorted by name.
	Components []model.Component
	// Pins are all that lie within the options' paths, whatever their state.
	Pins     []manifests.Pin
	Problems []manifests.Problem
	// Untracked are the versions within the options' paths whose upstream nothing names.
	Untracked []manifests.Untracked
	// Unread are the programs that were not read whole. Each has a warning.
	Unread []manifests.Problem
	// Warnings are about a configuration or a comment that may not do what was meant.
	Warnings []string
	// Unmatched has an error for each name in Only that selects nothing, while another does.
	Unmatched []error
	// Partial is set when Only or Paths hid something.
	Partial bool

	// pinned has the components of the whole tree, as they are before any lookup.
	pinned     []model.Component
	tree       fs.FS
	options    Options
	inventory  *inventory.Inventory
	rules      *group.Rulebook
	fetcher    *lookup.Fetcher
	planner    *policy.Planner
	batches    []*batch
	promotions *promotions
	charts     *chartplan.Reader
}

// Bumps returns the bumps of all components.
func (p *Plan) Bumps() []model.Bump {
	var bumps []model.Bump
	for i := range p.Components {
		bumps = append(bumps, p.Components[i].Bumps...)
	}
	return bumps
}

// Pinned returns the components of the whole tree as a scan finds them, whatever the options select.
func (p *Plan) Pinned() []model.Component { return p.pinned }

// Objection says why the rules forbid a component's step to a tag, or returns "". It needs no lookup.
func (p *Plan) Objection(c model.Component, to string) string { return p.planner.Objection(&c, to) }

// Scan finds the components of a tree. It uses no network, so they have no
// updates, and a status only when they are skipped.
func Scan(ctx context.Context, tree fs.FS, options Options) (*Plan, error) {
	plan, err := newPlan(tree, options)
	if err != nil {
		return nil, err
	}
	if err := plan.scan(ctx, nil); err != nil {
		return nil, err
	}
	plan.group(ctx)
	wanted, err := plan.wanted(ctx)
	if err != nil {
		return nil, err
	}
	plan.Partial = plan.Partial || len(wanted) < len(plan.Components)
	plan.Components = slices.DeleteFunc(plan.Components, func(c model.Component) bool { return !wanted[c.Name] })
	if len(options.Only) > 0 {
		isWanted := map[manifests.Pin]bool{}
		for _, c := range plan.Components {
			for _, pin := range c.Pins {
				isWanted[pin] = true
			}
		}
		plan.Pins = slices.DeleteFunc(slices.Clone(plan.Pins), func(pin manifests.Pin) bool { return !isWanted[pin] })
	}
	return plan, nil
}

func newPlan(tree fs.FS, options Options) (plan *Plan, err error) {
	if options.Config == nil {
		if options.Config, err = config.Load(tree); err != nil {
			return nil, err
		}
	}
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	for _, path := range options.Paths {
		if _, err := fs.Stat(tree, path); err != nil {
			return nil, model.UsageErrorf("there is no file or folder %q in the repository", path)
		}
	}
	return &Plan{
		Config: options.Config, tree: tree, options: options,
		rules: group.NewRulebook(options.Config, options.Level, options.MinAge), fetcher: &lookup.Fetcher{Sources: options.Sources, Downloads: options.Downloads},
		promotions: &promotions{found: map[string]*model.Promotion{}},
	}, nil
}

// scan reads the whole tree even when only a part is wanted, so that a
// component has the same name and keys in every run.
func (p *Plan) scan(ctx context.Context, found func(manifests.Pin)) (err error) {
	options := p.scanOptions()
	options.Found, options.History, options.Tags = found, p.options.History.AllOrNothing, p.listGuesses(ctx)
	if p.inventory, err = inventory.Scan(ctx, p.tree, options); err != nil {
		return err
	}
	p.Pins, p.Problems, p.Untracked, p.Unread = p.inventory.Pins, p.inventory.Problems, p.inventory.Untracked, p.inventory.Unread
	for _, i := range p.inventory.IdlePatterns {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s: the entry of pins for %s matches nothing: check its paths and its pattern", config.FileName, options.Patterns[i].Upstream))
	}
	return nil
}

// group sorts the pins into components, and then keeps to the part of the tree that is wanted.
func (p *Plan) group(ctx context.Context) {
	p.pinned = group.Components(p.Pins, p.rules, p.inventory.Pairs()...)
	p.Components = slices.Clone(p.pinned)
	p.planner = policy.New(policy.Settings{
		Config: p.Config, Now: p.options.Now, Moves: p.options.Moves, MajorsApart: p.options.MajorsApart,
		Released: p.options.Released, Downloads: p.inventory.Downloads,
		// The plan outlives this call, and the read is short.
		Files:     &treeFiles{Inventory: p.inventory, plan: p, ctx: context.WithoutCancel(ctx)},
		Platforms: sync.OnceValue(func() []manifests.Platform { return p.inventory.Platforms(context.WithoutCancel(ctx)) }),
	}, p.Components)
	p.charts = chartplan.New(chartplan.Settings{
		Inventory: p.inventory, Rules: p.rules, Fetcher: p.fetcher, Cluster: p.planner.Cluster, Opens: p.options.OpenCharts, Helm: p.options.Helm,
	})
	p.Warnings = slices.Concat(p.planner.IdleHolds(p.Components), p.planner.IdleRules(p.Components), p.planner.IdleSupports(), p.Warnings)
	p.narrow()
	if len(p.options.Only) > 0 {
		p.Untracked = nil // no name selects one
	}
	for _, unread := range p.Unread {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s is not read whole: %v", unread.File, unread.Err))
	}
	for _, version := range p.Untracked {
		if version.Comment != "" {
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s:%d: %s is untracked: bumper cannot follow its comment's %s", version.File, version.Line, version.Name, version.Comment))
		}
	}
}

// scanOptions keeps the parts of every split apart, though one file may read the versions of all.
func (p *Plan) scanOptions() inventory.Options {
	options := p.Config.ScanOptions()
	for _, entry := range p.Config.Components {
		for _, paths := range entry.Split {
			options.KeepApart = append(options.KeepApart, paths...)
		}
	}
	return options
}

func (p *Plan) within(file string) bool {
	return len(p.options.Paths) == 0 || slices.ContainsFunc(p.options.Paths, func(path string) bool {
		return path == "." || path == file || strings.HasPrefix(file, path+"/")
	})
}

// narrow drops what lies outside the options' paths.
func (p *Plan) narrow() {
	if len(p.options.Paths) == 0 {
		return
	}
	outside := func(pin manifests.Pin) bool { return !p.within(pin.File) }
	p.Partial = slices.ContainsFunc(p.Pins, outside)
	p.Pins = slices.DeleteFunc(slices.Clone(p.Pins), outside)
	for _, problems := range []*[]manifests.Problem{&p.Problems, &p.Unread} {
		*problems = slices.DeleteFunc(slices.Clone(*problems), func(problem manifests.Problem) bool { return !p.within(problem.File) })
	}
	p.Untracked = slices.DeleteFunc(slices.Clone(p.Untracked), func(version manifests.Untracked) bool { return !p.within(version.File) })
	for i := range p.Components {
		p.Components[i].Pins = slices.DeleteFunc(slices.Clone(p.Components[i].Pins), outside)
	}
	p.Components = slices.DeleteFunc(p.Components, func(c model.Component) bool { return len(c.Pins) == 0 })
}

// wanted returns the names of the components that Only selects: all, without it.
// Its names are alternatives, so it fails only if each is unknown. An advisory may well affect nothing.
func (p *Plan) wanted(ctx context.Context) (map[string]bool, error) {
	wanted := map[string]bool{}
	for _, name := range p.options.Only {
		matched, err := identity.Matching(p.Config, p.Components, name)
		if err != nil && p.options.Advisories != nil && advisory.IsName(name) {
			matched, err = p.affectedBy(ctx, name)
		}
		if _, fitsNothing := errors.AsType[*model.UsageError](err); fitsNothing {
			p.Unmatched = append(p.Unmatched, err)
		} else if err != nil {
			return nil, err
		}
		for _, c := range matched {
			wanted[c.Name] = true
		}
	}
	if len(p.Unmatched) > 0 && len(p.Unmatched) == len(p.options.Only) {
		return nil, p.Unmatched[0]
	}
	for i := 0; len(p.options.Only) == 0 && i < len(p.Components); i++ {
		wanted[p.Components[i].Name] = true
	}
	return wanted, nil
}
