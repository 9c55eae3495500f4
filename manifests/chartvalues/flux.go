package chartvalues

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

// isBase tells a HelmRelease from a patch of one.
func isBase(release *node) bool {
	spec := release.get("spec")
	return cmp.Or(spec.get("chartRef"), spec.get("chart", "spec", "sourceRef"), spec.get("chart", "repository")) != nil
}

// flux returns a patch on its base, or a base under each patch that leaves its version alone.
func (r *Reader) flux(ctx context.Context, release *node) (all []*layers) {
	namesakes := r.named(ctx, "HelmRelease", nameOf(release), namespaceOf(release))
	bases := slices.DeleteFunc(slices.Clone(namesakes), func(n *node) bool { return !isBase(n) })
	if !isBase(release) {
		for _, base := range nearest(release.file, bases) {
			all = append(all, r.helmRelease(ctx, merge(base, release))...)
		}
	} else {
		for _, patch := range namesakes {
			if !isBase(patch) && patch.get("spec", "chart", "spec", "version") == nil && slices.Contains(nearest(patch.file, bases), release) {
				all = append(all, r.helmRelease(ctx, merge(release, patch))...)
			}
		}
	}
	if all == nil {
		return r.helmRelease(ctx, release)
	}
	return all
}

// fluxByReference returns the releases whose chartRef leads to a source.
func (r *Reader) fluxByReference(ctx context.Context, chart *node) (all []*layers) {
	kind, name := chart.get("kind").text(), nameOf(chart)
	for _, release := range r.objects(ctx, "HelmRelease", name) {
		ref := release.get("spec", "chartRef")
		if ref.get("kind").text() == kind && ref.get("name").text() == name &&
			slices.Contains(nearest(release.file, r.named(ctx, kind, name, cmp.Or(ref.get("namespace").text(), namespaceOf(release)))), chart) {
			all = append(all, r.flux(ctx, release)...)
		}
	}
	return all
}

// helmRelease returns several installations where each environment has its own ConfigMap.
func (r *Reader) helmRelease(ctx context.Context, release *node) (all []*layers) {
	spec := release.get("spec")
	references := spec.get("valuesFrom").list()
	sources, count := make([][]*node, len(references)), 1
	for i, ref := range references {
		if ref.get("kind").text() == "ConfigMap" {
			sources[i] = nearest(release.file, r.configMaps(ctx, ref.get("name").text(), namespaceOf(release)))
			count = max(count, len(sources[i]))
		}
	}
	for variant := range count {
		l, target := r.start(release), spec.get("targetNamespace").text()
		l.Name = cmp.Or(spec.get("releaseName").text(), strings.TrimPrefix(target+"-"+nameOf(release), "-"))
		l.Namespace = cmp.Or(target, namespaceOf(release))
		l.AppliesCRDs = r.appliesCRDs(ctx, release)
		for _, hasTarget := range []bool{false, true} { // a targetPath outranks the inline values
			for i, ref := range references {
				if hasTarget == (ref.get("targetPath") != nil) {
					l.addReference(ref, sources[i], variant)
				}
			}
			if !hasTarget {
				l.add(spec.get("values"))
			}
		}
		// A JSON patch names its target, and is not applied here.
		for _, patching := range r.mentioning(ctx, "/spec/values", nameOf(release)) {
			if patching.get("patches") != nil || patching.get("patchesJson6902") != nil || patching.get("spec", "patches") != nil {
				l.leaveOut("the patches in " + patching.file)
			}
		}
		all = append(all, l)
	}
	return all
}

func (l *layers) addReference(ref *node, configMaps []*node, variant int) {
	var content *node
	if len(configMaps) > 0 {
		content = configMaps[variant%len(configMaps)].get("data", cmp.Or(ref.get("valuesKey").text(), "values.yaml"))
	}
	switch target := ref.get("targetPath").text(); {
	case target != "":
		l.set(target, typed(cmp.Or(content, ref.withText(unknown))))
	case content != nil:
		l.addText(content)
	default:
		l.leaveOut("the " + cmp.Or(ref.get("kind").text(), "source") + " " + ref.get("name").text())
	}
}

// configMaps returns those that are written out, and those that kustomize generates.
func (r *Reader) configMaps(ctx context.Context, name, namespace string) []*node {
	found := r.named(ctx, "ConfigMap", name, namespace)
	for _, kustomization := range r.mentioning(ctx, "configMapGenerator", name) {
		for _, generator := range kustomization.get("configMapGenerator").list() {
			if generator.get("name").text() == name {
				found = append(found, &node{file: generator.file, keys: map[string]*node{"data": r.generate(generator)}})
			}
		}
	}
	return found
}

func (r *Reader) generate(generator *node) *node {
	data := map[string]*node{}
	for _, entry := range generator.get("files").list() {
		key, name, hasKey := strings.Cut(entry.text(), "=")
		if !hasKey {
			key, name = path.Base(key), key
		}
		if file, _ := r.tree.Read(path.Join(path.Dir(generator.file), name)); file != nil {
			data[key] = (&node{file: file.Path, line: 1}).withText(file.Text)
		}
	}
	for _, entry := range generator.get("literals").list() {
		key, value, _ := strings.Cut(entry.text(), "=")
		data[key] = entry.withText(value)
	}
	return &node{keys: data}
}
