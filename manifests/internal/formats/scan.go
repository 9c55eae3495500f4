package formats

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// keywords spare most files the outline reader: a manifest with a pin has one of them,
// or a whole reference. Image and chart lack their first letter, to match in both cases.
var keywords = []string{"mage", "MAGE", "hart", "epository", "resources:", "bases:", "components:", "dependencies:"}

// Result is what a tree pins.
type Result struct {
	Pins     []Pin
	Entries  []zeitgeist.Entry
	Failures []source.Failure
	// Context has, by file, the files that its pins are read from.
	Context map[string][]string
}

type scan struct {
	tree  *source.Tree
	early func(*Pin)
	// shared has the definitions of variables that are used in one file and defined in another.
	shared map[string][]expand.Definition
	charts sync.Map // folder → func() *chart

	files    map[string]findings
	failures []source.Failure
}

// Find returns the pins of a tree, by file. It calls early, concurrently, with
// pins as it meets them, though other files may yet change them.
func Find(ctx context.Context, tree *source.Tree, early func(*Pin)) (Result, error) {
	s := &scan{tree: tree, early: early, files: map[string]findings{}}
	if err := s.readAll(ctx, naming.IsLive); err != nil {
		return Result{}, err
	}
	if err := s.shareDefinitions(ctx); err != nil {
		return Result{}, err
	}
	if err := s.readAll(ctx, s.gainsDefinitions); err != nil {
		return Result{}, err
	}

	all := Result{Failures: s.failures, Context: map[string][]string{}}
	var kustomizations []kustomization
	var repositories []helmRepository
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		found := s.files[path]
		all.Pins = append(all.Pins, found.pins...)
		all.Entries = append(all.Entries, found.entries...)
		all.Failures = append(all.Failures, found.failures...)
		all.Context[path] = found.context
		kustomizations = append(kustomizations, found.kustomizations...)
		repositories = append(repositories, found.repositories...)
	}
	linkHelmReleases(all.Pins, repositories)
	all.Pins = withoutTemplateDuplicates(all.Pins)
	fillRegistries(all.Pins)
	applyOverrides(all.Pins, kustomizations)
	all.Pins = withoutRepeatedConstants(all.Pins)
	skipChartCopies(tree, all.Pins)
	return all, nil
}

func (s *scan) readAll(ctx context.Context, want func(path string) bool) error {
	files, failures, err := source.Collect(ctx, s.tree, want, s.read)
	for _, found := range files {
		s.files[found.context[0]] = found
	}
	s.failures = append(s.failures, failures...)
	return err
}

func (s *scan) read(file *source.File) ([]findings, error) {
	hasManifests := file.HoldsManifests() && (file.HasAny(keywords...) || mayEmbed(file.Text))
	constants := constantLines(file)
	if !hasManifests && len(constants) == 0 && file.Role != naming.Dockerfile && !file.HasAny(annotationWords...) {
		return nil, nil
	}
	f := &fileScan{findings: findings{context: []string{file.Path}}, scan: s, file: file, constants: constants, claimed: map[*outline.Node]bool{}, versions: map[int]string{}}
	if hasManifests {
		var err error
		if f.outline, err = outline.Parse(file); err != nil && file.Role == naming.Manifest {
			return nil, err
		}
	}
	for _, find := range finders {
		find(f)
	}
	for i := range f.pins {
		s.early(&f.pins[i])
	}
	return []findings{f.findings}, nil
}

// fillRegistries resolves REGISTRY/name by the one image of the tree that has
// that name.
func fillRegistries(pins []Pin) {
	byLastPart := map[string][]string{} // full names
	for _, pin := range pins {
		if last := imageref.LastPart(pin.Image); pin.Kind == Image && !pin.Unresolved.IsSet() && !slices.Contains(byLastPart[last], pin.Image) {
			byLastPart[last] = append(byLastPart[last], pin.Image)
		}
	}
	for i := range pins {
		pin := &pins[i]
		if pin.Repository == "" || !isUsableTag(pin.Tag) {
			continue
		}
		matching := slices.DeleteFunc(slices.Clone(byLastPart[imageref.LastPart(pin.Repository)]), func(image string) bool {
			return !strings.HasSuffix(image, "/"+pin.Repository)
		})
		if len(matching) == 1 {
			pin.Image, pin.Unresolved, pin.NameText = matching[0], reason.Reason{}, nil
		}
	}
}
