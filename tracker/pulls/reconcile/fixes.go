package reconcile

import (
	"slices"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// FixesAdvisory reports whether a step is known to fix one. Such an offer waits for no schedule and no room.
func (o *Offer) FixesAdvisory() bool {
	return slices.ContainsFunc(o.Steps, func(s Candidate) bool { return s.Fix })
}

// isUncheckedFix is true of a fix in a run that has no advisories, and would so take it for an
// ordinary step and make a larger one of it. One that has been held since must go all the same.
func (s Scope) isUncheckedFix(m marker.Member, c model.Component) bool {
	isUnchecked := c.Exposure == nil || c.Exposure.Unchecked != ""
	isHeld := func(hold config.Hold) bool { return version.Parse(hold.Tag).Core() == version.Parse(m.To).Core() }
	return m.Fix && isUnchecked && c.Status != model.Skipped && !slices.ContainsFunc(s.Config.Holds, isHeld)
}
