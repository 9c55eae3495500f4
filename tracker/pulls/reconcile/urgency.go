package reconcile

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/lists"
)

// ByUrgency puts new pull requests last. Among them security comes first, then what the
// maintainers keep up, then what bumper is surer of, and then the smaller steps.
func ByUrgency(a, b Action) int {
	if !a.isNew() || !b.isNew() {
		return firstIf(!a.isNew(), !b.isNew())
	}
	return cmp.Or(
		firstIf(a.Offer.isSecurity(), b.Offer.isSecurity()),
		cmp.Compare(b.Offer.upkeep, a.Offer.upkeep),
		cmp.Compare(a.Offer.doubts(), b.Offer.doubts()),
		cmp.Compare(a.Offer.level(), b.Offer.level()),
	)
}

func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// isNew is also true of one that waits for its schedule.
func (a Action) isNew() bool { return a.Verb == Create || a.Outcome == Waiting }

func (o *Offer) isSecurity() bool {
	return o.FixesAdvisory() || slices.ContainsFunc(o.Evidence, evidence.Evidence.Security)
}

func (o *Offer) level() version.Level {
	return max(version.Patch, slices.Max(lists.Map(o.Steps, func(s Candidate) version.Level { return s.Level })))
}

// doubts counts the reasons to think that the least sure step is unwanted or incomplete.
func (o *Offer) doubts() (most int) {
	for _, s := range o.Steps {
		isStated := slices.ContainsFunc(s.bump.Pins, func(pin manifests.Pin) bool { return !pin.Guessed })
		isInFormat := slices.ContainsFunc(s.bump.Pins, func(pin manifests.Pin) bool { return !pin.Suggested })
		isWhole := len(s.Change.Unfinished) == 0
		most = max(most, len(slices.DeleteFunc([]bool{isStated, isInFormat, isWhole}, func(isSure bool) bool { return isSure })))
	}
	return most
}

// Rivals returns the new pull requests among which history decides. There are none if there is
// room for all, or for none once security has had its share.
func Rivals(actions []Action, room int) (rivals []*Offer) {
	var urgent []*Offer
	for _, a := range actions {
		switch {
		case a.Verb != Create:
		case a.Offer.isSecurity():
			urgent = append(urgent, a.Offer)
		default:
			rivals = append(rivals, a.Offer)
		}
	}
	if room < len(urgent) {
		rivals = urgent
	} else {
		room -= len(urgent)
	}
	if room <= 0 || room >= len(rivals) {
		return nil
	}
	return rivals
}

// AwaitsEvidence is true of an unchanged pull request whose description lacks evidence.
func (a Action) AwaitsEvidence() bool { return a.Outcome == Unchanged && a.Pull.Body.Marker.Incomplete }
