package tracker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/version"
)

// applyPolicy leaves on the list the steps that the component's rules allow.
// Holds come last: a held patch is no reason to skip to the next minor.
func (p *planner) applyPolicy(c *Component, list *shortlist) {
	if pattern := c.Rule.TagPattern.Regexp; pattern != nil {
		reason := "it does not match the tag pattern " + pattern.String()
		list.sift(func(s step) string { return unless(pattern.MatchString(s.tag.String()), reason) })
	}
	constraints, err := c.constraints()
	if err != nil {
		list.steps, list.err = nil, err
	}
	for _, constraint := range constraints {
		reason := "it is outside the constraint " + constraint.String()
		list.sift(func(s step) string { return unless(constraint.Allows(s.tag), reason) })
	}
	if c.Rule.FollowsKubernetes {
		list.sift(kubernetesRule(c, p.Config.Kubernetes))
	}
	if c.Rule.Step != 0 && len(list.steps) > 0 {
		list.sift(oneAtATimeRule(c, list.steps[0]))
	}
	if c.Rule.Constraint.String() == "" {
		list.sift(p.ownLineRule(c))
	}
	if holds := p.holdsOf(c); len(holds) > 0 {
		list.held = list.sift(holdRule(c, holds))
	}
	if p.Declined != nil {
		list.sift(func(s step) string {
			bump := Bump{Name: c.Name, Kind: c.Kind, Keys: c.Keys, Pins: c.Pins, From: c.Current, To: s.tag.String(), Level: s.level}
			return unless(!p.Declined(bump), "it was declined")
		})
	}
}

// constraints returns the configured range and those that the pins' own files state.
func (c *Component) constraints() (constraints []config.Constraint, err error) {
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

func kubernetesRule(c *Component, cluster config.MinorNumber) objection {
	own, wanted := version.Parse(c.Current).Line(2), clusterLine(&c.Rule, cluster)
	reason := fmt.Sprintf("%s's minor version follows the cluster's, which is %s", c.baseName(), cluster)
	if wanted == "" {
		reason = fmt.Sprintf("%s's minor version follows the cluster's: set `kubernetes` in %s to move it", c.baseName(), config.FileName)
	}
	return func(s step) string {
		line := s.tag.Line(2)
		return unless(line == own || line == wanted, reason)
	}
}

// stepParts returns how many leading numbers name the lines that a component
// must go through one by one.
func stepParts(rule *config.Rule) int {
	if rule.Step == version.Minor {
		return 2
	}
	return max(1, rule.MajorParts)
}

// oneAtATimeRule allows only the line of the lowest step: the current line
// while it has anything newer, and then the next.
func oneAtATimeRule(c *Component, lowest step) objection {
	parts := stepParts(&c.Rule)
	line := lowest.tag.Line(parts)
	reason := fmt.Sprintf("%s upgrades one %s at a time", c.baseName(), c.Rule.Step)
	if line == version.Parse(c.Current).Line(parts) {
		reason += ", from the newest " + line + " release"
	}
	return func(s step) string { return unless(s.tag.Line(parts) == line, reason) }
}

// ownLineRule keeps two release lines of one image two: whoever pins both has
// a reason for the older.
func (p *planner) ownLineRule(c *Component) objection {
	current, parts := version.Parse(c.Current), max(1, c.Rule.MajorParts)
	var next version.Tag
	for _, key := range c.Keys {
		key.Line = ""
		for _, other := range p.lines[key] {
			isHigher := levelOf(&c.Rule, current, other) == version.Major && version.Compare(other, current) > 0
			if isHigher && (!next.Versioned() || version.Compare(other, next) < 0) {
				next = other
			}
		}
	}
	if !next.Versioned() {
		return func(step) string { return "" }
	}
	reason := fmt.Sprintf("%s is pinned too, so this pin stays on its own release line: use `bumper set` to join them", next)
	return func(s step) string {
		return unless(s.tag.Line(parts) != next.Line(parts) && version.Compare(s.tag, next) < 0, reason)
	}
}

// holdRule objects to a held tag, and to the lower ones of the same level: they
// most likely have the same fault, while a patch of the current line has not.
func holdRule(c *Component, holds []config.Hold) objection {
	current := version.Parse(c.Current)
	return func(s step) string {
		i := slices.IndexFunc(holds, func(hold config.Hold) bool {
			bad := version.Parse(hold.Tag)
			isCovered := bad.Flavour() == current.Flavour() && levelOf(&c.Rule, current, bad) == s.level
			return hold.Tag == "" || isCovered && (version.Compare(s.tag, bad) <= 0 || isRebuildOf(s.tag, bad))
		})
		if i < 0 {
			return ""
		}
		return describeHold(holds[i])
	}
}

// isRebuildOf reports whether a hold written as 3.5.10 means the tag v3.5.10 or 3.5.10-0.
func isRebuildOf(tag, bad version.Tag) bool {
	return version.Same(tag, bad) || strings.TrimPrefix(bad.String(), "v") == tag.Core()
}

func describeHold(hold config.Hold) string {
	text := "held"
	if !hold.Until.Time.IsZero() {
		text += " until " + hold.Until.Time.Format(time.DateOnly)
	}
	if hold.Reason == "" {
		return text + " in " + config.FileName
	}
	return text + ": " + hold.Reason
}

// cautionsFor returns what the rules want known about a step, up or down.
func (p *planner) cautionsFor(c *Component, to version.Tag) (cautions []string) {
	rule, from := &c.Rule, version.Parse(c.Current)
	level := levelOf(rule, from, to)
	if rule.Caution != "" && level >= max(rule.CautionLevel, version.Patch) {
		cautions = append(cautions, rule.Caution)
	}
	if parts := stepParts(rule); rule.Step != 0 && from.Versioned() && to.Versioned() && from.Line(parts) != to.Line(parts) {
		if version.Compare(to, from) < 0 {
			cautions = append(cautions, fmt.Sprintf("Downgrading %s from %s to %s is unsafe: it crosses a %s version.", c.baseName(), from.Line(parts), to.Line(parts), rule.Step))
		} else if skipsMinor(from, to) && rule.Step == version.Minor {
			cautions = append(cautions, fmt.Sprintf("%s upgrades one minor at a time, and this skips some.", c.baseName()))
		}
	}
	if wanted := clusterLine(rule, p.Config.Kubernetes); rule.FollowsKubernetes && to.Line(2) != cmp.Or(wanted, from.Line(2)) {
		cautions = append(cautions, fmt.Sprintf("%s's minor version must follow the cluster's: check that %s is the line for it.", c.baseName(), to.Line(2)))
	}
	return cautions
}

func skipsMinor(from, to version.Tag) bool {
	a, b := from.Numbers(), to.Numbers()
	return len(a) > 1 && len(b) > 1 && a[0] == b[0] && b[1] > a[1]+1
}
