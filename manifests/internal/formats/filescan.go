package formats

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// finders read the nodes of a file in this order: first those of its YAML, and then those
// of its program. A version belongs to the first that claims it.
var finders = []func(*fileScan){
	findDockerfile,
	findKustomize,
	findFlux,
	findCharts,
	findCommands,
	findGitSources,
	findActions,
	findOperatorVersions,
	findParameters,
	findSplitImages,
	findImageKeys,
	findDownloads,
	findEmbedded,
	findNamedVersions,
}

// findings is what one file adds to the scan.
type findings struct {
	// context has the file's path, then those of the others that its pins are read from.
	context        []string
	pins           []Pin
	entries        []zeitgeist.Entry
	kustomizations []kustomization
	repositories   []helmRepository
	// bases name a chart or an image, and leave its version to overlays.
	bases   []Pin
	matched []int
	uses    []Use
	copies  []Copy
	// generatedHeader is set for a generated file.
	generatedHeader string
	// built has the names of the images that the file builds or pushes.
	built    []string
	failures []source.Failure
	// unparsed says why the file was only read line by line.
	unparsed []source.Failure
}

// fileScan is one file while it is read.
type fileScan struct {
	findings
	scan     *scan
	file     *source.File
	document *scope.Document
	resolver scope.Resolver

	nodes     []*outline.Node
	inProgram bool

	// builds tells whether the file builds or pushes an image.
	builds    func() bool
	inContext map[string]bool
	evaluated map[*outline.Node][]values.Text
	claimed   map[*outline.Node]bool
	versions  map[int]string // the image that has its version at each offset of file
}

func (f *fileScan) find() {
	findPatterns(f)
	findAnnotated(f)
	findZeitgeist(f)
	isSchema := func(n *outline.Node) bool { return n.Key == outline.Schema }
	for i, nodes := range [][]*outline.Node{f.document.Manifest.Nodes, f.document.Program.Nodes} {
		if f.nodes, f.inProgram = nodes, i == 1; slices.ContainsFunc(nodes, isSchema) {
			f.nodes = slices.DeleteFunc(slices.Clone(nodes), isSchema)
		}
		for k := 0; k < len(finders) && len(nodes) > 0; k++ {
			finders[k](f)
		}
	}
	findCopy(f)
	holdToDeclaredLines(f)
}

// add records a pin that stands at offset.
func (f *fileScan) add(pin Pin, offset int) {
	if f.inProgram {
		f.addDerived(pin)
	} else {
		f.addAt(pin, f.file, offset)
	}
}

func (f *fileScan) addAt(pin Pin, file *source.File, offset int) {
	pin.File, pin.Offset = file, offset
	version := pin.Version()
	if version.File == f.file && pin.Kind != "" {
		owner, isTaken := f.versions[version.Offset]
		if isTaken && (version.Variable == "" || owner == pin.Upstream && (!pin.Joined || pin.isDerived)) {
			return
		}
		f.versions[version.Offset] = pin.Upstream
	}
	for _, place := range []values.Part{{File: file, Offset: offset}, version} {
		if place.File != nil && place.File.Ignored(place.File.LineAt(place.Offset)) {
			pin.skip(reason.Ignored)
		}
		if place.File != nil && place.File.OwnedByFlux(place.File.LineAt(place.Offset)) {
			pin.skip(reason.OwnedByFlux)
		}
	}
	pin.skip(naming.Frozen(f.file.Path))
	if version.InTable {
		pin.skip(reason.InTable)
	}
	if len(f.pins) == cap(f.pins) {
		f.pins = slices.Grow(f.pins, len(f.pins)) // a pin is large, and a rendered file has thousands
	}
	f.pins = append(f.pins, pin)
}

func (f *fileScan) fail(line source.Line, message string) {
	if !naming.Frozen(f.file.Path).IsSet() {
		f.failures = append(f.failures, source.Failure{Path: f.file.Path, Err: &source.LineError{Line: line.Number, Message: message}})
	}
}

// claim keeps later finders from reading the nodes again.
func (f *fileScan) claim(nodes ...*outline.Node) {
	for _, node := range nodes {
		if node != nil {
			f.claimed[node], f.claimed[node.Scalar()] = true, true
		}
	}
	delete(f.claimed, nil)
}

func (f *fileScan) dependOn(file string) {
	if file != f.context[0] && !f.inContext[file] {
		f.context, f.inContext[file] = append(f.context, file), true
	}
}

// LookUp implements values.Scope: a chart's values and templates, and else the resolver's.
func (f *fileScan) LookUp(v values.Var) []values.Binding {
	if v.Path[0] == "Values" || v.Path[0] == "Chart" {
		return f.chartValue(v.Path...)
	}
	if name, isTemplate := strings.CutPrefix(v.Path[0], template.NamedTemplate); isTemplate {
		return f.helper(name)
	}
	return f.resolver.LookUp(v)
}

// values returns what a node's value may stand for; an empty node gives one empty text. Callers share the result.
func (f *fileScan) values(node *outline.Node) []values.Text {
	if texts, known := f.evaluated[node]; known {
		return texts
	}
	expr := f.document.Expr(node)
	if expr == nil {
		return []values.Text{nil}
	}
	if f.inProgram && isInTable(node) {
		expr = values.InTable(expr)
	}
	f.evaluated[node] = values.Evaluate(expr, f)
	return f.evaluated[node]
}

func (f *fileScan) value(node *outline.Node) values.Text { return f.values(node)[0] }

// text returns a node's value if all of it is known, and else the value as it is written.
func (f *fileScan) text(node *outline.Node) string {
	if value := f.value(node); value.IsKnown() {
		return value.String()
	}
	if scalar := node.Scalar(); scalar != nil && scalar.Expr != nil {
		return "${" + node.Text() + "}"
	}
	return node.Text()
}

// IsProse tells whether a node is text for people, or a copy of past state.
func IsProse(node *outline.Node) bool {
	// A sentence is a key only in a table of messages.
	if node != nil && (node.Key == outline.Schema || strings.Count(node.Key, " ") > 1) {
		return true
	}
	for ; node != nil; node = node.Parent {
		if node.Is("description", "kubectl.kubernetes.io/last-applied-configuration", "artifacthub.io/changes", "error_message") {
			return true
		}
	}
	return false
}

func (f *fileScan) isScript() bool {
	language := f.document.Language
	return language == naming.Shell || language == naming.Make || language == naming.Docker
}
