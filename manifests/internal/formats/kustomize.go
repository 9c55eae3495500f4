package formats

import (
	"path"
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
)

type kustomization struct {
	folder string
	// includes has the files and folders that it builds on.
	includes  []string
	overrides map[string]override // by the full name that they replace
}

type override struct {
	newName  string // empty if the name stays
	hasTag   bool
	position string
}

// findKustomize reads image overrides, also those of Flux and Argo CD, and
// resources that come from a release or a git tag.
func findKustomize(f *fileScan) {
	if f.inProgram {
		return
	}
	own := kustomization{folder: path.Dir(f.file.Path), overrides: map[string]override{}}
	isKustomization := naming.IsKustomization(f.file.Path)
	for _, node := range f.nodes {
		switch list := node.Parent; {
		case node.Key != "":
		case list.Is("images") && node.Get("name") != nil && (isKustomization || node.First("newTag", "newName") != nil):
			f.addOverride(node, own.overrides)
		case isKustomization && list.Is("resources", "bases", "components", "crds", "patchesStrategicMerge"):
			if !f.addRelease(node) {
				own.includes = append(own.includes, path.Join(own.folder, node.Text()))
			}
		case isKustomization && list.Is("patches") && node.Get("path") != nil:
			own.includes = append(own.includes, path.Join(own.folder, node.Get("path").Text()))
		}
	}
	if isKustomization {
		f.kustomizations = append(f.kustomizations, own)
	}
}

func (f *fileScan) addOverride(entry *outline.Node, overrides map[string]override) {
	name, tag, digest := firstSet(entry.Get("newName"), entry.Get("name")), entry.Get("newTag"), entry.Get("digest")
	if name == nil {
		return
	}
	f.claim(entry.Get("name"), name, tag)
	nameText, tagText, digestText := splitReference(f.value(name))
	if tag.Scalar() != nil || name.Is("name") {
		tagText, digestText = splitDigest(f.value(tag), nil)
	}
	if digest.Scalar() != nil {
		digestText = f.value(digest)
	}
	pin, ok := imagePin(nameText, tagText, digestText)
	if !ok {
		return
	}
	at := firstSet(tag, digest, name)
	change := override{hasTag: len(tagText)+len(digestText) > 0, position: f.file.Position(at.Offset)}
	if name.Is("newName") {
		change.newName = pin.Upstream
	} else {
		pin.NameText = nil // it must go on matching the resources
	}
	replaced, _, _ := splitReference(f.value(entry.Get("name")))
	if full, ok := imageref.Full(replaced.String()); ok {
		overrides[full] = change
	}
	if change.hasTag {
		pin.IsContainer = true
		f.add(pin, at.Offset)
	}
}

func (f *fileScan) addRelease(item *outline.Node) bool {
	pin, ok := releaseIn(f.value(item))
	if ok {
		pin.IsGuess = pin.IsGuess && !strings.HasPrefix(pin.Upstream, "github.com/")
		f.claim(item)
		f.addUse(f.value(item), pin, item.Offset)
		f.add(pin, item.Offset)
	}
	return ok
}
