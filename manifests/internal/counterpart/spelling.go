package counterpart

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bumper/bumper/manifests/version"
)

// form is the way in which a text spells a release line.
type form int

const (
	dotted   form = iota // python3.12
	codeName             // bookworm
	// inPackage has words between the name and the number, as postgresql-server-dev-16.
	inPackage
	// whole is the pin's own version, which is more than its line.
	whole
	// opaque cannot be worked out for another line, as cp312.
	opaque
)

// spelling is a runtime's release line in a text.
type spelling struct {
	// start and end bound the number or the code name.
	start, end int
	// nameStart is where the runtime's word begins, or the mark before that.
	nameStart int
	line      string
	form      form
}

// spellingsIn finds each line of the runtime that a text spells. The forms that do not show
// their numbers are taken for the line of the tag.
func (r *runtime) spellingsIn(text, tag string) (found []spelling) {
	own := leading(tag, r.Parts)
	for _, at := range r.numbered.FindAllStringSubmatchIndex(text, -1) {
		s := spelling{start: at[2], end: at[3]}
		if s.start < 0 {
			s = spelling{start: at[4], end: at[5], form: inPackage}
		}
		s.nameStart = at[0]
		number := text[s.start:s.end]
		if r.HasZeroInPaths && partsOf(number) == r.Parts+1 && strings.Contains(text[at[0]:s.start], "/") {
			number = strings.TrimSuffix(number, ".0")
		}
		switch s.line = own; {
		case partsOf(number) == r.Parts:
			s.line, s.end = number, s.start+len(number)
		case number == version.FirstNumber(tag) && s.form == dotted:
			s.form = whole
		case number == strings.ReplaceAll(own, ".", ""), partsOf(number) > r.Parts && strings.HasPrefix(tag, number+"."):
			s.form = opaque
		default:
			continue
		}
		found = append(found, s)
	}
	for _, at := range matchesOf(r.named, text) {
		for line, name := range r.CodeNames {
			if name == text[at[0]:at[1]] {
				found = append(found, spelling{at[0], at[1], at[0], line, codeName})
			}
		}
	}
	for _, at := range matchesOf(r.lineFolder, text) {
		found = append(found, spelling{at[0], at[1], at[0], own, opaque})
	}
	return found
}

func matchesOf(pattern *regexp.Regexp, text string) [][]int {
	if pattern == nil {
		return nil
	}
	return pattern.FindAllStringIndex(text, -1)
}

// wordAround returns the bounds of the word that has the spelling, without its quotes.
func (s spelling) wordAround(text string) (start, end int) {
	isBorder := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`"',;[]\`, r) }
	end = len(text)
	if length := strings.IndexFunc(text[s.end:], isBorder); length >= 0 {
		end = s.end + length
	}
	return strings.LastIndexAny(text[:s.start], " \t\r\n\"',;[]\\") + 1, end
}

// isAhead tells whether a line comes after another of the same numbering.
func (r *runtime) isAhead(line, of string) bool {
	isComparable := r.Parts == 1 || r.IsSystem || leading(line, 1) == leading(of, 1)
	return isComparable && slices.Compare(version.Parse(line).Numbers(), version.Parse(of).Numbers()) > 0
}
