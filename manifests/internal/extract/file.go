package extract

import (
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// File is one file while an extractor reads it.
type File struct {
	Source   *source.File
	Document *scope.Document
	// Nodes are those of the file's YAML, or of its program where InProgram is set.
	Nodes     []*outline.Node
	InProgram bool

	run      *Run
	reader   claim.Reader
	found    claim.Findings
	resolver scope.Resolver
	// builds tells whether the file builds or pushes an image.
	builds    func() bool
	inContext map[string]bool
	evaluated map[*outline.Node][]values.Text
}

func (r *Run) newFile(document *scope.Document) *File {
	file := document.File
	f := &File{
		Source: file, Document: document, run: r,
		found:     claim.Findings{Path: file.Path, Readers: map[claim.Value]claim.Reader{}},
		builds:    sync.OnceValue(func() bool { return file.HasAny(" build ", " push ", "buildx") }),
		inContext: map[string]bool{file.Path: true}, evaluated: map[*outline.Node][]values.Text{},
	}
	f.resolver = scope.Resolver{Library: r.library, Document: document, Uses: f.dependOn, IsSealed: r.tree.IsChartTemplate(file.Path)}
	return f
}

func (f *File) start(e Extractor, nodes []*outline.Node, inProgram bool) {
	f.reader, f.Nodes, f.InProgram = claim.Reader{Name: e.Name, Basis: e.Basis}, nodes, inProgram
}

// Patterns are the pins that the configuration describes.
func (f *File) Patterns() []manifests.Pattern { return f.run.patterns }

// IsScript tells whether the file is a shell script, a Makefile or a Dockerfile.
func (f *File) IsScript() bool {
	return slices.Contains([]naming.Language{naming.Shell, naming.Make, naming.Docker}, f.Document.Language)
}

func (f *File) dependOn(file string) {
	if !f.inContext[file] {
		f.found.Context, f.inContext[file] = append(f.found.Context, file), true
	}
}

// LookUp implements values.Scope: a chart's values and templates, and else the resolver's.
func (f *File) LookUp(v values.Var) []values.Binding {
	if v.Path[0] == "Values" || v.Path[0] == "Chart" {
		return f.chartValue(v.Path...)
	}
	if name, isTemplate := strings.CutPrefix(v.Path[0], template.NamedTemplate); isTemplate {
		return f.helper(name)
	}
	return f.resolver.LookUp(v)
}

// Values returns what a node's value may stand for. An empty node gives one empty text. Callers share the result.
func (f *File) Values(node *outline.Node) []values.Text {
	if texts, known := f.evaluated[node]; known {
		return texts
	}
	expr := f.Document.Expr(node)
	if expr == nil {
		return []values.Text{nil}
	}
	if f.InProgram && IsInTable(node) {
		expr = values.InTable(expr)
	}
	f.evaluated[node] = values.Evaluate(expr, f)
	return f.evaluated[node]
}

// Value returns the first of Values.
func (f *File) Value(node *outline.Node) values.Text { return f.Values(node)[0] }

// Text returns a node's value if all of it is known, and else the value as it is written.
func (f *File) Text(node *outline.Node) string {
	if value := f.Value(node); value.IsKnown() {
		return value.String()
	}
	if scalar := node.Scalar(); scalar != nil && scalar.Expr != nil {
		return "${" + node.Text() + "}"
	}
	return node.Text()
}

// NoVariables is a scope that leaves a value's own text, and its default.
type NoVariables struct{}

// LookUp implements values.Scope.
func (NoVariables) LookUp(values.Var) []values.Binding { return nil }

// WithRegistryBeside completes a name from a program's second table, which has the registries under the same keys.
func (f *File) WithRegistryBeside(node *outline.Node, reference values.Text) values.Text {
	isInProgramTable := f.InProgram && node.Key != "" && node.Parent.Parent != nil
	if host, _ := imagename.SplitHost(reference.String()); host != "" || !isInProgramTable {
		return reference
	}
	tables := node.Parent.Parent.Children
	for _, table := range tables[:min(len(tables), values.MaxAlternatives)] {
		registry := table.Get(node.Key)
		if registry != node && imagename.LooksLikeRegistry(registry.Text()) && !strings.ContainsAny(registry.Text(), "/ ") {
			return slices.Concat(f.Value(registry).From(node.Key), values.Implied("/"), reference)
		}
	}
	return reference
}

// IsMessage tells text for people in a program: a sentence, or what is printed.
func (f *File) IsMessage(node *outline.Node) bool {
	if node.Parent.IsCommand {
		prints := naming.ContainsAny(strings.ToLower(node.Parent.Children[0].Value), "echo", "printf", "log", "warn", "info", "error")
		return prints && strings.Contains(node.Value, " ")
	}
	hasSpace := func(part values.Part) bool { return strings.Contains(part.Text, " ") }
	return node.Expr != nil && !f.IsScript() && slices.ContainsFunc(f.Value(node), hasSpace)
}

// IsOnTheSide tells whether the file is among tests, examples or documentation.
func (f *File) IsOnTheSide() bool { return f.run.tree.IsOnTheSide(f.Source.Path) }

// Tree is for asking which paths there are.
func (f *File) Tree() *source.Tree { return f.run.tree }
