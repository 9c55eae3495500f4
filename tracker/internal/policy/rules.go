package policy

import (
	"cmp"
	"fmt"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/internal/suggest"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// applyRules leaves on the list the steps that the component's rules allow. Holds and
// declines come last: a held patch is no reason to skip to the next minor.
func (p *Planner) applyRules(c *model.Component, list *Shortlist) {
	if pattern := c.Rule.TagPattern.Regexp; pattern != nil {
		list.keep("it does not match the tag pattern "+pattern.String(), func(s step) bool { return pattern.MatchString(s.tag.String()) })
	}
	constraints, err := constraintsOf(c)
	if err != nil {
		list.steps, list.err = nil, err
	}
	for _, constraint := range constraints {
		list.keep("it is outside the constraint "+constraint.String(), func(s step) bool { return constraint.Allows(s.tag) })
	}
	list.follow(c, p.clusterEdges(c)...)
	if c.Promotion != nil {
		p.keepProven(c, list)
	}
	if c.Rule.Step != 0 {
		p.oneAtATime(c, list)
	}
	if len(list.steps) > 0 {
		list.follow(c, p.statedEdges(c)...)
	}
	list.follow(c, p.pinned.ToLaterMajor(c)...)
	holds := p.HoldsOf(c)
	for _, s := range list.steps {
		list.hold = cmp.Or(list.hold, holdOn(c, holds, s))
	}
	for i, hold := range holds {
		list.keep(describeHold(hold), func(s step) bool { return holdOn(c, holds, s) != &holds[i] })
	}
	if p.Declined != nil {
		list.keep("it was declined", func(s step) bool {
			return !p.Declined(model.Bump{Name: c.Name, Kind: c.Kind, Keys: c.Keys, Pins: c.Pins, From: c.Current, To: s.tag.String(), Level: s.level})
		})
	}
}

// Objection says why the rules forbid a step, or returns "". Without a tag, any hold forbids it.
func (p *Planner) Objection(c *model.Component, to string) string {
	switch holds := p.HoldsOf(c); {
	case c.Rule.Ignore:
		return "ignored in " + config.FileName
	case to == "" && len(holds) > 0:
		return describeHold(holds[0])
	case to == "":
		return ""
	}
	tag := version.Parse(to)
	list := Shortlist{steps: []step{{tag, model.LevelOf(&c.Rule, version.Parse(c.Current), tag)}}}
	if p.applyRules(c, &list); len(list.passedOver) > 0 {
		return list.passedOver[0].Reason
	}
	return ""
}

// IdleRules warns of each name in an entry of components that matches nothing: a slip in it lifts the rule.
func (p *Planner) IdleRules(components []model.Component) (warnings []string) {
	unmatched := p.Config.NewUnmatched()
	var known []string
	for i := 0; i < len(components) && len(unmatched.Globs) > 0; i++ {
		c := &components[i]
		names := imagename.ShortNames(c.Upstreams)
		known = append(known, names...)
		for _, pin := range c.Pins {
			names = append(names, pin.Name)
		}
		unmatched.Strike(c.Kind, names, c.Upstreams)
	}
	for _, glob := range unmatched.Globs {
		remedy := "correct its name or its kind, or remove it"
		if near := suggest.Near(glob.Text, known); near != "" && near != glob.Text {
			remedy = fmt.Sprintf("the nearest name is %q", near)
		}
		warnings = append(warnings, fmt.Sprintf("%s:%d: the rule for %q matches no component: %s", config.FileName, glob.Line, glob.Text, remedy))
	}
	return warnings
}

// constraint is a range, and where a manifest states it, if one does.
type constraint struct {
	config.Constraint
	place string
}

func (c constraint) String() string { return c.Constraint.String() + c.place }

// constraintsOf returns the configured range and those that the pins' own files state.
func constraintsOf(c *model.Component) (constraints []constraint, err error) {
	if c.Rule.Constraint.String() != "" {
		constraints = append(constraints, constraint{Constraint: c.Rule.Constraint})
	}
	for _, pin := range c.Pins {
		if pin.Constraint == "" {
			continue
		}
		stated := constraint{place: fmt.Sprintf(" of its entry at %s:%d", pin.File, pin.Line)}
		if err := stated.UnmarshalText([]byte(pin.Constraint)); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", pin.File, pin.Line, err)
		}
		constraints = append(constraints, stated)
	}
	return constraints, nil
}

// oneAtATime notes the path of an upgrade, and keeps the steps up to its first stop. That is the
// newest release of the current line while it has any, unless the configuration asks for a later cluster.
func (p *Planner) oneAtATime(c *model.Component, list *Shortlist) {
	parts, stops := model.StepParts(&c.Rule), c.Rule.Stops.Regexp
	own := version.Parse(c.Current).Line(parts)
	mayLeaveOwnLine := c.Rule.IsKubernetes && p.Cluster.Source == relation.Rules
	for i, s := range list.steps {
		line := s.tag.Line(parts)
		isStop := (stops == nil || stops.MatchString(line)) && (line != own || !mayLeaveOwnLine)
		if i == len(list.steps)-1 || isStop && list.steps[i+1].tag.Line(parts) != line {
			list.path = append(list.path, s.tag)
		}
	}
	if len(list.path) < 2 {
		return
	}
	first, reason := list.path[0], identity.BaseName(c)+" "+describeStep(&c.Rule)
	if first.Line(parts) == own {
		reason += ", from the newest " + own + " release"
	}
	list.keep(reason, func(s step) bool { return version.Compare(s.tag, first) <= 0 })
}

func describeStep(rule *config.Rule) string {
	if rule.Stops.Regexp != nil {
		return "upgrades through each of its required versions"
	}
	return fmt.Sprintf("upgrades one %s at a time", rule.Step)
}
