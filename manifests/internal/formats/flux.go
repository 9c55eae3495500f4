package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// helmRepository is Flux's object, or an alias of Helm's.
type helmRepository struct {
	name, namespace, url string
	isAlias              bool
}

// findFlux reads HelmReleases and the sources that they use.
func findFlux(f *fileScan) {
	for _, node := range f.nodes {
		if !node.Is("kind") {
			continue
		}
		metadata, spec := node.Parent.Get("metadata"), node.Parent.Get("spec")
		switch node.Text() {
		case "HelmRepository":
			if url := spec.Get("url").Text(); url != "" {
				f.repositories = append(f.repositories, helmRepository{name: metadata.Get("name").Text(), namespace: metadata.Get("namespace").Text(), url: url})
			}
		case "OCIRepository":
			f.addOCIRepository(spec)
		case "HelmRelease":
			f.addHelmRelease(spec.Get("chart", "spec"), metadata)
		case "HelmChart":
			if !strings.HasPrefix(node.Parent.Get("apiVersion").Text(), "helm.cattle.io/") { // findCharts reads k3s's
				f.addHelmRelease(spec, metadata)
			}
		}
	}
}

func (f *fileScan) addOCIRepository(spec *outline.Node) {
	// Flux's own order: a range overrides a tag.
	version, url := firstSet(spec.Get("ref", "semver"), spec.Get("ref", "tag")), spec.Get("url")
	if version == nil || url.Scalar() == nil {
		return
	}
	pin := chartPin(f.value(version))
	if version.Is("tag") {
		pin.Skip = reason.Reason{}
	}
	pin.setChartName(url.Text(), "")
	pin.setDigest(f.value(spec.Get("ref", "digest")))
	f.claim(version, url)
	f.add(pin, version.Offset)
}

func (f *fileScan) addHelmRelease(spec, metadata *outline.Node) {
	version, ref := spec.Get("version"), spec.Get("sourceRef")
	if ref != nil && ref.Get("kind").Text() != "HelmRepository" || spec == nil {
		return
	}
	pin := chartPin(f.value(version))
	pin.Upstream, pin.slot, pin.inherits = spec.Get("chart").Text(), slotOf(spec), ref == nil
	if pin.inherits {
		pin.Upstream = cmp.Or(pin.Upstream, metadata.Get("name").Text())
		pin.unresolved(reason.NoBase)
	} else {
		pin.sourceRef = &helmRepository{name: ref.Get("name").Text(), namespace: cmp.Or(ref.Get("namespace").Text(), metadata.Get("namespace").Text())}
	}
	f.claim(version)
	if version.Scalar() != nil {
		f.add(pin, version.Offset)
	} else if !pin.inherits {
		pin.File = f.file
		f.bases = append(f.bases, pin)
	}
}

// linkHelmReleases completes each release's chart with the URL of its repository.
func linkHelmReleases(pins []Pin, repositories []helmRepository) {
	byName := map[string][]helmRepository{}
	for _, repository := range repositories {
		byName[repository.name] = append(byName[repository.name], repository)
	}
	for i := range pins {
		pin, ref := &pins[i], pins[i].sourceRef
		if ref == nil || strings.Contains(pin.Upstream, "://") {
			continue
		}
		named := slices.DeleteFunc(slices.Clone(byName[ref.name]), func(r helmRepository) bool { return r.isAlias && !ref.isAlias })
		switch urls := urlsIn(ref.namespace, named); {
		case len(urls) == 0 && ref.isAlias:
			pin.Upstream = "@" + ref.name + "/" + pin.Upstream
			pin.unresolved(reason.RepositoryAlias)
		case len(urls) == 0:
			pin.unresolved(reason.NoHelmRepository.With(ref.name))
		case len(urls) == 1:
			pin.setChartName(urls[0], pin.Upstream)
		default:
			pin.unresolved(reason.ManyHelmRepositories.With(ref.name))
		}
	}
}

// urlsIn returns the distinct URLs of the repositories in a namespace. A missing
// namespace matches any, since kustomize often supplies it.
func urlsIn(namespace string, repositories []helmRepository) []string {
	var urls []string
	for _, repository := range repositories {
		if namespace == "" || repository.namespace == "" || namespace == repository.namespace {
			urls = append(urls, strings.TrimSuffix(repository.url, "/"))
		}
	}
	slices.Sort(urls)
	return slices.Compact(urls)
}
