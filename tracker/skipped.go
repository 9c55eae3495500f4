package tracker

import (
	"cmp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/internal/placeholder"
	"github.com/bumper/bumper/tracker/model"
)

// Skipped returns each version that is never proposed, with the way to overrule that: the pins of
// skipped components, those that were left out of a component that goes on, and what is no pin.
func (p *Plan) Skipped() (skipped []model.Skip) {
	owners, isListed := map[manifests.Pin]*model.Component{}, map[string]bool{}
	for i := range p.Components {
		for _, pin := range p.Components[i].Pins {
			owners[pin], isListed[pin.Upstream] = &p.Components[i], true
		}
	}
	for _, pin := range p.Pins {
		owner := owners[pin]
		isUnwanted := len(p.options.Only) > 0 && owner == nil && (pin.Skip == "" || !isListed[pin.Upstream])
		if reason := whySkipped(pin, owner); reason != "" && !isUnwanted {
			skipped = append(skipped, model.Skip{IsPin: true, Aside: manifests.Aside{
				Name: pin.Upstream, Version: pin.Tag, File: pin.File, Line: pin.Line,
				Reason: reason, Cause: cmp.Or(pin.Cause, reason), Remedy: cmp.Or(pin.Remedy, model.RemedyFor(reason)),
			}})
		}
	}
	for _, version := range p.Aside() {
		skipped = append(skipped, model.Skip{Aside: version})
	}
	return skipped
}

// whySkipped takes the pin's component, or nil if it was dropped from that.
func whySkipped(pin manifests.Pin, owner *model.Component) string {
	switch {
	case pin.Unresolved != "":
		return ""
	case pin.Skip != "":
		return pin.Skip
	case owner != nil && owner.Status == model.Skipped:
		return owner.Reason
	case owner != nil:
		return ""
	case placeholder.InHost(pin.Upstream), placeholder.InPath(pin.Upstream):
		return model.SkipPlaceholder
	case pin.Guessed:
		return model.SkipWrongGuess
	case placeholder.IsBare(pin.Upstream):
		return model.SkipNotOnHub
	}
	return ""
}
