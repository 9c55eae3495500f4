package tracker

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
)

// Plan is the components of one tree, and what would be done about each.
type Plan struct {
	Config *config.Config
	// Components are sorted by name.
	Components []Component
	// Pins are all that lie within the options' paths, whatever their state.
	Pins     []manifests.Pin
	Problems []manifests.Problem
	// Warnings are about a configuration that may not do what was meant.
	Warnings []string
	// Partial is set when Only or Paths hid something.
	Partial bool

	tree      fs.FS
	options   Options
	inventory *manifests.Inventory
}

// Bumps returns the bumps of all components.
func (p *Plan) Bumps() []Bump {
	var bumps []Bump
	for i := range p.Components {
		bumps = append(bumps, p.Components[i].Bumps...)
	}
	return bumps
}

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
	plan.narrow()
	wanted, err := plan.wanted()
	if err != nil {
		return nil, err
	}
	plan.keep(wanted)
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
			return nil, usageErrorf("there is no file or folder %q in the repository", path)
		}
	}
	return &Plan{Config: options.Config, tree: tree, options: options}, nil
}

// scan reads the whole tree even when only a part is wanted, so that a
// component has the same name and keys in every run.
func (p *Plan) scan(ctx context.Context, found func(manifests.Pin)) (err error) {
	if p.inventory, err = manifests.Scan(ctx, p.tree, manifests.Options{Exclude: withContents(p.Config.Exclude), Found: found}); err != nil {
		return err
	}
	p.Pins, p.Problems = p.inventory.Pins, p.inventory.Problems
	p.Components = group(p.Pins, newRulebook(p.options))
	p.Warnings = idleHolds(p.options, p.Components)
	for _, unread := range p.inventory.Unread {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%s is not read: it is %v", unread.File, unread.Err))
	}
	return nil
}

// idleHolds warns of each hold that fits no component: a slip in its name lets the bad version through.
func idleHolds(options Options, components []Component) (warnings []string) {
	idle := newPlanner(options, nil).holds
	for i := 0; i < len(components) && len(idle) > 0; i++ {
		names := components[i].names()
		idle = slices.DeleteFunc(idle, func(entry hold) bool { return entry.of.selects(&components[i], names) })
	}
	for _, entry := range idle {
		warnings = append(warnings, fmt.Sprintf("%s: the hold on %q fits no component: correct its name, or remove it", config.FileName, entry.Component))
	}
	return warnings
}

func (p *Plan) platforms(ctx context.Context) func() []manifests.Platform {
	return sync.OnceValue(func() []manifests.Platform { return p.inventory.Platforms(ctx) })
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
	p.Problems = slices.DeleteFunc(slices.Clone(p.Problems), func(problem manifests.Problem) bool { return !p.within(problem.File) })
	for i := range p.Components {
		p.Components[i].Pins = slices.DeleteFunc(p.Components[i].Pins, outside)
	}
	p.Components = slices.DeleteFunc(p.Components, func(c Component) bool { return len(c.Pins) == 0 })
}

// wanted returns the names of the components that Only selects, or nil for all.
func (p *Plan) wanted() (map[string]bool, error) {
	if len(p.options.Only) == 0 {
		return nil, nil
	}
	wanted := map[string]bool{}
	for _, name := range p.options.Only {
		matched, err := p.named(name)
		if err != nil {
			return nil, err
		}
		for _, component := range matched {
			wanted[component.Name] = true
		}
	}
	return wanted, nil
}

func (p *Plan) keep(wanted map[string]bool) {
	all := len(p.Components)
	p.Components = slices.DeleteFunc(p.Components, func(c Component) bool { return wanted != nil && !wanted[c.Name] })
	p.Partial = p.Partial || len(p.Components) < all
}
