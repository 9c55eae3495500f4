package history

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/inventory"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// Promoter finds what the part before a component's has had. It is not safe for concurrent use.
type Promoter struct {
	Config    *config.Config
	Inventory *inventory.Inventory
	RuleOf    func(manifests.Pin) config.Rule
	Now       time.Time
	History   history.Reader
	// MergedAt returns when the forge merged a commit, or zero. It may be nil.
	MergedAt func(ctx context.Context, commit string) (time.Time, error)

	byName   map[string][]manifests.Pin // by the last part of the upstream's name
	contents map[string]map[string]partContent
	log      func() (history.Log, error)
}

// Of returns nil for a component that promotion does not hold back.
func (p *Promoter) Of(ctx context.Context, c *model.Component) *model.Promotion {
	order := c.Rule.Promote.Order
	// A slip in a name would let production take what staging has never had.
	if i := slices.IndexFunc(order, func(part string) bool { return c.Rule.Split[part] == nil }); i >= 0 {
		return &model.Promotion{Err: fmt.Errorf("promote names the part %q, which its split lacks: correct %s", order[i], config.FileName)}
	}
	if len(order) == 0 {
		return nil
	}
	pins := p.pinsByPart(c)
	later := p.placeInOrder(c, pins)
	if later <= 0 {
		return nil
	}
	earlier := later - 1
	for earlier > 0 && p.isLeftOut(c, order[earlier], pins) {
		earlier--
	}
	promotion := &model.Promotion{Part: order[earlier], For: order[later]}
	if promotion.Unknown = p.whyUnknown(c, promotion, pins); promotion.Unknown != "" {
		return promotion
	}
	stays, err := p.stays(ctx, c, pins[promotion.Part])
	if promotion.Stays = stays; err != nil {
		promotion.Err = fmt.Errorf("its promotion needs the history of %s: %w", promotion.Part, err)
	}
	return promotion
}

// placeInOrder returns the index of the last part that a bump of c may reach, or -1.
func (p *Promoter) placeInOrder(c *model.Component, pins map[string][]manifests.Pin) int {
	order := c.Rule.Promote.Order
	isIn := func(part string) bool {
		return slices.ContainsFunc(c.Keys, func(key model.Key) bool { return key.Part == part })
	}
	isPinnedInAPart := slices.ContainsFunc(order, func(part string) bool { return len(pins[part]) > 0 })
	for i, part := range slices.Backward(order) {
		// A part with no pin of its own may build on the files in no part, or be them under a mistyped path.
		mayInherit := len(pins[part]) == 0 && (isPinnedInAPart || p.contentOf(c, part) == noFiles)
		if isIn(part) || isIn("") && mayInherit {
			return i
		}
	}
	return -1
}

// isLeftOut reports whether a part is known not to run the component.
func (p *Promoter) isLeftOut(c *model.Component, part string, pins map[string][]manifests.Pin) bool {
	return len(pins[part]) == 0 && len(pins[""]) == 0 && p.contentOf(c, part) == allKnown
}

// whyUnknown says why the tree does not tell what the earlier part runs, or returns "".
func (p *Promoter) whyUnknown(c *model.Component, promotion *model.Promotion, byPart map[string][]manifests.Pin) string {
	part, pins := promotion.Part, byPart[promotion.Part]
	unresolved := slices.IndexFunc(pins, func(pin manifests.Pin) bool { return pin.Unresolved != "" })
	switch {
	case p.contentOf(c, part) == noFiles:
		return fmt.Sprintf("no file that bumper reads is in %s (%s): correct split in %s", part, strings.Join(c.Rule.Split[part], ", "), config.FileName)
	case len(pins) == 0 && len(byPart[""]) > 0:
		return fmt.Sprintf("%s has no pin of its own: if it builds on %s, add that to its paths in split", part, byPart[""][0].File)
	case len(pins) == 0:
		return fmt.Sprintf("%s does not pin it: pin it there, or give it `promote: {order: []}` in %s", part, config.FileName)
	case unresolved >= 0:
		return fmt.Sprintf("the version in %s is unknown (%s: %s)", part, pins[unresolved].File, pins[unresolved].Unresolved)
	case slices.ContainsFunc(pins, func(pin manifests.Pin) bool { return slices.Contains(c.Pins, pin) }):
		return fmt.Sprintf("both take the version from one line: give %s its own", part)
	case len(lowest(c, pins)) == 0:
		return fmt.Sprintf("%s has no tag of the same kind as %s (%s)", part, c.Current, pins[0].File)
	}
	return ""
}

// lowest returns the pins of c's flavour at the lowest version that they have, on c's major line if they have that.
func lowest(c *model.Component, all []manifests.Pin) []manifests.Pin {
	current := version.Parse(c.Current)
	pins := slices.DeleteFunc(slices.Clone(all), func(pin manifests.Pin) bool {
		tag := version.Parse(pin.Tag)
		return pin.Tag == "" || tag.Versioned() != current.Versioned() || tag.Flavour() != current.Flavour()
	})
	isElsewhere := func(pin manifests.Pin) bool {
		return model.LevelOf(&c.Rule, current, version.Parse(pin.Tag)) == version.Major
	}
	if onLine := slices.DeleteFunc(slices.Clone(pins), isElsewhere); len(onLine) > 0 {
		pins = onLine
	}
	slices.SortStableFunc(pins, func(a, b manifests.Pin) int { return version.Compare(version.Parse(a.Tag), version.Parse(b.Tag)) })
	if i := slices.IndexFunc(pins, func(pin manifests.Pin) bool { return pin.Tag != pins[0].Tag }); i >= 0 {
		return pins[:i]
	}
	return pins
}

func (p *Promoter) homeOf(pin manifests.Pin) string {
	return identity.LastHome(p.Config, pin.Kind, pin.Upstream)
}
