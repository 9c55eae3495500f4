// Package kustomize reads image overrides, also those of Flux and Argo CD, and resources that come
// from a release or a git tag.
package kustomize

import (
	"path"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads kustomizations, and objects that have their list of images.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		return file.IsYAML() && file.HasAny("images", "resources:", "bases:", "components:", "patches")
	}
	return extract.Extractor{Name: "kustomize", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	if f.InProgram {
		return
	}
	own := claim.Kustomization{Folder: path.Dir(f.Source.Path), Overrides: map[string]claim.Override{}, Targets: map[string]string{}}
	isKustomization := naming.IsKustomization(f.Source.Path)
	for _, node := range f.Nodes {
		switch list := node.Parent; {
		case node.Key != "":
		case list.Is("images"):
			if node.Get("name") != nil && (isKustomization || node.First("newTag", "newName") != nil) {
				addOverride(f, node, own.Overrides)
			}
		case !isKustomization:
		case list.Is("resources", "bases", "components", "crds"):
			if !addRelease(f, node) {
				own.Includes = append(own.Includes, path.Join(own.Folder, node.Text()))
			}
		case list.Is("patches", "patchesJson6902", "patchesStrategicMerge") && extract.FirstSet(node.Get("path"), node) != nil:
			patch := path.Join(own.Folder, extract.FirstSet(node.Get("path"), node).Text())
			own.Includes, own.Targets[patch] = append(own.Includes, patch), extract.TargetOf(node)
		}
	}
	if isKustomization {
		f.Found().Kustomizations = append(f.Found().Kustomizations, own)
	}
}

func addOverride(f *extract.File, entry *outline.Node, overrides map[string]claim.Override) {
	name, tag, digest := extract.FirstSet(entry.Get("newName"), entry.Get("name")), entry.Get("newTag"), entry.Get("digest")
	if name == nil {
		return
	}
	f.Reads(entry.Get("name"), name, tag)
	nameText, tagText, digestText := claim.SplitReference(f.Value(name))
	if tag.Scalar() != nil || name.Is("name") {
		tagText, digestText = claim.SplitDigest(f.Value(tag), nil)
	}
	if digest.Scalar() != nil {
		digestText = f.Value(digest)
	}
	c, ok := claim.Image(nameText, tagText, digestText)
	if !ok {
		return
	}
	at := extract.FirstSet(tag, digest, name)
	override := claim.Override{HasTag: len(tagText)+len(digestText) > 0, Position: f.Source.Position(at.Offset)}
	if name.Is("newName") {
		override.NewName = c.Upstream
	} else {
		c.NameText = nil // it must go on matching the resources
	}
	replaced, _, _ := claim.SplitReference(f.Value(entry.Get("name")))
	if full, ok := imagename.Full(replaced.String()); ok {
		overrides[full] = override
	}
	if override.HasTag {
		c.IsContainer = true
		f.Add(c, at.Offset)
	}
}

func addRelease(f *extract.File, item *outline.Node) bool {
	c, ok := claim.ReleaseIn(f.Value(item))
	if ok {
		c.IsGuess = c.IsGuess && !strings.HasPrefix(c.Upstream, "github.com/")
		f.Reads(item)
		f.Add(c, item.Offset)
	}
	return ok
}
