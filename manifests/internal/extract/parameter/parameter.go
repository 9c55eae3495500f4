// Package parameter reads Helm values that are set one by one, as image.tag in the parameters of
// Argo CD and the set list of helmfile.
package parameter

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/shape"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads lists of names and values.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.IsYAML() && file.HasAny("mage.tag") }
	return extract.Extractor{Name: "parameter", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, list := range f.Nodes {
		if !list.Is("parameters", "set") {
			continue
		}
		set := map[string]*outline.Node{}
		for _, item := range list.Items() {
			set[item.Get("name").Text()] = item.Get("value")
		}
		for _, item := range list.Items() {
			block, isTag := strings.CutSuffix(item.Get("name").Text(), ".tag")
			if isTag && shape.Reference.End(block) && item.Get("value").Scalar() != nil {
				addImage(f, block, set)
			}
		}
	}
}

func addImage(f *extract.File, block string, set map[string]*outline.Node) {
	tag, repository, registry := set[block+".tag"], set[block+".repository"], set[block+".registry"]
	name := f.Value(repository)
	if host, _ := imagename.SplitHost(name.String()); host == "" && registry.Scalar() != nil {
		name = slices.Concat(f.Value(registry), values.Implied("/"), name)
	}
	version, digest := claim.SplitDigest(f.Value(tag), f.Value(set[block+".digest"]))
	c, ok := claim.Image(name, version, digest)
	if !ok {
		c = claim.Nameless(tag.Object().Name()+"."+block, version)
	}
	f.Reads(tag, repository)
	f.Add(c, tag.Offset)
}
