package companion

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// index finds a tree's pins by name and by place.
type index struct {
	tree   *source.Tree
	byName map[string][]*formats.Pin
	// imageNames has what people call each image.
	imageNames map[string][]string
	byFile     map[string][]*formats.Pin
	// spans has, by file and in order, the bytes that spell tags and digests.
	spans map[string][]span
}

type span struct {
	start, end int
	pin        *formats.Pin
}

func newIndex(tree *source.Tree, pins []formats.Pin) *index {
	x := &index{tree: tree, byName: map[string][]*formats.Pin{}, byFile: map[string][]*formats.Pin{}, spans: map[string][]span{}}
	names := map[string]string{}
	for i := range pins {
		pin := &pins[i]
		name, known := names[pin.Image]
		if !known {
			name = nameIn(imageref.Short(pin.Image))
			names[pin.Image] = name
		}
		x.byFile[pin.File.Path] = append(x.byFile[pin.File.Path], pin)
		if pin.Unresolved != "" && pin.Kind == formats.Image {
			continue // the rules may yet tell whose version it is
		}
		x.byName[name] = append(x.byName[name], pin)
		for _, part := range slices.Concat(pin.TagText, pin.DigestText) {
			if part.File != nil {
				x.spans[part.File.Path] = append(x.spans[part.File.Path], span{part.Offset, part.Offset + len(part.Text), pin})
			}
		}
	}
	x.imageNames = map[string][]string{}
	for image := range names {
		x.imageNames[image] = namesOf(image, func(name string) bool { return len(x.byName[name]) > 0 })
	}
	for _, spans := range x.spans {
		slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	}
	return x
}

// owners returns the pins whose tag or digest is written at offset.
func (x *index) owners(file string, offset int) []*formats.Pin {
	spans := x.spans[file]
	var owners []*formats.Pin
	for i := sort.Search(len(spans), func(i int) bool { return spans[i].start > offset }) - 1; i >= 0 && offset < spans[i].end; i-- {
		owners = append(owners, spans[i].pin)
	}
	return owners
}

// view is one file, with its outline read when a rule first asks for it.
type view struct {
	*index
	file      *source.File
	parsed    *outline.Outline
	workloads map[*outline.Node]*workload
	checksums []source.Line
	uses      map[string][]tagUse
	frozen    string
	matches   map[source.Place]*match
}

func (x *index) view(file *source.File) *view {
	return &view{index: x, file: file, frozen: x.tree.Frozen(file.Path)}
}

func (v *view) nodeAt(offset int) *outline.Node { return v.outline().At(offset) }

func (v *view) outline() *outline.Outline {
	if v.parsed == nil {
		v.parsed = &outline.Outline{}
		if v.file.HoldsManifests() {
			// The scan has reported a file that is past a limit.
			if parsed, err := outline.Parse(v.file); err == nil {
				v.parsed = parsed
			}
		}
	}
	return v.parsed
}
