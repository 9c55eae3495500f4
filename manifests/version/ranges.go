package version

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Dialect is whose ranges are read. They differ in what ~> 1.2 admits.
type Dialect int

// The dialects.
const (
	Helm Dialect = iota
	Terraform
)

const fullParts = 3

// rangeTerm has an operator, the numbers, and the wildcards after them.
var rangeTerm = regexp.MustCompile(`^[\s,]*(\^|~>?|[<>]=?|=)?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})((?:\.[xX*]){0,2})(?:[\s,]|$)`)

// Range is a set of versions, as ^1.2, 1.4.x or >= 1.0, < 2.0. Unlike a constraint of semver's it can be rewritten.
type Range struct {
	text    string
	terms   []term
	dialect Dialect
}

type term struct {
	operator string
	numbers  []int
	// start and end bound the numbers in the range's text.
	start, end int
}

// ParseRange reports false for alternatives, exclusions, pre-releases, and a range with no number.
func ParseRange(text string, dialect Dialect) (Range, bool) {
	r := Range{text: text, dialect: dialect}
	for at := 0; strings.TrimSpace(text[at:]) != ""; {
		match := rangeTerm.FindStringSubmatchIndex(text[at:])
		if match == nil {
			return Range{}, false
		}
		t := term{start: at + match[4], end: at + match[5]}
		if match[2] >= 0 {
			t.operator = text[at+match[2] : at+match[3]]
		}
		t.numbers, _ = plainNumbers(text[t.start:t.end])
		r.terms, at = append(r.terms, t), at+match[7]
	}
	return r, len(r.terms) > 0
}

// plainNumbers reports false for a tag that is more than up to three numbers, apart from a v and a build.
func plainNumbers(tag string) (numbers []int, ok bool) {
	release, _, _ := strings.Cut(strings.TrimPrefix(tag, "v"), "+")
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(part)
		if err != nil || len(numbers) == fullParts {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}

func padded(numbers []int) []int { return append(slices.Clone(numbers), 0, 0, 0)[:fullParts] }

// First returns the numbers that the range starts with, as they are written.
func (r Range) First() string { return r.text[r.terms[0].start:r.terms[0].end] }

// Allows tells whether a tag is a release within the range.
func (r Range) Allows(tag string) bool {
	numbers, ok := plainNumbers(tag)
	return ok && !slices.ContainsFunc(r.terms, func(t term) bool { return !t.allows(padded(numbers), r.dialect) })
}

func (t term) allows(numbers []int, dialect Dialect) bool {
	order := slices.Compare(numbers[:len(t.numbers)], t.numbers)
	fixed := len(t.numbers) // how many numbers must be the term's
	switch t.operator {
	case ">=":
		return order >= 0
	case ">":
		return order > 0
	case "<=":
		return order <= 0
	case "<":
		return order < 0
	case "^":
		if first := slices.IndexFunc(t.numbers, func(n int) bool { return n > 0 }); first >= 0 {
			fixed = first + 1
		}
	case "~", "~>":
		if dialect == Terraform {
			fixed = max(1, fixed-1)
		}
		fixed = min(2, fixed)
	}
	return order >= 0 && slices.Equal(numbers[:fixed], t.numbers[:fixed])
}

// Reaching returns the range rewritten to admit a release. Each term keeps its operator and its
// precision, and a bound that admits the release stays. It reports false for a tag that is no release.
func (r Range) Reaching(tag string) (string, bool) {
	numbers, ok := plainNumbers(tag)
	text := r.text
	for _, t := range slices.Backward(r.terms) {
		if isBound := strings.ContainsAny(t.operator, "<>") && t.operator != "~>"; isBound && t.allows(padded(numbers), r.dialect) {
			continue
		}
		written := make([]string, len(t.numbers))
		for i, number := range t.moved(padded(numbers))[:len(written)] {
			written[i] = strconv.Itoa(number)
		}
		text = text[:t.start] + strings.Join(written, ".") + text[t.end:]
	}
	raised, isRange := ParseRange(text, r.dialect)
	return text, ok && isRange && raised.Allows(tag)
}

// moved returns the term's new numbers. A bound such as < 2.0.0 stays as round as it was.
func (t term) moved(numbers []int) []int {
	if t.operator != "<" {
		return numbers
	}
	last := len(t.numbers) - 1
	for last > 0 && t.numbers[last] == 0 {
		last--
	}
	return padded(append(slices.Clone(numbers[:last]), numbers[last]+1))
}
