package tracker

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/model"
)

// PlaceExplanation is what the scan made of one line.
type PlaceExplanation struct {
	File   string
	Line   int
	Claims []manifests.Claim
	// WhyNone is set where there is no claim.
	WhyNone string
}

// ExplainPlace returns the claims on a line. It looks nothing up.
func (p *Plan) ExplainPlace(file string, line int) PlaceExplanation {
	claims, whyNone := p.inventory.ClaimsAt(file, line)
	for i := range claims {
		found := &claims[i]
		isItsPin := func(pin manifests.Pin) bool {
			return pin.File == found.File && pin.Line == found.Line && pin.Upstream == found.Upstream
		}
		// The rules, or the form of its tag, may skip a pin that the scan accepts.
		at := slices.IndexFunc(p.Components, func(c model.Component) bool {
			return c.Status == model.Skipped && slices.ContainsFunc(c.Pins, isItsPin)
		})
		if found.Verdict == manifests.Proposed && at >= 0 {
			found.Verdict, found.Why, found.Remedy = manifests.Skipped, p.Components[at].Reason, ""
		}
	}
	return PlaceExplanation{File: file, Line: line, Claims: claims, WhyNone: whyNone}
}

// Followers returns the versions within the options' paths that follow a pin.
func (p *Plan) Followers() []manifests.Follower {
	if p.inventory == nil {
		return nil
	}
	return slices.DeleteFunc(p.inventory.Followers(), func(f manifests.Follower) bool { return !p.within(f.File) })
}

// Aside returns the skipped versions within the options' paths that are no pins. No name selects one.
func (p *Plan) Aside() []manifests.Aside {
	if p.inventory == nil {
		return nil
	}
	return slices.DeleteFunc(p.inventory.Aside(), func(a manifests.Aside) bool { return !p.within(a.File) || len(p.options.Only) > 0 })
}
