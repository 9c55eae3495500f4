// Package extract runs extractors over the files of a tree. Each extractor has a folder below this
// one, and knows one format. It sees nothing of the others, so their order does not matter.
package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Extractor reads one format.
type Extractor struct {
	Name  string
	Basis claim.Basis
	// Wants is a cheap test of a file's text. A file is parsed, once, if any extractor wants it.
	Wants func(*Candidate) bool
	// InNodes reads the file's YAML, and is called again for its program or its scripts.
	InNodes func(*File)
	// InText is called once for a file.
	InText func(*File)
	// Unparsed is set for an extractor that needs only the text of the files that it wants.
	Unparsed bool
}

// Run is one pass of some extractors over a tree. It is safe for concurrent use.
type Run struct {
	tree       *source.Tree
	library    *scope.Library
	extractors []Extractor
	patterns   []manifests.Pattern
	charts     sync.Map // folder → func() *localChart
}

// NewRun reads nothing yet.
func NewRun(tree *source.Tree, library *scope.Library, extractors []Extractor, patterns []manifests.Pattern) *Run {
	// Claims are listed with the surest first, whatever the order of the extractors.
	extractors = slices.SortedFunc(slices.Values(extractors), func(a, b Extractor) int {
		return cmp.Or(cmp.Compare(b.Basis, a.Basis), cmp.Compare(a.Name, b.Name))
	})
	return &Run{tree: tree, library: library, extractors: extractors, patterns: patterns}
}

// Opens tells whether a file's path leaves it a chance of holding a pin.
func (r *Run) Opens(file string) bool {
	// A suite that runs images may keep them up. Go's unit tests are many, and never do.
	isUnitTest := strings.HasSuffix(file, "_test.go") && !naming.ContainsAny(path.Base(file), "e2e", "integration") && !r.tree.IsOnTheSide(file)
	isLive := naming.IsLive(file) && !isUnitTest
	return isLive || r.HasPatternFor(file)
}

// HasPatternFor tells whether the configuration describes a pin in a file.
func (r *Run) HasPatternFor(file string) bool {
	return slices.ContainsFunc(r.patterns, func(p manifests.Pattern) bool { return source.Matches(p.Paths, file) })
}

// Document returns the file as the extractors want it read, or nil if none wants it.
func (r *Run) Document(file *source.File) *scope.Document {
	candidate := &Candidate{File: file, Language: naming.LanguageOf(file.Path, file.Text), Patterns: r.patterns}
	isWanted := func(unparsed bool) bool {
		return slices.ContainsFunc(r.extractors, func(e Extractor) bool { return e.Unparsed == unparsed && e.Wants(candidate) })
	}
	switch {
	case candidate.mayBeParsed() && isWanted(false):
		return r.library.Read(file)
	case isWanted(true):
		document := &scope.Document{File: file}
		if file.HoldsManifests() {
			document.Manifest, _ = outline.Parse(file) // the outline only decides about quotes
		}
		return document
	}
	return nil
}

// Extract returns what all the extractors say of a document.
func (r *Run) Extract(document *scope.Document) claim.Findings {
	f := r.newFile(document)
	outlines := [][]*outline.Node{withoutSchemas(document.Manifest.Nodes), withoutSchemas(document.Program.Nodes)}
	for _, e := range r.extractors {
		if e.InText != nil {
			f.start(e, nil, false)
			e.InText(f)
		}
	}
	for i, nodes := range outlines {
		for _, e := range r.extractors {
			if e.InNodes != nil && len(nodes) > 0 {
				f.start(e, nodes, i == 1)
				e.InNodes(f)
			}
		}
	}
	return f.found
}

func withoutSchemas(nodes []*outline.Node) []*outline.Node {
	isSchema := func(n *outline.Node) bool { return n.Key == outline.Schema }
	if !slices.ContainsFunc(nodes, isSchema) {
		return nodes
	}
	return slices.DeleteFunc(slices.Clone(nodes), isSchema)
}
