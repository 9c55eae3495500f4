package version

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Replacement is one spelling of the old version in a text, and the same spelling of the new one.
type Replacement struct {
	Offset   int
	Old, New string
}

var (
	numberBefore = regexp.MustCompile(`\d\.?$`)
	numberAfter  = regexp.MustCompile(`^\.?\d`)
	// lineFolder matches a folder such as 1.6/ or v1.6/, and the next part of the path.
	lineFolder = regexp.MustCompile(`/v?(\d+\.\d+)/([^/]+)`)
)

// minUndottedLength is that of a date. A shorter number without dots may be anything, as in s3 or amd64.
const minUndottedLength = 6

// ReplacementsIn finds the old version in a URL: whole, by its numbers alone, with underscores for
// dots, and as the folder of its release line.
func ReplacementsIn(url, from, to string) (found []Replacement) {
	from, to = Bare(from), Bare(to)
	oldNumbers, newNumbers := FirstDotted(from), FirstDotted(to)
	if oldNumbers == "" && len(from) < minUndottedLength {
		return nil
	}
	var spellings []Replacement
	for _, sign := range []string{"+", "%2B", "%2b", "-"} {
		spellings = append(spellings, Replacement{Old: strings.ReplaceAll(from, "+", sign), New: strings.ReplaceAll(to, "+", sign)})
	}
	if oldNumbers != "" && newNumbers != "" {
		spellings = append(spellings, Replacement{Old: oldNumbers, New: newNumbers},
			Replacement{Old: strings.ReplaceAll(oldNumbers, ".", "_"), New: strings.ReplaceAll(newNumbers, ".", "_")})
	}
	found = findAll(url, spellings...)
	for _, folder := range lineFolder.FindAllStringSubmatchIndex(url, -1) {
		line, next := url[folder[2]:folder[3]], url[folder[4]:folder[5]]
		if parts := strings.Split(newNumbers, "."); len(parts) > 2 && strings.HasPrefix(oldNumbers, line+".") && strings.Contains(next, oldNumbers) {
			found = append(found, Replacement{folder[2], line, parts[0] + "." + parts[1]})
		}
	}
	slices.SortFunc(found, func(a, b Replacement) int { return cmp.Compare(a.Offset, b.Offset) })
	return found
}

// findAll returns each place at which one of the spellings stands alone. The first that fits is taken.
func findAll(text string, spellings ...Replacement) (found []Replacement) {
	for at := 0; at < len(text); at++ {
		if i := slices.IndexFunc(spellings, func(s Replacement) bool { return standsAlone(text, at, s.Old) }); i >= 0 {
			found = append(found, Replacement{at, spellings[i].Old, spellings[i].New})
			at += len(spellings[i].Old) - 1
		}
	}
	return found
}

// standsAlone tells whether text has a version at an offset, and not just a part of a longer number.
func standsAlone(text string, at int, version string) bool {
	if version == "" || !strings.HasPrefix(text[at:], version) {
		return false
	}
	before, after := text[max(0, at-3):at], text[at+len(version):]
	if strings.Contains(version, "_") {
		before, after = strings.ReplaceAll(before, "_", "."), strings.ReplaceAll(after, "_", ".")
	}
	return !numberBefore.MatchString(before) && !numberAfter.MatchString(after)
}

// Renewed returns text with the new version in place of the old: whole if it has that, else by its numbers.
func Renewed(text, from, to string) string {
	from, to = Bare(from), Bare(to)
	for _, sign := range []string{"+", "%2B", "-"} {
		if spelled := strings.ReplaceAll(from, "+", sign); strings.Contains(text, spelled) {
			return replaceAll(text, findAll(text, Replacement{Old: spelled, New: strings.ReplaceAll(to, "+", sign)}))
		}
	}
	return replaceAll(text, findAll(text, Replacement{Old: FirstDotted(from), New: FirstDotted(to)}))
}

// RenewedURL returns a URL, or a part of one, with the new version wherever it had the old.
func RenewedURL(url, from, to string) string {
	if found := ReplacementsIn(url, from, to); found != nil {
		return replaceAll(url, found)
	}
	return Renewed(url, from, to)
}

func replaceAll(text string, found []Replacement) string {
	var renewed strings.Builder
	done := 0
	for _, r := range found {
		if r.Offset >= done {
			renewed.WriteString(text[done:r.Offset] + r.New)
			done = r.Offset + len(r.Old)
		}
	}
	return renewed.String() + text[done:]
}
