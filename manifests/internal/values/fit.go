package values

import (
	"regexp"
	"strings"
)

var digitsOrNot = regexp.MustCompile(`\d+|\D+`)

// Fit returns the text for each part that makes t read as want. Implied parts
// keep theirs. It reports false when there is no such way.
func (t Text) Fit(want string) ([]string, bool) {
	// The part with the first digit is the version; what surrounds it stays.
	for _, needsDigit := range []bool{true, false} {
		for i, part := range t {
			if part.File != nil && (!needsDigit || strings.ContainsAny(part.Text, "0123456789")) {
				if texts, ok := t.fitInto(i, want); ok {
					return texts, true
				}
			}
		}
	}
	return t.fitByNumbers(want)
}

func (t Text) fitInto(index int, want string) ([]string, bool) {
	middle, hasPrefix := strings.CutPrefix(want, t[:index].String())
	middle, hasSuffix := strings.CutSuffix(middle, t[index+1:].String())
	texts := make([]string, len(t))
	for i, part := range t {
		texts[i] = part.Text
	}
	texts[index] = middle
	return texts, hasPrefix && hasSuffix && middle != ""
}

// fitByNumbers serves ${VERSION}-r3, where two parts change at once: each number
// goes where the old one stands.
func (t Text) fitByNumbers(want string) ([]string, bool) {
	olds, news := digitsOrNot.FindAllString(t.String(), -1), digitsOrNot.FindAllString(want, -1)
	if len(olds) != len(news) {
		return nil, false
	}
	texts := make([]string, len(t))
	index, used := 0, 0 // the part being filled, and how much of its old text is spent
	for i, old := range olds {
		for old != "" {
			for used == len(t[index].Text) {
				index, used = index+1, 0
			}
			length := min(len(old), len(t[index].Text)-used)
			switch {
			case olds[i] == news[i]:
				texts[index] += old[:length]
			case length == len(olds[i]) && t[index].File != nil:
				texts[index] += news[i]
			default:
				return nil, false
			}
			old, used = old[length:], used+length
		}
	}
	return texts, true
}

// Pattern shows which parts of t are fixed, as in v{1.2.3}.
func (t Text) Pattern() string {
	var pattern strings.Builder
	for _, part := range t {
		if part.File != nil {
			part.Text = "{" + part.Text + "}"
		}
		pattern.WriteString(part.Text)
	}
	return pattern.String()
}
