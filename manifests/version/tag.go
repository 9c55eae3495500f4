package version

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// scheme is a way of numbering. Tags of two schemes are never steps apart.
type scheme uint8

const (
	unversioned scheme = iota // a channel, a hash, an artifact
	numeric                   // 7, 1012, 3.1, 1.2.3.4
	calendar                  // 2024.10.1
	dated                     // 20240611, 2024-03-05T04-48-44Z, 1718000000
)

// stage orders the builds of one version.
type stage uint8

const (
	development stage = iota + 1
	alpha
	beta
	candidate
	final
)

// Tag is a tag taken apart. The zero Tag is the empty one.
type Tag struct {
	text string
	// shape is the text around the version, with # for each counter and @ for
	// each hash. Pre-release markers and the leading v are not part of it.
	shape   string
	flavour string

	core     [4]uint64
	pre      [2]uint64
	counters [4]uint64
	// serial is a hash of digits only, which may turn out to be a build's number.
	serial uint64

	scheme scheme
	stage  stage
	parts  uint8 // of core
	width  uint8 // digits of a dated core's first part
	v      byte  // 'v', 'V' or 0
	padded bool  // the second part has a leading zero, as a month has
}

// String returns the tag as it was written.
func (t Tag) String() string { return t.text }

// Versioned reports whether the tag states a version. Channels such as latest,
// hashes and signature artifacts do not.
func (t Tag) Versioned() bool { return t.scheme != unversioned }

// Prerelease reports whether the tag marks an alpha, a release candidate or the like.
func (t Tag) Prerelease() bool { return t.Versioned() && t.stage != final }

// Flavour names the variant, such as "alpine" or "debian-12", without anything
// that changes from release to release. It is empty for a plain version, and
// the whole tag for one that is not versioned.
func (t Tag) Flavour() string { return t.flavour }

// Numbers returns the version's one to four numbers.
func (t Tag) Numbers() []uint64 { return t.core[:t.parts] }

// Line returns at most n leading numbers, joined by dots.
func (t Tag) Line(n int) string {
	numbers := make([]string, min(n, int(t.parts)))
	for i := range numbers {
		numbers[i] = strconv.FormatUint(t.core[i], 10)
	}
	return strings.Join(numbers, ".")
}

// Core returns the version's numbers, joined by dots: 3.5.9 for v3.5.9-0.
func (t Tag) Core() string { return t.Line(len(t.core)) }

// Compare is a total order on tags: by version, then pre-release, then
// counters, and last by text. Tags that are not versioned come first.
func Compare(a, b Tag) int { return compare(&a, &b) }

func compare(a, b *Tag) int {
	if order := compareBuilds(a, b); order != 0 {
		return order
	}
	return strings.Compare(a.text, b.text)
}

// compareBuilds is 0 for two spellings of one build.
func compareBuilds(a, b *Tag) int {
	if order := compareCores(a, b); order != 0 {
		return order
	}
	return cmp.Or(
		cmp.Compare(a.stage, b.stage),
		slices.Compare(a.pre[:], b.pre[:]),
		slices.Compare(a.counters[:], b.counters[:]),
		cmp.Compare(a.serial, b.serial),
	)
}

func compareCores(a, b *Tag) int { return slices.Compare(a.core[:], b.core[:]) }

// Same reports whether two tags spell one version of one flavour, as 1.7.0 and v1.7.0 do.
func Same(a, b Tag) bool {
	if !a.Versioned() || !b.Versioned() {
		return a.text == b.text
	}
	return a.parts == b.parts && a.shape == b.shape && !a.hasHash() && compareBuilds(&a, &b) == 0 || a.text == b.text
}

// Step returns the size of the step between two tags, in either direction.
// Dates and build numbers promise nothing about compatibility, so their steps
// are minor: a new year is no breaking change.
func Step(from, to Tag) Level {
	switch {
	case Same(from, to):
		return Digest
	case from.scheme != to.scheme || !from.Versioned():
		return Major
	case from.core[0] != to.core[0]:
		if from.scheme != numeric || from.isBuildNumber() && to.isBuildNumber() {
			return Minor
		}
		return Major
	case from.core[1] != to.core[1] && from.scheme != dated:
		return Minor
	}
	return Patch
}

// isBuildNumber tells 1012 from the major version in node:22 and the edition in 2022-latest.
func (t Tag) isBuildNumber() bool {
	return t.parts == 1 && t.core[0] >= 100 && (!isYear(t.core[0]) || t.shape == "")
}

func isYear(n uint64) bool { return n >= 1990 && n < 2100 }
