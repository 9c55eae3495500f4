// Package header reads the address in the leading comments of a manifest that was copied from a release.
package header

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	copiedFrom = regexp.MustCompile(`https://[^\s"'<>()]+\.ya?ml\b`)
	saysCopy   = regexp.MustCompile(`(?i)source|copied|from|based on|upstream|vendored|download`)
)

// Extractor records the copy. One that pins nothing at the header's version pins that release itself.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		return file.IsYAML() && file.HasAny("/releases/download", "githubusercontent")
	}
	return extract.Extractor{Name: "header", Basis: claim.ByName, Wants: wants, InText: find}
}

func find(f *extract.File) {
	if f.Document.Language != naming.YAML {
		return
	}
	for _, line := range role.Header(f.Source) {
		match := copiedFrom.FindStringIndex(line.Text)
		if match == nil || strings.Contains(line.Text, "$schema") {
			continue
		}
		address := values.Span(f.Source, line.Start+match[0], line.Start+match[1])
		url := values.Text{address}
		if repository, _, isPage := strings.Cut(address.Text, "/blob/"); isPage {
			url = slices.Concat(url.Slice(0, len(repository)), values.Implied("/raw/"), url.Slice(len(repository+"/blob/"), len(address.Text)))
		}
		c, ok := claim.ReleaseIn(url)
		if !ok {
			continue
		}
		before := f.Source.Line(line.Number-1).Text + line.Text[:match[0]]
		copied := claim.Copy{File: f.Source, Address: address, URL: url.String(), Tag: c.Tag, IsDeclared: saysCopy.MatchString(before)}
		f.Found().Copies = append(f.Found().Copies, copied)
		f.AddUse(url, c, address.Offset)
		if saysCopy.MatchString(role.HeaderText(f.Source)) {
			c.IsGuess, c.IsHeader = true, true
			f.AddDerived(c)
		}
		return
	}
}
