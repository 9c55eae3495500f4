package reconcile

import (
	"slices"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// covers reports whether a decision on m, in a pull request of the given track,
// is also one on the wanted step.
func covers(m marker.Member, t marker.Track, wanted Candidate) bool {
	switch {
	case !m.Is(wanted.Member):
		return false
	case t == marker.MovesTrack:
		// It may have been the move that was refused, and not the tag. Where the
		// version stayed, it can only have been.
		return wanted.Track == marker.MovesTrack && m.Home == wanted.Home && (m.Level == version.Digest || marker.AtMost(wanted.To, m.To))
	case m.From == m.To || wanted.From == wanted.To:
		// A new digest or a new home is no later version.
		return t == wanted.Track && m.To == wanted.To && m.Content == wanted.Content
	case m.Level == version.Major && wanted.Level != version.Major:
		// Refusing 2.0 says nothing of fixes to 1.x.
		return m.To == wanted.To
	case wanted.Level == version.Patch && version.Step(version.Parse(wanted.From), version.Parse(m.To)) > version.Patch:
		// Nor does refusing 1.1 say anything of fixes to 1.0.
		return false
	}
	return marker.AtMost(wanted.To, m.To)
}

// Refusal returns the pull request by which people refused a step: it was closed
// unmerged, or it was merged and yet the step is wanted again.
func Refusal(pulls []Pull, wanted Candidate) (Pull, bool) {
	var refused Pull
	for _, p := range pulls {
		mark := p.Body.Marker
		if endsMove(p, wanted) {
			return p, true
		}
		covered := slices.ContainsFunc(mark.Members, func(m marker.Member) bool {
			return covers(m, mark.Track, wanted) && (p.State != forge.Merged || m.Moved(wanted.Member)) &&
				(p.State != forge.Open || m.To == wanted.To || mark.Track == marker.MovesTrack)
		})
		switch {
		case !covered, p.State == forge.Closed && mark.Obsolete:
		case p.State == forge.Open:
			return Pull{}, false // it was reopened, or asked for again
		case p.Number > refused.Number:
			refused = p
		}
	}
	return refused, refused.Number != 0
}
