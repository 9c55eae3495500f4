package extract

import (
	"iter"
	"net/netip"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

// Candidate is a file before it is parsed. Words that are looked for in it often lack their first
// letter, to match in both cases.
type Candidate struct {
	*source.File
	Language naming.Language
	Patterns []manifests.Pattern
}

// IsYAML is also true of JSON, and of templates of either.
func (c *Candidate) IsYAML() bool { return c.Language == naming.YAML }

// IsScript tells whether the file is in none of the languages that have a format of their own.
func (c *Candidate) IsScript() bool { return !c.IsYAML() && c.Language != naming.Go }

// maxGeneratedGo is enough for a list of versions. Longer output is code or data.
const maxGeneratedGo = 16 << 10

// mayBeParsed rules out what is long and full of versions that are no pins.
func (c *Candidate) mayBeParsed() bool {
	switch {
	case !naming.IsLive(c.Path):
		return false
	case c.Language == naming.Go:
		return len(c.Text) < maxGeneratedGo || !role.IsGeneratedGo(c.File) || c.HoldsManifests()
	case c.Language == naming.Records:
		return !scope.IsMinified(c.File)
	}
	isDashboard := strings.HasSuffix(c.Path, ".json") && c.HasAny(`"panels"`) && c.HasAny(`"schemaVersion"`)
	return !isDashboard
}

// StatesVersion tells whether a dotted number starts a value, outside a comment.
func (c *Candidate) StatesVersion() bool {
	signs := "\"':/`= \t-@\n"
	switch c.Language {
	case naming.YAML:
		signs = `"': =`
	case naming.Go:
		signs = "\":/`"
	}
	for start := range dottedNumbers(c.Text) {
		startsValue := start == 0 || strings.IndexByte(signs, c.Text[start-1]) >= 0 || strings.HasSuffix(c.Text[:start], "\ufeff")
		if !startsValue || c.Language == naming.Go && isNetwork(c.Text[start:]) {
			continue
		}
		lineStart := max(0, start-source.MaxLineLength)
		lineStart += strings.LastIndexAny(c.Text[lineStart:start], "\r\n") + 1
		if !(source.Line{Text: c.Text[lineStart:start]}).IsComment() {
			return true
		}
	}
	return false
}

// isNetwork tells a text that starts with a private address or a range of addresses. Programs have many.
func isNetwork(text string) bool {
	const longest = len("255.255.255.255/")
	text = text[:min(len(text), longest)]
	rest := strings.TrimLeft(text, "0123456789.")
	address, err := netip.ParseAddr(text[:len(text)-len(rest)])
	return err == nil && (strings.HasPrefix(rest, "/") || address.IsPrivate() || !address.IsGlobalUnicast())
}

// dottedNumbers yields where each number starts that a dot and a digit follow, with its v.
func dottedNumbers(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 1; at < len(text)-1; at++ {
			dot := strings.IndexByte(text[at:len(text)-1], '.')
			if dot < 0 {
				return
			}
			if at += dot; !imagename.IsDigit(text[at-1]) || !imagename.IsDigit(text[at+1]) {
				continue
			}
			start := at - 1
			for start > 0 && (imagename.IsDigit(text[start-1]) || text[start-1] == 'v') {
				start--
			}
			if !yield(start) {
				return
			}
		}
	}
}
