package version

import (
	"iter"
	"strings"
)

// Bare returns a tag without its v.
func Bare(tag string) string {
	if len(tag) > 1 && tag[0] == 'v' && isDigit(tag[1]) {
		return tag[1:]
	}
	return tag
}

// SpelledAs gives a tag the v that another has or lacks.
func SpelledAs(model, tag string) string {
	if strings.HasPrefix(model, "v") {
		return "v" + Bare(tag)
	}
	return Bare(tag)
}

// ToggleV adds the v that a tag lacks, or drops the one that it has.
func ToggleV(tag string) string {
	if bare, found := strings.CutPrefix(tag, "v"); found {
		return bare
	}
	return "v" + tag
}

// FirstNumber returns the first number of a text, with its dotted parts: 3.5.10 in v3.5.10-0.
func FirstNumber(text string) string {
	for start, end := range NumbersIn(text) {
		return text[start:end]
	}
	return ""
}

// FirstDotted returns the first number of a text that has a dot: 1.30 in k8s-1.30.
func FirstDotted(text string) string {
	for start, end := range NumbersIn(text) {
		if strings.Contains(text[start:end], ".") {
			return text[start:end]
		}
	}
	return ""
}

// SameNumber tells whether two texts have the same dotted number first.
func SameNumber(a, b string) bool { return FirstDotted(a) == FirstDotted(b) }

// NumbersIn yields the bounds of each number in text, with its dotted parts.
func NumbersIn(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i < len(text); i++ {
			if text[i]-'0' > 9 {
				continue
			}
			start := i
			for i < len(text) && (isDigit(text[i]) || text[i] == '.' && i+1 < len(text) && isDigit(text[i+1])) {
				i++
			}
			if !yield(start, i) {
				return
			}
		}
	}
}
