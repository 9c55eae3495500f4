package version

import (
	"slices"
	"strings"
)

// One short commit hash in thirty has digits only, and one of six characters
// may read as a word and a number. Only the repository's other tags can tell.

// hashMode is how readily text is taken for a hash.
type hashMode uint8

const (
	certainHashes  hashMode = iota // a1b2c3d, 0123456
	likelyHashes                   // and 1234567, unless it is a time
	possibleHashes                 // and abc123, 123456
)

// shortestHash is what git describe --abbrev=6 writes; git's default is one more.
const shortestHash = 6

// hashLength returns the length of the commit hash that text begins with, or 0.
func hashLength(text string, hashes hashMode) int {
	segment := text[:span(text, isAlnum)]
	hex := strings.TrimPrefix(segment, "g") // as git describe writes it
	if len(hex) < shortestHash || span(hex, isHex) < len(hex) {
		return 0
	}
	needs := certainHashes
	letters, isNumber := span(hex, isLetter), span(segment, isDigit) == len(segment)
	switch {
	case isNumber && isTime(segment):
		return 0
	case len(hex) == shortestHash && letters+span(hex[letters:], isDigit) == len(hex):
		needs = possibleHashes
	case isNumber && segment[0] != '0':
		needs = likelyHashes
	}
	if hashes < needs {
		return 0
	}
	return len(segment)
}

// serialOf returns a hash's value as a build number, or 0 when it cannot be one.
func serialOf(hash string) uint64 {
	if len(hash) > maxDigits || span(hash, isDigit) < len(hash) {
		return 0
	}
	return value(hash)
}

func (t *Tag) hasHash() bool { return strings.Contains(t.shape, hashMark) }

// isLongNumber reports whether the version is one number, as long as a hash.
func (t *Tag) isLongNumber() bool { return t.scheme == numeric && t.parts == 1 && t.core[0] >= 1e6 }

// parseInContext parses the current tag again, with a hash in it if its repository's other
// tags have one there. It also returns the mode for parsing those.
func parseInContext(current Tag, tags []string) (Tag, hashMode) {
	hashed := parse(current.text, possibleHashes)
	hasItsShape := func(text string) bool { return parse(text, certainHashes).shape == hashed.shape }
	if hashed.hasHash() && compareCores(&hashed, &current) == 0 && (current.hasHash() || slices.ContainsFunc(tags, hasItsShape)) {
		return hashed, possibleHashes
	}
	return current, likelyHashes
}

// tellHashesFromBuilds takes long numbers for builds, which have an order,
// unless some tag has a hash with letters in the same place.
func (r *candidates) tellHashesFromBuilds(tags []string) {
	isLettered := func(tag *Tag) bool { return tag.hasHash() && tag.serial == 0 }
	if isLettered(r.current) || slices.ContainsFunc(r.own, isLettered) {
		r.current.serial = 0
		for _, tag := range r.own {
			tag.serial = 0
		}
	}
	if !r.current.isLongNumber() && !slices.ContainsFunc(r.own, (*Tag).isLongNumber) {
		return
	}
	before, after, _ := strings.Cut(r.current.text, r.current.Core())
	hashed := map[int]bool{} // by the length of the tag
	for _, text := range tags {
		rest, found := strings.CutPrefix(text, before)
		if n := hashLength(rest, certainHashes); found && n > 0 && rest[n:] == after {
			hashed[len(text)] = true
		}
	}
	r.own = slices.DeleteFunc(r.own, func(tag *Tag) bool {
		return hashed[len(tag.text)] && tag.isLongNumber() || hashed[len(r.current.text)] && r.current.isLongNumber()
	})
}
