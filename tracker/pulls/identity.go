package pulls

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/version"
)

// sameComponent reports whether two sets of keys, each with the tag that was
// pinned when it was made, name one component. One shared image is enough,
// because lockstep sets change.
func sameComponent(a []tracker.Key, aTag string, b []tracker.Key, bTag string) bool {
	for _, x := range a {
		for _, y := range b {
			// A key gains or loses its line when another line is pinned or
			// dropped, and its part when the configuration splits or joins.
			sameLine := x.Line == y.Line || onLine(aTag, y.Line) && onLine(bTag, x.Line)
			samePart := x.Part == y.Part || x.Part == "" || y.Part == ""
			if x.Image == y.Image && x.Flavour == y.Flavour && sameLine && samePart {
				return true
			}
		}
	}
	return false
}

func atMost(tag, limit string) bool {
	return version.Compare(version.Parse(tag), version.Parse(limit)) <= 0
}

func onLine(tag, line string) bool {
	return line == "" || strings.HasPrefix(version.Parse(tag).Core()+".", line+".")
}

func (m member) is(other member) bool {
	return sameComponent(m.Keys, m.From, other.Keys, other.From)
}

// moved reports whether merging m moved the very pins that want to move again.
// Another part's did not move with it, nor did those that stand in other files
// on a release line of their own.
func (m member) moved(wanted member) bool {
	then, now := m.Keys[0], wanted.Keys[0]
	sameFile := slices.ContainsFunc(m.Files, func(file string) bool { return slices.Contains(wanted.Files, file) })
	return (then.Part == "" || then.Part == now.Part) && (then.Line == now.Line || sameFile)
}

// covers reports whether a decision on m, in a pull request of the given track,
// is also one on the wanted step.
func (m member) covers(t track, wanted step) bool {
	switch {
	case !m.is(wanted.member):
		return false
	case t == movesTrack:
		// It may have been the move that was refused, and not the tag. Where the
		// version stayed, it can only have been.
		return wanted.track == movesTrack && m.Home == wanted.Home && (m.Level == version.Digest || atMost(wanted.To, m.To))
	case m.From == m.To || wanted.From == wanted.To:
		// A new digest or a new home is no later version.
		return t == wanted.track && m.To == wanted.To && m.Content == wanted.Content
	case m.Level == version.Major && wanted.Level != version.Major:
		// Refusing 2.0 says nothing of fixes to 1.x.
		return m.To == wanted.To
	case wanted.Level == version.Patch && version.Step(version.Parse(wanted.From), version.Parse(m.To)) > version.Patch:
		// Nor does refusing 1.1 say anything of fixes to 1.0.
		return false
	}
	return atMost(wanted.To, m.To)
}

// refusal returns the pull request by which people refused a step: it was closed
// unmerged, or it was merged and yet the step is wanted again.
func refusal(pulls []pull, wanted step) (pull, bool) {
	var refused pull
	for _, p := range pulls {
		mark := p.body.marker
		covered := slices.ContainsFunc(mark.Members, func(m member) bool {
			return m.covers(mark.Track, wanted) && (p.state != forge.Merged || m.moved(wanted.member)) &&
				(p.state != forge.Open || m.To == wanted.To || mark.Track == movesTrack)
		})
		switch {
		case !covered, p.state == forge.Closed && mark.Obsolete:
		case p.state == forge.Open:
			return pull{}, false // it was reopened, or asked for again
		case p.number > refused.number:
			refused = p
		}
	}
	return refused, refused.number != 0
}
