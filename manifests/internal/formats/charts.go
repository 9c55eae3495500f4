package formats

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

var exactVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+_][\w.+-]+)?$`)

// findCharts reads a chart that is named beside its repository and version:
// Chart.yaml dependencies, kustomize helmCharts, Argo CD sources, k3s HelmCharts
// and helmfile releases.
func findCharts(p *page) {
	for _, node := range p.outline.Nodes {
		if !node.Is("version", "targetRevision") || node.Scalar() == nil || p.claimed[node] {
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
			p.claim(node, entry.First("repository", "repo"))
			pin := p.chartPin(node)
			pin.setChartName(repository, name)
			p.add(pin, node.Offset)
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

func (p *page) chartPin(version *outline.Node) Pin {
	pin := Pin{Kind: Chart}
	pin.setTag(p.value(version))
	if pin.Unresolved == "" && !exactVersion.MatchString(pin.Tag) {
		pin.skip("a range, which Helm resolves")
	}
	return pin
}

// setChartName joins a repository, with or without a scheme, and a chart.
func (p *Pin) setChartName(repository, name string) {
	repository = strings.TrimSuffix(strings.TrimPrefix(repository, "oci://"), "/")
	p.Image = strings.TrimSuffix(repository+"/"+name, "/")
	switch {
	case strings.HasPrefix(repository, "@") || strings.HasPrefix(repository, "alias:"):
		p.unresolved("the repository is an alias that only Helm's own settings know; write its URL")
	case strings.ContainsAny(p.Image, "${ "):
		p.unresolved("the chart's address is a template")
	case strings.Contains(repository, "://") && !strings.HasPrefix(repository, "http"):
		p.unresolved("only OCI and HTTP chart repositories can be read")
	}
}

// skipChartCopies finds where kustomize and helm have unpacked the charts that are
// pinned. An edit there would leave a chart that is not the version that it claims.
func skipChartCopies(tree *source.Tree, pins []Pin) {
	for _, pin := range pins {
		if pin.Kind != Chart || !unpacks(pin.File) {
			continue
		}
		name, home := lastPart(pin.Image), path.Join(path.Dir(pin.File.Path), "charts")
		for _, file := range tree.Below(home) {
			folder, isChart := strings.CutSuffix(file, "/Chart.yaml")
			if isChart && path.Base(folder) == name && (path.Dir(folder) == home || strings.HasPrefix(folder, home+"/"+name+"-")) {
				tree.MarkCopy(folder, "a copy of the published chart "+name)
			}
		}
	}
	for i := range pins {
		if reason := tree.Frozen(pins[i].File.Path); reason != "" {
			pins[i].IsCopy = true
			pins[i].skip(reason)
		}
	}
}

// unpacks tells whether the tool that reads the file keeps charts in the folder beside it.
func unpacks(file *source.File) bool {
	name := strings.ToLower(path.Base(file.Path))
	return strings.HasPrefix(name, "kustomization") || name == "chart.yaml" || name == "requirements.yaml"
}
