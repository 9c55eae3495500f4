package policy

import (
	"cmp"
	"fmt"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/model"
	"github.com/bumper/bumper/tracker/internal/naming"
	"github.com/bumper/bumper/tracker/version"
)

// filter is one rule about the steps that a component may take.
type filter struct {
	allows func(step) bool
	// reason is what people are told of the newest step that it refuses.
	reason string
}

// applyRules leaves on the list the steps that the component's rules allow. Holds and
// declines come last: a held patch is no reason to skip to the next minor.
func (p *Planner) applyRules(c *model.Component, list *Shortlist) {
	if pattern := c.Rule.TagPattern.Regexp; pattern != nil {
		list.keep(filter{func(s step) bool { return pattern.MatchString(s.tag.String()) }, "it does not match the tag pattern " + pattern.String()})
	}
	constraints, err := constraintsOf(c)
	if err != nil {
		list.steps, list.err = nil, err
	}
	for _, constraint := range constraints {
		list.keep(filter{func(s step) bool { return constraint.Allows(s.tag) }, "it is outside the constraint " + constraint.String()})
	}
	if c.Rule.FollowsKubernetes {
		list.keep(followKubernetes(c, p.Config.Kubernetes))
	}
	if c.Rule.Step != 0 && len(list.steps) > 0 {
		list.keep(oneAtATime(c, list.steps[0]))
	}
	if next := p.nextPinnedLine(c); next.Versioned() && c.Rule.Constraint.String() == "" {
		list.keep(stayBelow(c, next))
	}
	holds := p.HoldsOf(c)
	for _, s := range list.steps {
		list.hold = cmp.Or(list.hold, holdOn(c, holds, s))
	}
	for i, hold := range holds {
		list.keep(filter{func(s step) bool { return holdOn(c, holds, s) != &holds[i] }, describeHold(hold)})
	}
	if p.Declined != nil {
		list.keep(filter{func(s step) bool {
			return !p.Declined(model.Bump{Name: c.Name, Kind: c.Kind, Keys: c.Keys, Pins: c.Pins, From: c.Current, To: s.tag.String(), Level: s.level})
		}, "it was declined"})
	}
}

// constraintsOf returns the configured range and those that the pins' own files state.
func constraintsOf(c *model.Component) (constraints []config.Constraint, err error) {
	if c.Rule.Constraint.String() != "" {
		constraints = append(constraints, c.Rule.Constraint)
	}
	for _, pin := range c.Pins {
		var stated config.Constraint
		if err := stated.UnmarshalText([]byte(pin.Constraint)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", pin.File, pin.Line, err)
		}
		if pin.Constraint != "" {
			constraints = append(constraints, stated)
		}
	}
	return constraints, nil
}

// clusterLine returns the component's release line for the configured cluster, or "".
func clusterLine(rule *config.Rule, cluster config.MinorNumber) string {
	if cluster == (config.MinorNumber{}) {
		return ""
	}
	return cmp.Or(rule.KubernetesLines[cluster], cluster).String()
}

func followKubernetes(c *model.Component, cluster config.MinorNumber) filter {
	own, wanted := version.Parse(c.Current).Line(2), clusterLine(&c.Rule, cluster)
	reason := fmt.Sprintf("%s's minor version follows the cluster's, which is %s", naming.BaseName(c), cluster)
	if wanted == "" {
		reason = fmt.Sprintf("%s's minor version follows the cluster's: set `kubernetes` in %s to move it", naming.BaseName(c), config.FileName)
	}
	return filter{func(s step) bool { return s.tag.Line(2) == own || s.tag.Line(2) == wanted }, reason}
}

// oneAtATime allows only the release line of the lowest step: the current one
// while it has anything newer, and then the next.
func oneAtATime(c *model.Component, lowest step) filter {
	parts := model.StepParts(&c.Rule)
	line := lowest.tag.Line(parts)
	reason := fmt.Sprintf("%s upgrades one %s at a time", naming.BaseName(c), c.Rule.Step)
	if line == version.Parse(c.Current).Line(parts) {
		reason += ", from the newest " + line + " release"
	}
	return filter{func(s step) bool { return s.tag.Line(parts) == line }, reason}
}

// nextPinnedLine returns the lowest later major at which the tree pins the same image.
func (p *Planner) nextPinnedLine(c *model.Component) (next version.Tag) {
	current := version.Parse(c.Current)
	for _, key := range c.Keys {
		key.Line = ""
		for _, other := range p.pinnedLines[key] {
			isHigher := model.LevelOf(&c.Rule, current, other) == version.Major && version.Compare(other, current) > 0
			if isHigher && (!next.Versioned() || version.Compare(other, next) < 0) {
				next = other
			}
		}
	}
	return next
}

// stayBelow keeps two release lines of one image apart: whoever pins both has a reason for the older.
func stayBelow(c *model.Component, next version.Tag) filter {
	parts := max(1, c.Rule.MajorParts)
	return filter{
		func(s step) bool { return s.tag.Line(parts) != next.Line(parts) && version.Compare(s.tag, next) < 0 },
		fmt.Sprintf("%s is pinned too, so this pin stays on its own release line: use `bumper set` to join them", next),
	}
}
