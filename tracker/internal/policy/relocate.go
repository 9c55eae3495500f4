package policy

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// relocation is the way for a stranded component to a new home.
type relocation struct {
	to    model.Target // without a tag when no home has a version that will do
	level version.Level
	err   error
}

// MayMove reports whether a move is wanted for a component. One whose tag floats
// is stranded no less than the others. A chart is left to a person: its repository is often shared, or named elsewhere.
func (p *Planner) MayMove(c *model.Component) bool {
	return (p.Moves || p.Config.Moves) && c.Stranded != nil && c.Kind == manifests.Image && model.IsLive(c) && c.Current != "" && !c.Rule.Ignore &&
		(p.Declined == nil || !p.Declined(model.Bump{Name: c.Name, Kind: c.Kind, Keys: c.Keys, Relocates: true}))
}

// relocation returns the newest tag at a stranded component's last home and,
// when a move is wanted, the way there. A move keeps the version if any home
// has it, even an earlier one than the last.
func (p *Planner) relocation(c *model.Component, known Facts) (newest string, move *relocation) {
	if c.Stranded == nil {
		return "", nil
	}
	stops := p.stops(c)
	if lists, err := listsOf(c, homesOf(c, stops[0]), known); err == nil {
		newest = newestOf(c, lists)
	}
	if !p.MayMove(c) {
		return newest, nil
	}
	move = &relocation{}
	for _, homes := range stops {
		lists, err := listsOf(c, homesOf(c, homes), known)
		if errors.Is(err, registry.ErrNotFound) {
			continue
		} else if err != nil {
			return newest, &relocation{err: err}
		}
		same, above := present(c, homesOf(c, homes), lists)
		if len(same.steps) > 0 {
			return newest, &relocation{to: model.Target{Tag: same.steps[0].tag.String(), Homes: homes}, level: version.Digest}
		}
		if p.applyRules(c, &above); move.to.Tag == "" && len(above.steps) > 0 && above.steps[0].level <= c.Rule.Level {
			move = &relocation{to: model.Target{Tag: above.steps[0].tag.String(), Homes: homes}, level: above.steps[0].level}
		}
	}
	return newest, move
}

// stops returns the homes that the component's images went through, the last first.
func (p *Planner) stops(c *model.Component) []map[string]string {
	var stops []map[string]string
	for back := 1; ; back++ {
		homes := map[string]string{}
		for upstream := range c.Stranded.Homes {
			if chain := p.Config.Homes(upstream); len(chain) >= back {
				homes[upstream] = chain[len(chain)-back]
			}
		}
		if len(homes) == 0 {
			return stops
		}
		stops = append(stops, homes)
	}
}

func homesOf(c *model.Component, homes map[string]string) []string {
	names := make([]string, len(c.Upstreams))
	for i, upstream := range c.Upstreams {
		names[i] = cmp.Or(homes[upstream], upstream)
	}
	return names
}

// present returns the current version as the lists spell it, and the steps above it,
// keeping only the tags that all the lists have.
func present(c *model.Component, upstreams []string, lists [][]string) (same, above Shortlist) {
	current := version.Parse(c.Current)
	for _, text := range lists[0] {
		if tag := version.Parse(text); version.Same(tag, current) && (text == c.Current || len(same.steps) == 0) {
			same.steps = []step{{tag, version.Digest}}
		}
	}
	above.steps = stepsOf(c, lists)
	members := relation.ToMembers(upstreams, lists)
	same.follow(c, members...)
	above.follow(c, members...)
	return same, above
}

func newestOf(c *model.Component, lists [][]string) string {
	same, above := present(c, c.Upstreams, lists)
	if steps := slices.Concat(same.steps, above.steps); len(steps) > 0 {
		return steps[len(steps)-1].tag.String()
	}
	return ""
}

func (d *decision) relocate(move *relocation) error {
	switch {
	case move.err != nil:
		return move.err
	case move.to.Tag == "":
		d.c.PassedOver = append(d.c.PassedOver, model.PassedOver{Tag: d.c.Current, Reason: "it is not moved, because its new home has no version that the rules allow"})
		return nil
	case d.isHeld(step{version.Parse(move.to.Tag), move.level}):
		return nil
	}
	_, err := d.try(move.to, move.level)
	return err
}
