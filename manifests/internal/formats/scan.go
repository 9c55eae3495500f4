package formats

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// clues are the words, one of which every manifest with a pin holds. "mage"
// and "hart" serve both letter cases.
var clues = []string{"mage", "MAGE", "hart", "epository", "resources:", "bases:", "components:", "dependencies:"}

// Result is what a tree pins.
type Result struct {
	Pins     []Pin
	Entries  []zeitgeist.Entry
	Failures []source.Failure
}

type scan struct {
	tree *source.Tree
	// shared has the definitions of variables that their users' files lack.
	shared map[string][]expand.Definition
	charts sync.Map // folder → func() *chart

	mu    sync.Mutex
	files map[string]findings
}

// Find returns the pins of a tree, by file. It calls early, concurrently, with
// pins as it meets them, before other files have had their say.
func Find(ctx context.Context, tree *source.Tree, early func(*Pin)) (Result, error) {
	s := &scan{tree: tree, files: map[string]findings{}}
	read := func(file *source.File) error { return s.read(file, early) }
	failures, err := tree.Each(ctx, source.IsLive, read)
	if err != nil {
		return Result{}, err
	}
	if err := s.shareDefinitions(ctx); err != nil {
		return Result{}, err
	}
	more, err := tree.Each(ctx, s.gainsDefinitions, read)
	if err != nil {
		return Result{}, err
	}

	var all findings
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		found := s.files[path]
		all.pins = append(all.pins, found.pins...)
		all.entries = append(all.entries, found.entries...)
		all.kustomizations = append(all.kustomizations, found.kustomizations...)
		all.repositories = append(all.repositories, found.repositories...)
		all.releases = append(all.releases, found.releases...)
		more = append(more, found.failures...)
	}
	linkHelmReleases(&all)
	dropTemplateEchoes(&all)
	fillRegistries(all.pins)
	applyOverrides(&all)
	dropFollowers(&all)
	skipChartCopies(tree, all.pins)
	return Result{Pins: all.pins, Entries: all.entries, Failures: append(failures, more...)}, nil
}

func (s *scan) read(file *source.File, early func(*Pin)) error {
	hasManifests := file.HoldsManifests() &&
		(slices.ContainsFunc(clues, func(clue string) bool { return strings.Contains(file.Text, clue) }) || mayEmbed(file.Text))
	constants := constantLines(file)
	if !hasManifests && len(constants) == 0 && file.Role != source.Dockerfile && !mayBeAnnotated(file) {
		return nil
	}
	p := &page{scan: s, file: file, constants: constants, context: []string{file.Path}, claimed: map[*outline.Node]bool{}, versions: map[int]string{}}
	if hasManifests {
		parsed, err := outline.Parse(file)
		if err != nil && file.Role == source.Manifest {
			return err
		}
		if err == nil {
			p.outline = *parsed
		}
	}
	for _, find := range finders {
		find(p)
	}
	for i := range p.pins {
		p.pins[i].Context = p.context
		early(&p.pins[i])
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files[file.Path] = p.findings
	return nil
}

// fillRegistries resolves REGISTRY/name by the one image of the tree that has
// that name.
func fillRegistries(pins []Pin) {
	homes := map[string][]string{} // full names by their last part
	for _, pin := range pins {
		if last := lastPart(pin.Image); pin.Kind == Image && pin.Unresolved == "" && !slices.Contains(homes[last], pin.Image) {
			homes[last] = append(homes[last], pin.Image)
		}
	}
	for i := range pins {
		pin := &pins[i]
		if pin.Repository == "" || !isUsableTag(pin.Tag) {
			continue
		}
		matching := slices.DeleteFunc(slices.Clone(homes[lastPart(pin.Repository)]), func(home string) bool {
			return !strings.HasSuffix(home, "/"+pin.Repository)
		})
		if len(matching) == 1 {
			pin.Image, pin.Unresolved, pin.NameText = matching[0], "", nil
		}
	}
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }
