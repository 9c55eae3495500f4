package formats

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/outline"
)

// findParameters reads Helm values that are set one by one, as image.tag in the
// parameters of Argo CD and the set list of helmfile.
func findParameters(f *fileScan) {
	for _, list := range f.outline.Nodes {
		if !list.Is("parameters", "set") {
			continue
		}
		values := map[string]*outline.Node{}
		for _, item := range list.Items() {
			values[item.Get("name").Text()] = item.Get("value")
		}
		for _, item := range list.Items() {
			if block, isTag := strings.CutSuffix(item.Get("name").Text(), ".tag"); isTag && namesImage(block) && item.Get("value").Scalar() != nil {
				f.addParameters(block, values)
			}
		}
	}
}

func (f *fileScan) addParameters(block string, values map[string]*outline.Node) {
	tag, repository, registry := values[block+".tag"], values[block+".repository"], values[block+".registry"]
	name := f.value(repository)
	if host, _ := imageref.SplitHost(name.String()); host == "" && registry.Scalar() != nil {
		name = slices.Concat(f.value(registry), expand.Implied("/"), name)
	}
	version, digest := splitDigest(f.value(tag), f.value(values[block+".digest"]))
	pin, ok := imagePin(name, version, digest)
	if !ok {
		pin = namelessPin(tag.Object().Name()+"."+block, version)
	}
	f.claim(tag, repository)
	f.add(pin, tag.Offset)
}
