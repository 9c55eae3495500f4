package chartvalues

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"strings"
)

// addRecord reads the keys that kustomize, k3s, helmfile, Fleet, Terraform and Ansible have
// beside a chart. One order serves them all, since they agree where they share a key.
func (l *layers) addRecord(record *node) *layers {
	first := func(keys ...string) string {
		for _, key := range keys {
			if text := record.get(key).text(); text != "" {
				return text
			}
		}
		return ""
	}
	l.Name = cmp.Or(first("releaseName", "release_name", "name"), l.Name)
	l.Namespace = cmp.Or(first("targetNamespace", "release_namespace", "namespace"), l.Namespace)
	l.AppliesCRDs = l.AppliesCRDs || first("includeCRDs") == "true"

	kustomized := []string{"valuesFile", "valuesInline"}
	switch first("valuesMerge") {
	case "merge":
		kustomized = []string{"valuesInline", "valuesFile"}
	case "replace":
		kustomized = kustomized[1:]
	}
	for _, key := range append(kustomized, "additionalValuesFiles", "values_files", "valuesContent", "values", "release_values", "valuesFiles") {
		l.add(record.get(key))
	}
	for _, key := range []string{"set", "set_list", "set_sensitive", "set_values"} {
		l.addSettings(record.get(key))
	}
	for _, key := range []string{"secrets", "valuesSecrets", "valuesFrom", "valuesTemplate", "inherit", "dynamic"} {
		if more := record.get(key); more != nil {
			l.leaveOutAt(more)
		}
	}
	return l
}

func (r *Reader) k3s(ctx context.Context, chart *node) []*layers {
	l := r.start(chart)
	l.Name = nameOf(chart)
	l.addRecord(chart.get("spec"))
	for _, config := range nearest(chart.file, r.named(ctx, "HelmChartConfig", l.Name, namespaceOf(chart))) {
		l.addRecord(config.get("spec"))
	}
	l.addSettings(chart.get("spec", "set"))
	return []*layers{l}
}

// fleet gives a version to the clusters whose customization names no other.
func (r *Reader) fleet(helm *node) []*layers {
	root := helm
	for root.parent != nil {
		root = root.parent
	}
	install := func(own *node) *layers {
		l := r.start(cmp.Or(own, helm))
		l.Namespace = cmp.Or(root.get("namespace"), root.get("defaultNamespace")).text()
		return l.addRecord(root.get("helm")).addRecord(own)
	}
	if helm.parent != root {
		return []*layers{install(helm)}
	}
	all := []*layers{install(nil)}
	for _, target := range root.get("targetCustomizations").list() {
		if own := target.get("helm"); own != nil && own.get("version") == nil {
			all = append(all, install(own))
		}
	}
	return all
}

func (r *Reader) argo(source *node) []*layers {
	l, helm := r.start(source), source.get("helm")
	spec := source.parent
	if spec.list() != nil {
		spec = spec.parent
	}
	l.Name, l.Namespace = cmp.Or(helm.get("releaseName").text(), nameOf(source.object())), spec.get("destination", "namespace").text()
	l.AppliesCRDs = helm.get("skipCrds").text() != "true"
	for _, file := range helm.get("valueFiles").list() {
		// $NAME is the root of another source. Any other file is inside the chart.
		_, name, _ := strings.Cut(file.text(), "/")
		switch isOurs := strings.HasPrefix(file.text(), "$") && isLiteral(name); {
		case !isOurs:
			l.leaveOut(file.text())
		case r.tree.Has(path.Clean(name)) || helm.get("ignoreMissingValueFiles").text() != "true":
			l.addFile(path.Clean(name))
		}
	}
	l.add(cmp.Or(helm.get("valuesObject"), helm.get("values")))
	l.addSettings(helm.get("parameters"))
	l.addSettings(helm.get("fileParameters"))
	return []*layers{l}
}

var furtherValues = regexp.MustCompile(`^(?:values[-._].+|.+[-._]values)\.ya?ml$`)

// umbrella has one installation for values.yaml, and one for each file such as
// values-prod.yaml that adds to the dependency's values.
func (r *Reader) umbrella(dependency *node) (all []*layers) {
	folder, key := path.Dir(dependency.file), cmp.Or(dependency.get("alias"), dependency.get("name")).text()
	install := func(files ...string) *layers {
		l := r.start(dependency)
		for _, file := range files {
			if r.tree.Has(file) {
				l.addFile(file)
			}
		}
		whole := l.merged
		if l.Name, l.merged = path.Base(folder), whole.get(key); whole.get("global") != nil {
			l.merged = merge(l.merged, &node{keys: map[string]*node{"global": whole.get("global")}})
		}
		return l
	}
	defaults, files := path.Join(folder, "values.yaml"), r.tree.Paths
	if folder != "." {
		files = r.tree.Below(folder)
	}
	all = append(all, install(defaults))
	for _, file := range files {
		if path.Dir(file) == folder && furtherValues.MatchString(path.Base(file)) && install(file).merged != nil {
			l := install(defaults, file)
			l.File = file
			all = append(all, l)
		}
	}
	return all
}
