package proposal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"
)

// A description is mailed, and kept after a password has left the tree. So it quotes no more of
// the tree than is plainly safe.

var (
	// leadingKey is what a line sets, after any dash or keyword.
	leadingKey = regexp.MustCompile(`^(?:- +|(?:ARG|ENV|export) +)?"?[\w./-]+"? *(?:: |[:?]?=) *`)
	// nameRun is a word, a path or a reference. It ends before a URL's query, and at the end of its password.
	nameRun = regexp.MustCompile(`[\w./:+-]+(?:@v?\d+\.[\w.+-]+)?`)
	// lineOfVersion is the first two numbers, which all spellings of a version have.
	lineOfVersion = regexp.MustCompile(`\d+(?:\.\d+)?`)
)

// printable shortens a value, and drops the credentials that a repository's URL may have.
func printable(value string) string {
	return model.Clip(model.WithoutCredentials(value), maxValueLength)
}

// excerpt keeps of a line its key, the component's name and the words that have the version.
func excerpt(line, name, version string) string {
	line = model.WithoutCredentials(strings.TrimSpace(line))
	key := leadingKey.FindString(line)
	words := nameRun.FindAllString(line[len(key):], -1)
	hasVersion := regexp.MustCompile(`(?:^|\D)` + regexp.QuoteMeta(lineOfVersion.FindString(version)) + `(?:\D|$)`)
	for i, word := range words {
		if !strings.EqualFold(word, name) && !hasVersion.MatchString(word) {
			words[i] = "…"
		}
	}
	if !slices.Contains(words, "…") {
		return line
	}
	return key + strings.Join(slices.Compact(words), " ")
}
