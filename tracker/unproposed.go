package tracker

import (
	"cmp"

	"github.com/bumper/bumper/tracker/model"
)

// Unproposed returns the components that were asked for by name and get no bump, though they
// are not known to be current. The Reason of each says why, and how to overrule that.
func (p *Plan) Unproposed() (components []model.Component) {
	if len(p.options.Only) == 0 {
		return nil
	}
	for _, c := range p.Components {
		if c.Reason = whyUnproposed(&c); c.Reason != "" {
			components = append(components, c)
		}
	}
	return components
}

func whyUnproposed(c *model.Component) string {
	switch {
	case len(c.Bumps) > 0, c.Status == model.Failed:
		return ""
	case c.Status == model.Skipped:
		if remedy := cmp.Or(model.RemedyFor(c.Reason), c.Representative().Remedy); remedy != "" {
			return c.Reason + "; to propose it, " + remedy
		}
		return c.Reason
	case c.Reason != "":
		return c.Reason
	case len(c.Updates) > 0 && c.Updates[0].Level > c.Rule.Level:
		return c.Updates[0].Tag + " is a " + c.Updates[0].Level.String() + " step, above the level asked for"
	case len(c.PassedOver) > 0:
		return c.PassedOver[0].Tag + " is passed over: " + c.PassedOver[0].Reason
	}
	return ""
}
