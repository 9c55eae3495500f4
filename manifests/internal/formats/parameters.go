package formats

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

// findParameters reads Helm values that are set one by one, as image.tag in the
// parameters of Argo CD and the set list of helmfile.
func findParameters(f *fileScan) {
	for _, list := range f.nodes {
		if !list.Is("parameters", "set") {
			continue
		}
		set := map[string]*outline.Node{}
		for _, item := range list.Items() {
			set[item.Get("name").Text()] = item.Get("value")
		}
		for _, item := range list.Items() {
			if block, isTag := strings.CutSuffix(item.Get("name").Text(), ".tag"); isTag && namesImage(block) && item.Get("value").Scalar() != nil {
				f.addParameters(block, set)
			}
		}
	}
}

func (f *fileScan) addParameters(block string, set map[string]*outline.Node) {
	tag, repository, registry := set[block+".tag"], set[block+".repository"], set[block+".registry"]
	name := f.value(repository)
	if host, _ := imageref.SplitHost(name.String()); host == "" && registry.Scalar() != nil {
		name = slices.Concat(f.value(registry), values.Implied("/"), name)
	}
	version, digest := splitDigest(f.value(tag), f.value(set[block+".digest"]))
	pin, ok := imagePin(name, version, digest)
	if !ok {
		pin = namelessPin(tag.Object().Name()+"."+block, version)
	}
	f.claim(tag, repository)
	f.add(pin, tag.Offset)
}
