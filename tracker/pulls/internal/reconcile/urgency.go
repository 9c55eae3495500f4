package reconcile

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/internal/lists"
	"github.com/bumper/bumper/tracker/proposal"
)

// ByUrgency puts new pull requests last. Among them security comes first, then the
// smaller steps, which are quicker to review, then what is pinned in more places.
func ByUrgency(a, b Action) int {
	if order := cmp.Compare(a.urgency(), b.urgency()); order != 0 || a.Verb != Create {
		return order
	}
	return cmp.Compare(b.Offer.pins(), a.Offer.pins())
}

func (o *Offer) pins() (count int) {
	for _, s := range o.Steps {
		count += len(s.bump.Pins)
	}
	return count
}

func (a Action) urgency() version.Level {
	switch {
	case a.Verb != Create:
		return -1
	case slices.ContainsFunc(a.Offer.Evidence, proposal.Evidence.Security):
		return 0
	}
	return max(version.Patch, slices.Max(lists.Map(a.Offer.Steps, func(s Candidate) version.Level { return s.Level })))
}

// AwaitsEvidence is true of an unchanged pull request whose description lacks evidence.
func (a Action) AwaitsEvidence() bool { return a.Outcome == Unchanged && a.Pull.Body.Marker.Incomplete }
