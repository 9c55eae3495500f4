// Package splitimage reads an image whose name and tag have a key each, as in Helm values wherever
// they stand, and in custom resources.
package splitimage

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/shape"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads records of the shape of an image.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.IsYAML() && file.HasAny("mage", "MAGE", "epository") }
	return extract.Extractor{Name: "splitimage", Basis: claim.ByNeighbours, Wants: wants, InNodes: find}
}

// reader remembers the keys that an image has taken, since a record may have several that could be its name.
type reader struct {
	*extract.File
	taken map[*outline.Node]bool
}

func find(f *extract.File) {
	r := reader{f, map[*outline.Node]bool{}}
	for _, node := range f.Nodes {
		if split, ok := splitAt(node); ok && !r.taken[node] && !r.taken[split.tag] && !extract.IsProse(node) {
			r.addSplit(split)
		}
	}
	for _, node := range f.Nodes {
		if shape.Reference.End(node.Key) && !extract.IsProse(node) {
			r.addNameless(node)
		}
	}
}

func (r reader) addSplit(split keys) {
	name, ownTag, ownDigest := claim.SplitReference(r.Value(split.name))
	hasTagKey := split.tag.Scalar() != nil && split.inBlock && !split.tag.Is("version")
	if len(ownTag) > 0 && !hasTagKey {
		r.addWhole(split, name, ownTag, ownDigest)
		return
	}
	if claim.IsPlainVersion(name.String()) || strings.HasPrefix(name.String(), "github.com/") {
		return // X_IMAGE may be a tag, and a repository that of the source
	}
	name = r.qualified(name, split)
	if byArchitecture := split.tag.Items(); len(byArchitecture) > 0 && imagename.Architecture(byArchitecture[0].Key) != "" {
		for _, split.tag = range byArchitecture {
			r.addSplit(split)
		}
		return
	}
	tags, at := r.Values(split.tag), split.tag
	if split.tag.Scalar() == nil {
		tags, at = []values.Text{r.AppVersion(split.name.Parent, name.String())}, split.name
	}
	for _, value := range tags {
		tag, digest := claim.SplitDigest(value, r.Value(split.digest))
		c, ok := claim.Image(name, tag, digest)
		if !ok {
			return
		}
		switch hasNoTag := at == split.name && c.Tag == "" && c.Digest == ""; {
		case hasNoTag && r.IsChartValues():
			c.Unresolve(reason.NoAppVersion)
		case hasNoTag && !shape.Reference.End(split.name.Key):
			c.Unresolve(reason.TagFromChart)
		}
		// Two variables whose names start alike may still be of different things.
		c.IsGuess = split.stem != "" && r.InProgram
		c.Slot = extract.SlotOf(split.name.Parent)
		r.take(split.name, split.tag)
		r.Add(c, at.Offset, split.name, split.tag)
	}
}

// addWhole reads name:tag where a key beside it has the front of the name.
func (r reader) addWhole(split keys, name, tag, digest values.Text) {
	if !hasFrontBeside(split.name) {
		return
	}
	whole := r.qualified(name, split)
	if c, ok := claim.Image(whole, tag, digest); ok && len(whole) > len(name) {
		c.Joined = true
		r.take(split.name)
		r.Add(c, split.name.Offset, split.name)
	}
}

func (r reader) take(nodes ...*outline.Node) {
	r.Reads(nodes...)
	for _, node := range nodes {
		r.taken[node], r.taken[node.Scalar()] = true, true
	}
	delete(r.taken, nil)
}

// qualified puts the namespace and the registry before a name.
func (r reader) qualified(name values.Text, split keys) values.Text {
	block := split.name.Parent
	root := cmp.Or(block.Under(shape.HelmValues...), block.Document())
	global := root.Get("global")
	var prefixes []*outline.Node
	if split.name.Is("name", "image") {
		if repository := block.First("repository", "repo"); split.isNamespace(repository) {
			prefixes = append(prefixes, repository)
		} else if split.name.Is("name") {
			prefixes = append(prefixes, extract.FirstSet(block.Get("namespace"), root.Get("imageNamespace")))
		}
	}
	if r.InProgram && len(prefixes) == 0 && !strings.Contains(name.String(), "/") {
		prefixes = append(prefixes, block.First("namespace", "org", "project"))
	}
	// The global imageRegistry overrides an image's own; the others are defaults.
	prefixes = append(prefixes, extract.FirstSet(
		global.Get("imageRegistry"), block.Get(split.stem+"registry"), block.Get(split.stem+"imageRegistry"), block.Get("hub"),
		global.Get("image", "registry"), global.Get("registry"), global.Get("hub"), root.Get("imageRegistry")))
	for _, prefix := range prefixes {
		if host, _ := imagename.SplitHost(name.String()); host == "" && prefix.Scalar() != nil {
			text := r.Value(prefix)
			if prefix.Parent != block {
				text = text.From(prefix.Key)
			}
			name = slices.Concat(text.Slice(0, len(strings.TrimSuffix(text.String(), "/"))), values.Implied("/"), name)
		}
	}
	return name
}

// addNameless lists an image block that leaves the name to its chart.
func (r reader) addNameless(block *outline.Node) {
	tag := block.Get("tag")
	isChartsOwn := block.Parent.Parent == nil && tag != nil && r.IsChartValues()
	hasTag := tag.Scalar() != nil || isChartsOwn
	if r.taken[tag] || block.IsAlias() || !hasTag {
		return
	}
	owner := cmp.Or(block.Object().Name(), path.Base(path.Dir(r.Source.Path)))
	if above := block.Up(); above != nil && !above.Is(shape.HelmValues...) {
		owner = above.Key
	}
	version, _ := claim.SplitDigest(r.Value(tag), nil)
	c := claim.Nameless(owner+"."+block.Key, version)
	c.Slot, c.Inherits = extract.SlotOf(block), !r.IsChartValues()
	r.Add(c, tag.Offset, tag)
}
