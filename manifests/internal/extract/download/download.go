// Package download reads the URLs that have a project's release, or a chart's archive, in them.
package download

import (
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/internal/words"
)

// Extractor reads URLs in any value.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		return file.HasAny("/releases/download", "githubusercontent") || file.Language != naming.Go && file.HasAny("/archive/", "ref=", ".tgz")
	}
	return extract.Extractor{Name: "download", Basis: claim.ByText, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		if !mayBeVersionedURL(node.Value) || node.Is(words.Link.Words()...) {
			continue
		}
		if extract.IsProse(node) || f.IsMessage(node) {
			continue
		}
		for _, value := range f.Values(node) {
			addURLs(f, node, value)
		}
	}
}

func addURLs(f *extract.File, node *outline.Node, value values.Text) {
	text, at := value.String(), 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'(),<>", r) }) {
		at += strings.Index(text[at:], word)
		if isURL(word) {
			addURL(f, node, value.Slice(at, at+len(word)))
		}
		at += len(word)
	}
}

func addURL(f *extract.File, node *outline.Node, url values.Text) {
	if claim.HasDottedNumber(url.String()) {
		c, ok := claim.ReleaseIn(url)
		if f.AddUse(url, c, node.Offset); ok {
			f.AddDerived(c, node)
			return
		}
		if c, ok := claim.ChartArchive(url); ok {
			f.AddDerived(c, node)
		}
	}
	if c, ok := claim.UnknownReleaseIn(url); ok {
		f.AddAt(c, f.Source, node.Offset, node)
	}
}

func isURL(word string) bool {
	return len(word) < claim.MaxURL && strings.Contains(word, "/") && naming.ContainsAny(word, "://", "ref=", "github")
}

// mayBeVersionedURL keeps the many paths in scripts from being evaluated.
func mayBeVersionedURL(text string) bool {
	if !naming.ContainsAny(text, "/", "$(call", "ref=") {
		return false
	}
	hasClue := naming.ContainsAny(text, "github", "ref=", ".tgz", "ersion", "ERSION", "_ver", "_VER", "tag", "TAG", "Tag", "elease", "ELEASE")
	return hasClue || strings.Contains(text, "://") && claim.HasDottedNumber(text)
}
