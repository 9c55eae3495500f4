package policy

import (
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
)

// Forbids says why a component may not get a tag that comes with another bump, or returns "". Its level and
// minimum age do not count: they say what to propose unasked, and not what is bad.
func (p *Planner) Forbids(c *model.Component, tag string) string {
	to := version.Parse(tag)
	if hold := holdOn(c, p.HoldsOf(c), step{to, model.LevelOf(&c.Rule, version.Parse(c.Current), to)}); hold != nil {
		return describeHold(*hold)
	}
	// A component that is new to the tree has no step to compare.
	for _, hold := range p.HoldsOf(c) {
		if isRebuildOf(to, version.Parse(hold.Tag)) {
			return describeHold(hold)
		}
	}
	if c.Rule.Ignore && tag != c.Current {
		return "ignored in " + config.FileName
	}
	if pattern := c.Rule.TagPattern.Regexp; pattern != nil && !pattern.MatchString(tag) {
		return "it does not match the tag pattern " + pattern.String()
	}
	if allowed := c.Rule.Constraint; allowed.String() != "" && !allowed.Allows(to) {
		return "it is outside the constraint " + allowed.String()
	}
	return ""
}
