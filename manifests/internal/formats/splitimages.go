package formats

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// findSplitImages reads an image whose name and tag have a key each, as in Helm
// values wherever they stand, and in custom resources.
func findSplitImages(f *fileScan) {
	for _, node := range f.nodes {
		if split, ok := splitAt(node); ok && !f.claimed[node] && !f.claimed[split.tag] && !IsProse(node) {
			f.addSplit(split)
		}
	}
	for _, node := range f.nodes {
		if namesImage(node.Key) && !IsProse(node) {
			f.addNameless(node)
		}
	}
}

func (f *fileScan) addSplit(split splitImage) {
	name, ownTag, _ := splitReference(f.value(split.name))
	if len(ownTag) > 0 && (split.tag.Scalar() == nil || !split.inBlock || split.tag.Is("version")) {
		return // a whole reference
	}
	if plainVersion.MatchString(name.String()) || strings.HasPrefix(name.String(), "github.com/") {
		return // X_IMAGE may be a tag, and a repository that of the source
	}
	name = f.qualified(name, split)
	if byArchitecture := split.tag.Items(); len(byArchitecture) > 0 && imagename.Architecture(byArchitecture[0].Key) != "" {
		for _, split.tag = range byArchitecture {
			f.addSplit(split)
		}
		return
	}
	tags, fallsBack := f.values(split.tag), split.tag.Scalar() == nil
	if fallsBack {
		tags = []values.Text{f.appVersion(split.name.Parent, name.String())}
	}
	for _, value := range tags {
		tag, digest := splitDigest(value, f.value(split.digest))
		pin, ok := imagePin(name, tag, digest)
		if !ok {
			return
		}
		offset := split.name.Offset
		switch {
		case !fallsBack:
			offset = split.tag.Offset
		case pin.Tag == "" && pin.Digest == "" && f.isChartValues():
			pin.unresolved(reason.NoAppVersion)
		case pin.Tag == "" && pin.Digest == "" && !namesImage(split.name.Key):
			pin.unresolved(reason.TagFromChart)
		}
		// Two variables whose names start alike may still be of different things.
		pin.IsGuess = split.stem != "" && f.inProgram
		pin.slot = slotOf(split.name.Parent)
		f.claim(split.name, split.tag)
		f.add(pin, offset)
	}
}

// qualified puts the namespace and the registry before a name.
func (f *fileScan) qualified(name values.Text, split splitImage) values.Text {
	block := split.name.Parent
	root := cmp.Or(block.Under(valuesKeys...), block.Document())
	global := root.Get("global")
	var prefixes []*outline.Node
	if split.name.Is("name", "image") {
		if repository := block.First("repository", "repo"); split.isNamespace(repository) {
			prefixes = append(prefixes, repository)
		} else if split.name.Is("name") {
			prefixes = append(prefixes, firstSet(block.Get("namespace"), root.Get("imageNamespace")))
		}
	}
	if f.inProgram && len(prefixes) == 0 && !strings.Contains(name.String(), "/") {
		prefixes = append(prefixes, block.First("namespace", "org", "project"))
	}
	// The global imageRegistry overrides an image's own; the others are defaults.
	prefixes = append(prefixes, firstSet(
		global.Get("imageRegistry"), block.Get(split.stem+"registry"), block.Get(split.stem+"imageRegistry"), block.Get("hub"),
		global.Get("image", "registry"), global.Get("registry"), global.Get("hub"), root.Get("imageRegistry")))
	for _, prefix := range prefixes {
		if host, _ := imageref.SplitHost(name.String()); host == "" && prefix.Scalar() != nil {
			text := f.value(prefix)
			if prefix.Parent != block {
				text = text.From(prefix.Key)
			}
			name = slices.Concat(text.Slice(0, len(strings.TrimSuffix(text.String(), "/"))), values.Implied("/"), name)
		}
	}
	return name
}

func firstSet(nodes ...*outline.Node) *outline.Node {
	for _, node := range nodes {
		if node.Scalar() != nil {
			return node
		}
	}
	return nil
}

// addNameless lists an image block that leaves the name to its chart.
func (f *fileScan) addNameless(block *outline.Node) {
	tag := block.Get("tag")
	isChartsOwn := block.Parent.Parent == nil && tag != nil && f.isChartValues()
	if f.claimed[tag] || block.IsAlias() || tag.Scalar() == nil && !isChartsOwn {
		return
	}
	owner := cmp.Or(block.Object().Name(), path.Base(path.Dir(f.file.Path)))
	if above := block.Up(); above != nil && !above.Is(valuesKeys...) {
		owner = above.Key
	}
	version, _ := splitDigest(f.value(tag), nil)
	pin := namelessPin(owner+"."+block.Key, version)
	pin.slot, pin.inherits = slotOf(block), !f.isChartValues()
	f.add(pin, tag.Offset)
}

func namelessPin(key string, tag values.Text) Pin {
	pin := Pin{Kind: manifests.Image, Upstream: "{" + key + "}"}
	pin.unresolved(reason.NameFromChart)
	pin.setTag(tag)
	return pin
}
