// Package flux reads HelmReleases, and the sources that they use.
package flux

import (
	"cmp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// Extractor reads Flux's objects.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.IsYAML() && file.HasAny("hart", "epository") }
	return extract.Extractor{Name: "flux", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		if !node.Is("kind") {
			continue
		}
		metadata, spec := node.Parent.Get("metadata"), node.Parent.Get("spec")
		switch node.Text() {
		case "HelmRepository":
			if url := spec.Get("url").Text(); url != "" {
				repository := claim.ChartRepository{Name: metadata.Get("name").Text(), Namespace: metadata.Get("namespace").Text(), URL: url}
				f.Found().ChartRepositories = append(f.Found().ChartRepositories, repository)
			}
		case "OCIRepository":
			addOCIRepository(f, spec)
		case "HelmRelease":
			addHelmRelease(f, spec.Get("chart", "spec"), metadata)
		case "HelmChart":
			// The object of that name in k3s is a plain record of a chart.
			if !strings.HasPrefix(node.Parent.Get("apiVersion").Text(), "helm.cattle.io/") {
				addHelmRelease(f, spec, metadata)
			}
		}
	}
}

func addOCIRepository(f *extract.File, spec *outline.Node) {
	// In Flux a range overrides a tag.
	version, url := extract.FirstSet(spec.Get("ref", "semver"), spec.Get("ref", "tag")), spec.Get("url")
	if version == nil || url.Scalar() == nil {
		return
	}
	c := claim.Chart(f.Value(version))
	if version.Is("tag") {
		c.Doubts, c.Range = nil, "" // a tag is no range, whatever its form
		c.IsRegistryTag = true
	}
	c.SetChart(url.Text(), "")
	c.SetDigest(f.Value(spec.Get("ref", "digest")))
	f.Reads(version, url)
	f.Add(c, version.Offset)
}

func addHelmRelease(f *extract.File, spec, metadata *outline.Node) {
	version, ref := spec.Get("version"), spec.Get("sourceRef")
	if ref != nil && ref.Get("kind").Text() != "HelmRepository" || spec == nil {
		return
	}
	c := claim.Chart(f.Value(version))
	c.Upstream, c.Slot, c.Inherits = spec.Get("chart").Text(), extract.SlotOf(spec), ref == nil
	if c.Inherits {
		c.Upstream = cmp.Or(c.Upstream, metadata.Get("name").Text())
		c.Unresolve(reason.NoBase)
	} else {
		c.ChartSource = &claim.ChartRepository{Name: ref.Get("name").Text(), Namespace: cmp.Or(ref.Get("namespace").Text(), metadata.Get("namespace").Text())}
	}
	f.Reads(version)
	if version.Scalar() != nil {
		f.Add(c, version.Offset)
	} else if !c.Inherits {
		c.File = f.Source
		f.Found().Bases = append(f.Found().Bases, c)
	}
}
