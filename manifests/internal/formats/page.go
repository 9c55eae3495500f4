package formats

import (
	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// finders read a file in this order. A version belongs to the first that claims it.
var finders = []func(*page){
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
	pins           []Pin
	entries        []zeitgeist.Entry
	kustomizations []kustomization
	repositories   []helmRepository
	releases       []helmRelease
	// missing has the keys of variables that another file may define.
	missing  []string
	failures []source.Failure
}

// page is one file while it is read.
type page struct {
	findings
	scan *scan
	file *source.File
	// outline is empty for a file that holds no manifest.
	outline   outline.Outline
	constants []source.Line

	claimed  map[*outline.Node]bool
	versions map[int]string // the image that has its version at each offset of file
	context  []string
	helpers  int                                       // how many named templates are being expanded
	defined  map[string]map[string][]expand.Definition // by file, then key
}

// add records a pin that stands at offset.
func (p *page) add(pin Pin, offset int) {
	pin.File, pin.Offset = p.file, offset
	lines := []source.Line{pin.Line()}
	if version := pin.Version(); version.File == p.file {
		owner, isTaken := p.versions[version.Offset]
		if isTaken && (version.Variable == "" || owner == pin.Image && !pin.Joined) {
			return
		}
		p.versions[version.Offset] = pin.Image
		lines = append(lines, p.file.LineAt(version.Offset))
	}
	for _, line := range lines {
		if p.file.Ignored(line) {
			pin.skip("ignored by a comment")
		}
		if p.file.OwnedByFlux(line) {
			pin.skip("Flux image automation writes it")
		}
	}
	pin.skip(source.Frozen(p.file.Path))
	p.noteMissing(pin)
	p.pins = append(p.pins, pin)
}

func (p *page) fail(line source.Line, message string) {
	if source.Frozen(p.file.Path) == "" {
		p.failures = append(p.failures, source.Failure{Path: p.file.Path, Err: &source.LineError{Line: line.Number, Message: message}})
	}
}

func (p *page) claim(nodes ...*outline.Node) {
	for _, node := range nodes {
		p.claimed[node], p.claimed[node.Scalar()] = true, true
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
func (p *page) values(node *outline.Node) []expand.Text {
	part, ok := scalarPart(p.file, node)
	if !ok {
		return []expand.Text{nil}
	}
	return expand.Expand(part, p.lookUp)
}

func (p *page) value(node *outline.Node) expand.Text { return p.values(node)[0] }

// IsProse tells whether a node is text for people, or a copy of past state.
func IsProse(node *outline.Node) bool {
	for ; node != nil; node = node.Parent {
		if node.Is("description", "kubectl.kubernetes.io/last-applied-configuration", "artifacthub.io/changes") {
			return true
		}
	}
	return false
}
