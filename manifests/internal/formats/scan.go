package formats

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// Options adjust a scan.
type Options struct {
	Patterns []manifests.Pattern
	// Early is called, concurrently, with pins as they are met, though other files may yet change them.
	Early func(*Pin)
}

// Result is what a tree pins.
type Result struct {
	Pins      []Pin
	Followers []Follower
	// Untracked are versions whose upstream nothing names.
	Untracked []Pin
	Entries   []zeitgeist.Entry
	Uses      []Use
	Copies    []Copy
	// Generated has the header of each generated file, by its path.
	Generated map[string]string
	// Matched has the indexes of the patterns that matched.
	Matched []int
	// Failures are files that could not be read, and Unparsed those that were read only line by line.
	Failures, Unparsed []source.Failure
	// Context has, by file, the files that its pins are read from.
	Context map[string][]string
}

type scan struct {
	tree     *source.Tree
	library  *scope.Library
	patterns []manifests.Pattern
	charts   sync.Map // folder → func() *chart
}

// Find returns the pins of a tree, by file.
func Find(ctx context.Context, tree *source.Tree, options Options) (Result, error) {
	all, result, err := readAll(ctx, tree, options)
	if err != nil {
		return Result{}, err
	}
	linkOverlays(all.pins, all.bases)
	linkHelmReleases(all.pins, all.repositories)
	all.pins = withoutTemplateDuplicates(all.pins)
	fillRegistries(all.pins)
	applyOverrides(all.pins, all.kustomizations)
	skipChartCopies(tree, all.pins)
	result.Pins, result.Followers, result.Untracked = settleDerived(all.pins, all.built, ownRepository(tree))
	return result, nil
}

// Read returns the pins as each file alone has them, which a part of a tree is enough for.
func Read(ctx context.Context, tree *source.Tree, options Options) ([]Pin, error) {
	all, _, err := readAll(ctx, tree, options)
	return all.pins, err
}

func readAll(ctx context.Context, tree *source.Tree, options Options) (all findings, result Result, err error) {
	s := &scan{tree: tree, library: scope.NewLibrary(ctx, tree), patterns: options.Patterns}
	var files []findings
	files, result.Failures, err = source.Collect(ctx, tree, s.reads, func(file *source.File) ([]findings, error) { return s.read(file, options.Early) })
	result.Context, result.Generated = map[string][]string{}, map[string]string{}
	for _, found := range files {
		all.pins, all.bases, all.built = append(all.pins, found.pins...), append(all.bases, found.bases...), append(all.built, found.built...)
		all.kustomizations, all.repositories = append(all.kustomizations, found.kustomizations...), append(all.repositories, found.repositories...)
		result.Entries, result.Matched = append(result.Entries, found.entries...), append(result.Matched, found.matched...)
		result.Uses, result.Copies = append(result.Uses, found.uses...), append(result.Copies, found.copies...)
		result.Failures, result.Unparsed = append(result.Failures, found.failures...), append(result.Unparsed, found.unparsed...)
		if found.generatedHeader != "" {
			result.Generated[found.context[0]] = found.generatedHeader
		}
		homes := map[string]bool{}
		for _, pin := range found.pins {
			if !homes[pin.File.Path] {
				homes[pin.File.Path], result.Context[pin.File.Path] = true, append(result.Context[pin.File.Path], found.context...)
			}
		}
	}
	return all, result, err
}

func (s *scan) reads(file string) bool {
	return naming.IsLive(file) && !strings.HasSuffix(file, "_test.go") || s.hasPattern(file)
}

func (s *scan) read(file *source.File, early func(*Pin)) ([]findings, error) {
	f := &fileScan{findings: findings{context: []string{file.Path}}, scan: s, file: file}
	if IsGenerated(file) {
		f.generatedHeader = headerText(file)
	}
	switch language := naming.LanguageOf(file.Path, file.Text); {
	case naming.IsLive(file.Path) && mayPin(file, language):
		if language == naming.HCL {
			f.document = s.library.Document(file.Path) // the rest of its module needs it too
		}
		if f.document == nil {
			f.document = scope.Read(file)
		}
	case file.HasAny(annotationWords...) || s.hasPattern(file.Path):
		f.document = &scope.Document{File: file}
		if file.HoldsManifests() {
			f.document.Manifest, _ = outline.Parse(file) // the outline only decides about quotes
		}
	case f.generatedHeader != "":
		return []findings{f.findings}, nil
	default:
		return nil, nil
	}
	switch err := f.document.Err; {
	case err != nil && f.document.Language == naming.YAML:
		return nil, err
	case err != nil && naming.IsMaintained(file.Path) && !naming.IsOnTheSide(file.Path):
		f.unparsed = []source.Failure{{Path: file.Path, Err: err}}
	}
	f.file, f.claimed, f.versions = f.document.File, map[*outline.Node]bool{}, map[int]string{}
	f.inContext, f.evaluated = map[string]bool{}, map[*outline.Node][]values.Text{}
	f.builds = sync.OnceValue(func() bool { return file.HasAny(" build ", " push ", "buildx") })
	f.resolver = scope.Resolver{Library: s.library, Document: f.document, Uses: f.dependOn}
	if strings.Contains(file.Path, "templates/") {
		_, f.resolver.IsSealed = ChartFolder(s.tree, file.Path)
	}
	f.find()
	for i := 0; early != nil && i < len(f.pins); i++ {
		if !f.pins[i].isDerived && f.pins[i].sourceRef == nil {
			early(&f.pins[i])
		}
	}
	return []findings{f.findings}, nil
}

var goModule = regexp.MustCompile(`(?m)^module\s+(\S+?)(?:/v\d+)?\s`)

// ownRepository returns the project's own home, if it is written in Go.
func ownRepository(tree *source.Tree) string {
	if file, _ := tree.Read("go.mod"); file != nil {
		if match := goModule.FindStringSubmatch(file.Text); match != nil {
			return match[1]
		}
	}
	return ""
}

// fillRegistries resolves REGISTRY/name by the one image of the tree that has
// that name.
func fillRegistries(pins []Pin) {
	byLastPart := map[string][]string{} // full names
	for _, pin := range pins {
		if last := imageref.LastPart(pin.Upstream); pin.Kind == manifests.Image && !pin.Unresolved.IsSet() && !pin.IsGuess && !slices.Contains(byLastPart[last], pin.Upstream) {
			byLastPart[last] = append(byLastPart[last], pin.Upstream)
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
			pin.Upstream, pin.Unresolved, pin.NameText = matching[0], reason.Reason{}, nil
		}
	}
}
