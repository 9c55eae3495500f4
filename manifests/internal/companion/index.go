package companion

import (
	"cmp"
	"path"
	"slices"
	"sort"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/scope"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// index finds a tree's pins by name and by place.
type index struct {
	tree    *source.Tree
	library *scope.Library
	roleOf  func(file string) claim.Mark
	byName  map[string][]*claim.Claim
	// running has the pins that deploy a version, by name and core.
	running map[release][]*claim.Claim
	// imageNames has what people call each image.
	imageNames map[string][]string
	byFile     map[string][]*claim.Claim
	// spans has, by file and in order, the bytes that spell tags and digests.
	spans map[string][]span
	// followers has the upstream that each follows, by where its version starts.
	followers map[source.Place]string
	// followedIn has those upstreams by file.
	followedIn map[string][]string
	// required has the versions of roles, providers, modules and charts that are no pins, by where each starts.
	required map[source.Place]*claim.Claim
	// neighbours has some of the images that a folder pins at one tag: enough to tell that they are many.
	neighbours map[[2]string][]string
}

// placeOf returns a pin's folder, or its file where so many images share the folder and the
// version that standing there says nothing of whose a line is.
func (x *index) placeOf(pin *claim.Claim) string {
	if folder := path.Dir(pin.File.Path); len(x.neighbours[[2]string{folder, pin.Tag}]) <= fewPeers {
		return folder
	}
	return pin.File.Path
}

type span struct {
	start, end int
	pin        *claim.Claim
}

func newIndex(tree *source.Tree, scanned scan.Result) *index {
	pins := scanned.Pins
	x := &index{tree: tree, library: scanned.Library, roleOf: scanned.RoleOf, byName: map[string][]*claim.Claim{}, byFile: map[string][]*claim.Claim{}, spans: map[string][]span{}}
	x.followers, x.followedIn = map[source.Place]string{}, map[string][]string{}
	for _, follower := range scanned.Followers {
		x.followers[afterV(follower.Version().File, follower.Version().Offset)] = follower.Of
		x.followedIn[follower.Version().File.Path] = append(x.followedIn[follower.Version().File.Path], follower.Of)
	}
	x.required = requirementsOf(scanned.Aside)
	x.neighbours, x.running = map[[2]string][]string{}, map[release][]*claim.Claim{}
	names := map[string]string{}
	for i := range pins {
		pin := &pins[i]
		name, known := names[pin.Upstream]
		if !known {
			name = naming.Owner(imagename.Short(pin.Upstream))
			names[pin.Upstream] = name
		}
		x.byFile[pin.File.Path] = append(x.byFile[pin.File.Path], pin)
		if key := [2]string{path.Dir(pin.File.Path), pin.Tag}; len(x.neighbours[key]) <= fewPeers {
			x.neighbours[key] = appendNew(x.neighbours[key], pin.Upstream)
		}
		if pin.Unresolved.IsSet() && pin.Kind == manifests.Image {
			continue // left out, so that the rules may edit its version as a companion
		}
		x.byName[name] = append(x.byName[name], pin)
		if key := (release{name, version.FirstNumber(pin.Tag)}); runs(pin, key.core) {
			x.running[key] = append(x.running[key], pin)
		}
		for _, part := range slices.Concat(pin.TagText, pin.DigestText) {
			if part.File != nil {
				x.spans[part.File.Path] = append(x.spans[part.File.Path], span{part.Offset, part.Offset + len(part.Text), pin})
			}
		}
	}
	x.imageNames = map[string][]string{}
	for image := range names {
		x.imageNames[image] = naming.ImageNames(image, func(name string) bool { return len(x.byName[name]) > 0 })
	}
	for _, spans := range x.spans {
		slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	}
	return x
}

func requirementsOf(aside []*claim.Claim) map[source.Place]*claim.Claim {
	kinds := []reason.Reason{reason.LocalChart, reason.UnnamedChart, reason.Galaxy, reason.Provider, reason.PrivateModule}
	required := map[source.Place]*claim.Claim{}
	for _, c := range aside {
		if written := c.Version(); written.File != nil && slices.ContainsFunc(kinds, c.Skip.Is) {
			required[afterV(written.File, written.Offset)] = c
		}
	}
	return required
}

// searchedFile is one file during a search. What the rules ask of it is worked out once.
type searchedFile struct {
	*index
	file         *source.File
	frozen       reason.Reason
	parsed       *outline.Outline
	workloads    map[*outline.Node]*workload
	uses         map[string][]tagUse
	groups       labelGroups
	archiveNames []string
}

func (x *index) open(file *source.File) *searchedFile {
	return &searchedFile{index: x, file: file, frozen: x.tree.Frozen(file.Path)}
}

// pinsAt returns the pins whose tag or digest is written at offset.
func (f *searchedFile) pinsAt(offset int) (pins []*claim.Claim) {
	spans := f.spans[f.file.Path]
	for i := sort.Search(len(spans), func(i int) bool { return spans[i].start > offset }) - 1; i >= 0 && offset < spans[i].end; i-- {
		pins = append(pins, spans[i].pin)
	}
	return pins
}

// followerAt returns the upstream that the version at offset follows, or "".
func (f *searchedFile) followerAt(offset int) string { return f.followers[afterV(f.file, offset)] }

func afterV(file *source.File, offset int) source.Place {
	if file.Text[offset] == 'v' {
		offset++
	}
	return file.At(offset)
}

// pinsEnding returns the pins whose tag or digest ends a node's value.
func (f *searchedFile) pinsEnding(node *outline.Node) []*claim.Claim {
	if node == nil {
		return nil
	}
	return f.pinsAt(node.Offset + len(node.Value) - 1)
}

func (f *searchedFile) nodeAt(offset int) *outline.Node { return f.outline().At(offset) }

func (f *searchedFile) outline() *outline.Outline {
	if f.parsed == nil {
		f.parsed = &outline.Outline{}
		if f.file.HoldsManifests() {
			*f.parsed = f.library.Outline(f.file)
		}
	}
	return f.parsed
}
