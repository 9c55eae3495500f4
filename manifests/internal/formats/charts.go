package formats

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

var exactVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+_][\w.+-]+)?$`)

// findCharts reads a chart that is named beside its repository and version:
// Chart.yaml dependencies, kustomize helmCharts, Argo CD sources, k3s HelmCharts
// and helmfile releases.
func findCharts(f *fileScan) {
	for _, node := range f.outline.Nodes {
		if !node.Is("version", "targetRevision") || node.Scalar() == nil || f.claimed[node] {
			continue
		}
		entry := node.Parent
		name := entry.Get("chart").Text()
		if entry.Parent.Is("dependencies", "helmCharts") {
			name = entry.Get("name").Text()
		}
		repository := entry.First("repository", "repo", "repoURL").Text()
		switch {
		case strings.HasPrefix(name, "oci://"), name == "" && node.Is("targetRevision") && strings.HasPrefix(repository, "oci://"):
			name, repository = "", cmp.Or(name, repository)
		case entry.Parent.Is("releases") && strings.Contains(name, "/"):
			repository, name = helmfileRepository(entry.Document(), name)
		case name == "":
			continue
		}
		if repository != "" && !strings.HasPrefix(repository, "file:") && !IsProse(node) {
			f.claim(node, entry.First("repository", "repo"))
			pin := f.chartPin(node)
			pin.setChartName(repository, name)
			f.add(pin, node.Offset)
		}
	}
}

func helmfileRepository(document *outline.Node, chart string) (url, name string) {
	alias, name, _ := strings.Cut(chart, "/")
	for _, repository := range document.Get("repositories").Items() {
		if repository.Get("name").Text() == alias {
			return repository.Get("url").Text(), name
		}
	}
	return "", name
}

func (f *fileScan) chartPin(version *outline.Node) Pin {
	pin := Pin{Kind: Chart}
	pin.setTag(f.value(version))
	if !pin.Unresolved.IsSet() && !exactVersion.MatchString(pin.Tag) {
		pin.skip(reason.ChartRange)
	}
	return pin
}

// setChartName joins a repository, with or without a scheme, and a chart.
func (p *Pin) setChartName(repository, name string) {
	repository = strings.TrimSuffix(strings.TrimPrefix(repository, "oci://"), "/")
	p.Image = strings.TrimSuffix(repository+"/"+name, "/")
	switch {
	case strings.HasPrefix(repository, "@") || strings.HasPrefix(repository, "alias:"):
		p.unresolved(reason.RepositoryAlias)
	case strings.ContainsAny(p.Image, "${ "):
		p.unresolved(reason.RepositoryTemplate)
	case strings.Contains(repository, "://") && !strings.HasPrefix(repository, "http"):
		p.unresolved(reason.RepositoryScheme)
	}
}

// skipChartCopies finds where kustomize and helm have unpacked the charts that are
// pinned. An edit there would leave a chart that is not the version that it claims.
func skipChartCopies(tree *source.Tree, pins []Pin) {
	for _, pin := range pins {
		if pin.Kind != Chart || !unpacks(pin.File) {
			continue
		}
		name, charts := imageref.LastPart(pin.Image), path.Join(path.Dir(pin.File.Path), "charts")
		for _, file := range tree.Below(charts) {
			folder, isChart := strings.CutSuffix(file, "/Chart.yaml")
			if isChart && path.Base(folder) == name && (path.Dir(folder) == charts || strings.HasPrefix(folder, charts+"/"+name+"-")) {
				tree.MarkCopy(folder, reason.ChartCopy.With(name))
			}
		}
	}
	for i := range pins {
		pins[i].skip(tree.Frozen(pins[i].File.Path))
	}
}

// unpacks tells whether the tool that reads the file keeps charts in the folder beside it.
func unpacks(file *source.File) bool {
	name := strings.ToLower(path.Base(file.Path))
	return naming.IsKustomization(name) || name == "chart.yaml" || name == "requirements.yaml"
}
