package version

import (
	"regexp"
	"slices"
)

var twoNumbers = regexp.MustCompile(`^[vV]?\d+\.\d+$`)

// ReleaseSuccessors is Successors for the releases of a project, where two numbers can be a whole
// release: jq has 1.7, 1.7.1 and 1.8.0. A tag that floats over a line has that line's .0 beside it.
func ReleaseSuccessors(current Tag, tags []string) []Tag {
	listed := make(map[string]bool, len(tags))
	for _, tag := range tags {
		listed[tag] = true
	}
	isWhole := func(tag string) bool { return twoNumbers.MatchString(tag) && listed[tag] && !listed[tag+".0"] }
	if line := current.Line(2); !isWhole(line) && !isWhole("v"+line) {
		return Successors(current, tags)
	}
	padded := slices.Clone(tags)
	for i, tag := range tags {
		if isWhole(tag) {
			padded[i] += ".0"
		}
	}
	if isWhole(current.String()) {
		current = Parse(current.String() + ".0")
	}
	successors := Successors(current, padded)
	for i, tag := range successors {
		if text := tag.String(); !listed[text] {
			successors[i] = Parse(text[:len(text)-len(".0")])
		}
	}
	return successors
}
