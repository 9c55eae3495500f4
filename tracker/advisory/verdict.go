package advisory

import (
	"slices"

	"github.com/Masterminds/semver/v3"
)

// verdict is what a record says of one release.
type verdict int

const (
	unaffected verdict = iota
	undecided
	affected
)

// entry is a record, with only the spans of one project.
type entry struct {
	*record
	spans []span
}

func (s span) contains(v *semver.Version) bool {
	hasBegun := s.from == nil || v.Compare(s.from) >= 0
	return hasBegun && !s.endsBefore(v)
}

func (s span) endsBefore(v *semver.Version) bool {
	return s.to != nil && (v.Compare(s.to) > 0 || v.Equal(s.to) && !s.includesEnd)
}

// isAbout is false for the module of another major, whose "from the first version" means its own first.
// A module without a major in its path may have any, as +incompatible.
func (s span) isAbout(v *semver.Version) bool { return s.major == 0 || s.major == v.Major() }

// judge goes by the closed spans where it can. An open one is often only the trace of a module
// that lacks the fixed versions.
func (e entry) judge(v *semver.Version) verdict {
	result := unaffected
	for _, s := range e.spans {
		switch {
		case !s.isAbout(v) || !s.contains(v):
		case s.to != nil, e.isUnfixed(s, v):
			return affected
		case !e.supersedes(s, v):
			result = undecided
		}
	}
	return result
}

// isUnfixed reports whether an open span means what it says: that no release has a fix.
func (e entry) isUnfixed(open span, v *semver.Version) bool {
	isOwnMajor := open.major == v.Major() || v.Major() < 2 || open.from != nil && open.from.Major() == v.Major()
	isFixedElsewhere := slices.ContainsFunc(e.spans, func(s span) bool {
		return s.isUnreadable || s.to != nil && (open.from == nil || s.to.Compare(open.from) > 0)
	})
	return isOwnMajor && !isFixedElsewhere && !e.isUnreviewed
}

// supersedes reports whether the closed spans tell all that an open one could about a release.
func (e entry) supersedes(open span, v *semver.Version) bool {
	closed := slices.DeleteFunc(slices.Clone(e.spans), func(s span) bool { return s.to == nil })
	coversMajor := slices.ContainsFunc(closed, func(s span) bool {
		return s.isAbout(v) && (open.from == nil || s.to.Compare(open.from) > 0)
	})
	beginsLater := !slices.ContainsFunc(closed, func(s span) bool { return s.from == nil || s.from.Compare(v) <= 0 })
	// A module whose path has gained a major since does not have that one, nor any later.
	isOutgrown := open.major == 0 && slices.ContainsFunc(closed, func(s span) bool { return s.major != 0 && s.major <= v.Major() })
	return coversMajor || isOutgrown || len(closed) > 0 && beginsLater
}

// isFixedIn reports whether a later release is rid of what affects the pinned one. A release
// that the record merely does not mention, such as a new major, is not known to be.
func (e entry) isFixedIn(later, pinned *semver.Version) bool {
	endsBetween := func(s span) bool { return s.endsBefore(later) && !s.endsBefore(pinned) }
	return e.judge(later) == unaffected && slices.ContainsFunc(e.spans, endsBetween)
}

// fixes returns the later releases that the record names as its fixes, lowest first.
func (e entry) fixes(pinned *semver.Version) (named []*semver.Version) {
	for _, s := range e.spans {
		if s.to != nil && !s.includesEnd && e.isFixedIn(s.to, pinned) {
			named = append(named, s.to)
		}
	}
	slices.SortFunc(named, (*semver.Version).Compare)
	return named
}
