package version

import (
	"slices"
	"strings"
)

// Overlooked is a tag that looks newer than every successor, but is none.
type Overlooked struct {
	Tag    Tag
	Reason string
}

// NewestOverlooked returns the newest such tag for each reason, newest first.
func NewestOverlooked(current Tag, tags []string) []Overlooked {
	last := current
	if next := Successors(current, tags); len(next) > 0 {
		last = next[len(next)-1]
	}
	byReason := map[string]Tag{}
	for _, text := range tags {
		if tag := Parse(text); current.Versioned() && tag.Versioned() && compareCores(&tag, &last) > 0 {
			reason := whyNot(&current, &tag)
			byReason[reason] = newest(byReason[reason], tag)
		}
	}
	var overlooked []Overlooked
	for reason, tag := range byReason {
		overlooked = append(overlooked, Overlooked{tag, reason})
	}
	slices.SortFunc(overlooked, func(a, b Overlooked) int { return Compare(b.Tag, a.Tag) })
	return overlooked
}

func whyNot(current, tag *Tag) string {
	switch {
	case tag.flavour != current.flavour:
		return "it is another flavour"
	case !tag.isComparableTo(current):
		return "it belongs to another numbering"
	case tag.stage != final:
		return "it is a pre-release"
	case tag.spelling() != current.spelling():
		return "it has another prefix, suffix or precision"
	}
	return "it does not continue the run of releases"
}

// Continuation returns the newest tag of a run that seems to have taken over
// from the current tag's, which then looks current for ever. Going there is a
// person's choice: it changes the base system, or the order is only a guess.
func Continuation(current Tag, tags []string) (Overlooked, bool) {
	const calendarRun = 6 // fewer are stray dates
	if !current.Versioned() {
		return Overlooked{}, false
	}
	var rebased, renumbered Tag
	family, calendarReleases := familyOf(current.flavour), 0
	for _, text := range tags {
		switch tag := Parse(text); {
		case tag.parts != current.parts || tag.stage != final || compareCores(&tag, &current) <= 0:
		case tag.flavour == current.flavour && tag.scheme == calendar && current.scheme == numeric:
			calendarReleases++
			renumbered = newest(renumbered, tag)
		case family != current.flavour && tag.scheme == current.scheme &&
			tag.flavour != current.flavour && tag.flavour != family && familyOf(tag.flavour) == family:
			rebased = newest(rebased, tag)
		}
	}
	if calendarReleases >= calendarRun {
		return Overlooked{renumbered, "the project may have changed to calendar versions"}, true
	}
	return Overlooked{rebased, "newer versions are not built for " + current.flavour}, rebased.Versioned()
}

func newest(a, b Tag) Tag {
	if compare(&a, &b) > 0 {
		return a
	}
	return b
}

// familyOf leaves the releases out of a flavour: slim-debian for slim-bookworm, alpine for alpine3.17.
func familyOf(flavour string) string {
	var words []string
	for word := range strings.SplitSeq(flavour, "-") {
		if word = strings.TrimRight(word, "0123456789."); word != "" {
			words = append(words, systemOf(word))
		}
	}
	return strings.Join(words, "-")
}
