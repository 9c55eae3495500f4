package formats

import (
	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// finders read a file in this order. A version belongs to the first that claims it.
var finders = []func(*fileScan){
	findAnnotated,
	findDockerfile,
	findZeitgeist,
	findKustomize,
	findCharts,
	findFlux,
	findParameters,
	findSplitImages,
	findImageKeys,
	findEmbedded,
	findConstants,
}

// findings is what one file adds to the scan.
type findings struct {
	// context has the file's path, then those of the others that its pins are read from.
	context        []string
	pins           []Pin
	entries        []zeitgeist.Entry
	kustomizations []kustomization
	repositories   []helmRepository
	// missing has the keys of variables that another file may define.
	missing  []string
	failures []source.Failure
}

// fileScan is one file while it is read.
type fileScan struct {
	findings
	scan *scan
	file *source.File
	// outline is empty for a file that holds no manifest.
	outline   outline.Outline
	constants []source.Line

	claimed  map[*outline.Node]bool
	versions map[int]string                            // the image that has its version at each offset of file
	helpers  int                                       // how many named templates are being expanded
	defined  map[string]map[string][]expand.Definition // by file, then key
}

// add records a pin that stands at offset.
func (f *fileScan) add(pin Pin, offset int) {
	pin.File, pin.Offset = f.file, offset
	lines := []source.Line{pin.Line()}
	if version := pin.Version(); version.File == f.file {
		owner, isTaken := f.versions[version.Offset]
		if isTaken && (version.Variable == "" || owner == pin.Image && !pin.Joined) {
			return
		}
		f.versions[version.Offset] = pin.Image
		lines = append(lines, f.file.LineAt(version.Offset))
	}
	for _, line := range lines {
		if f.file.Ignored(line) {
			pin.skip(reason.Ignored)
		}
		if f.file.OwnedByFlux(line) {
			pin.skip(reason.OwnedByFlux)
		}
	}
	pin.skip(naming.Frozen(f.file.Path))
	f.noteMissing(pin)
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
		f.claimed[node], f.claimed[node.Scalar()] = true, true
	}
}

// scalarPart returns a node's value as it is written.
func scalarPart(file *source.File, node *outline.Node) (expand.Part, bool) {
	scalar := node.Scalar()
	if scalar == nil {
		return expand.Part{}, false
	}
	part := expand.Part{Text: scalar.Value, File: file, Offset: scalar.Offset, Plain: scalar.Plain}
	if scalar.Anchor != "" {
		part.Variable = "&" + scalar.Anchor
	}
	return part, true
}

// values returns what a node's value may stand for; an empty node gives one
// empty text.
func (f *fileScan) values(node *outline.Node) []expand.Text {
	part, ok := scalarPart(f.file, node)
	if !ok {
		return []expand.Text{nil}
	}
	return expand.Expand(part, f.lookUp)
}

func (f *fileScan) value(node *outline.Node) expand.Text { return f.values(node)[0] }

// IsProse tells whether a node is text for people, or a copy of past state.
func IsProse(node *outline.Node) bool {
	for ; node != nil; node = node.Parent {
		if node.Is("description", "kubectl.kubernetes.io/last-applied-configuration", "artifacthub.io/changes") {
			return true
		}
	}
	return false
}
