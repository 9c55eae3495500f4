// Package chartvalues finds the values that a tree gives to the charts that it pins. Unlike
// the outline it decodes them, since a schema and helm need their types.
package chartvalues

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Installation is one use of a chart, with its values.
type Installation struct {
	// Name and Namespace are the Helm release's. They are empty where the tree does not say.
	Name, Namespace string
	File            string
	// Values holds what JSON can. What a template or a program works out stays as it is
	// written, or is the string "$(unknown)".
	Values map[string]any
	// Settings has each value that is no mapping with keys, sorted.
	Settings []Setting
	// Unread names the sources of further values, such as a Secret.
	Unread []string
	// AppliesCRDs is set where an upgrade applies the chart's crds folder, as helm itself does not.
	AppliesCRDs bool
}

// Setting is the place of one value.
type Setting struct {
	Key  []string
	File string
	Line int
}

// Pin is the place of a chart's version.
type Pin struct {
	Chart, Version string // the chart's name, without its repository
	File           string
	Line           int
	// Users are the files that may use the version, when a variable holds it.
	Users []string
}

// Reader reads each file of a tree once. It is safe for concurrent use.
type Reader struct {
	tree *source.Tree

	mu    sync.Mutex
	files map[string]parsed
	// mentions has, by word, the manifests that hold it.
	mentions map[string][]*source.File
	// built has, by folder, the files that kustomize reads for it.
	built map[string]map[string]bool
}

// NewReader reads nothing yet.
func NewReader(tree *source.Tree) *Reader {
	return &Reader{tree: tree, files: map[string]parsed{}, mentions: map[string][]*source.File{}, built: map[string]map[string]bool{}}
}

type parsed struct {
	documents []*node
	isWhole   bool
}

func (r *Reader) file(name string) parsed {
	p, done := r.files[name]
	if done {
		return p
	}
	switch file, _ := r.tree.Read(name); {
	case file == nil:
	case naming.LanguageOf(name, file.Text) == naming.HCL:
		p = r.parseTerraform(file)
	default:
		p.documents, p.isWhole = parse(name, 0, file.Text)
		p.documents = append(p.documents, inlinePatches(p.documents)...)
	}
	r.files[name] = p
	return p
}

// inlinePatches returns the documents that kustomizations hold as text.
func inlinePatches(documents []*node) (patches []*node) {
	for _, document := range documents {
		if !naming.IsKustomization(document.file) && document.get("kind").text() != "Kustomization" {
			continue
		}
		for _, entry := range slices.Concat(document.get("patches").list(), document.get("spec", "patches").list()) {
			inner, _ := entry.get("patch").parse()
			patches = append(patches, inner...)
		}
	}
	return patches
}

// Installations returns the uses of a pin. There are none where its form is not known.
func (r *Reader) Installations(ctx context.Context, pin Pin) (found []Installation) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append([]string{pin.File}, pin.Users...)))) {
		for record := range below(r.file(name).documents) {
			if pin.isOf(record) {
				for _, l := range r.uses(ctx, record) {
					found = append(found, l.finish())
				}
			}
		}
	}
	return found
}

var versionKey = regexp.MustCompile(`(?i)^(?:(?:.*chart_?)?version|targetRevision|tag)$`)

// isOf tells whether a record states the pin's version, or takes that of its chart from a variable.
func (p Pin) isOf(record *node) bool {
	name := path.Base(cmp.Or(record.get("chart").text(), record.get("chart_ref").text()))
	for key, value := range record.keys {
		if text := value.text(); text != "" && versionKey.MatchString(key) {
			isHere := value.file == p.File && value.line == p.Line
			if isHere && text == p.Version || !isLiteral(text) && (isHere || len(p.Users) > 0 && name == p.Chart) {
				return true
			}
		}
	}
	return false
}

func (r *Reader) uses(ctx context.Context, record *node) []*layers {
	object := record.object()
	switch kind, file := object.get("kind").text(), path.Base(record.file); {
	case kind == "HelmRelease":
		return r.flux(ctx, object)
	case kind == "OCIRepository", kind == "HelmChart" && record.get("sourceRef") != nil:
		return r.fluxByReference(ctx, object)
	case kind == "HelmChart":
		return r.k3s(ctx, object)
	case file == "Chart.yaml", file == "requirements.yaml":
		return r.umbrella(record)
	case record.get("targetRevision") != nil:
		return r.argo(record)
	case record.parent.get("helm") == record && strings.HasPrefix(file, "fleet."):
		return r.fleet(record)
	case record.parent.get("chart") == record:
		record = record.parent
	}
	return []*layers{r.start(record).addRecord(record)}
}

// objects returns the Kubernetes objects of a kind in the files that mention a name.
func (r *Reader) objects(ctx context.Context, kind, name string) []*node {
	return slices.DeleteFunc(r.mentioning(ctx, kind, name), func(n *node) bool { return n.get("kind").text() != kind })
}

func (r *Reader) mentioning(ctx context.Context, word, name string) (documents []*node) {
	files, done := r.mentions[word]
	if !done {
		isManifest := func(file string) bool { return naming.RoleOf(file) == naming.Manifest && !r.tree.Frozen(file).IsSet() }
		// The scan has reported the files that cannot be read.
		files, _, _ = source.Collect(ctx, r.tree, isManifest, func(file *source.File) ([]*source.File, error) {
			if !file.HasAny(word) {
				return nil, nil
			}
			return []*source.File{file}, nil
		})
		if ctx.Err() == nil {
			r.mentions[word] = files
		}
	}
	for _, file := range files {
		if file.HasAny(name) {
			documents = append(documents, r.file(file.Path).documents...)
		}
	}
	return documents
}

func nameOf(object *node) string      { return object.get("metadata", "name").text() }
func namespaceOf(object *node) string { return object.get("metadata", "namespace").text() }

// named returns the objects with a name. A missing namespace matches any, since kustomize often supplies it.
func (r *Reader) named(ctx context.Context, kind, name, namespace string) []*node {
	return slices.DeleteFunc(r.objects(ctx, kind, name), func(object *node) bool {
		return nameOf(object) != name || namespace != "" && namespaceOf(object) != "" && namespaceOf(object) != namespace
	})
}

// nearest returns the candidates whose files share the most folders with a file.
func nearest(file string, candidates []*node) []*node {
	found, _ := source.Nearest(file, candidates, func(n *node) string { return n.file })
	return found
}
