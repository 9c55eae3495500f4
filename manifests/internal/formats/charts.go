package formats

import (
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

var exactVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+([-+_][\w.+-]+)?$`)

// findCharts reads a chart that is named beside its repository and version: in Chart.yaml,
// kustomize, Argo CD, k3s, helmfile, Fleet, Ansible, Terraform and the like.
func findCharts(f *fileScan) {
	for _, node := range f.nodes {
		record := node.Parent
		if node.Is("url", "repo_url") && (record.Parent.Is("repositories") || strings.HasSuffix(record.Key, "helm_repository")) {
			url := f.text(node)
			if record.Get("oci").Text() == "true" {
				url = "oci://" + url
			}
			f.repositories = append(f.repositories, helmRepository{name: f.text(record.Get("name")), url: url, isAlias: true})
		}
		stem, isVersion := chartStem(node.Key)
		if !isVersion || node.Scalar() == nil || f.claimed[node] || IsProse(node) {
			continue
		}
		name, repository := chartBeside(record, stem)
		// An override for some clusters names only the version.
		for outer := record.Parent; name == nil && record.Is("helm") && outer != nil; outer = outer.Parent {
			name, repository = chartBeside(outer.Get("helm"), stem)
		}
		if address := record.First("location", "url", "source"); name == nil && node.Is("version") && strings.HasPrefix(address.Text(), "oci://") {
			name, repository = address, nil
		}
		if name != nil || strings.HasPrefix(repository.Text(), "oci://") && (node.Is("targetRevision") || strings.Contains(strings.ToLower(node.Key), "chart")) {
			f.addChart(node, f.text(repository), f.text(name), repository)
		}
	}
}

// chartStem returns what stands before "chart version" or "version" in a key.
func chartStem(key string) (stem string, ok bool) {
	for _, ending := range []string{"targetRevision", "chart_version", "chartVersion", "version"} {
		if hasSuffixFold(key, ending) {
			return key[:len(key)-len(ending)], true
		}
	}
	return "", false
}

// chartBeside returns the keys of a record that name a chart and its repository.
func chartBeside(record *outline.Node, stem string) (name, repository *outline.Node) {
	first := func(endings ...string) *outline.Node {
		for _, ending := range endings {
			if node := record.Get(stem + ending); node.Scalar() != nil {
				return node
			}
		}
		return nil
	}
	name = first("chart", "chart_ref", "chart_name", "chartName")
	repository = first("chart_repo_url", "chart_repository", "chart_repo", "chartRepository", "chartRepo", "helm_repository", "helm_repo", "repository", "repo", "repoURL", "repo_url", "repositoryURL", "repository_url")
	isChart := record != nil && (record.Parent.Is("dependencies", "helmCharts") || strings.Contains(strings.ToLower(record.Key+record.Up().Label()), "chart"))
	if name == nil && repository != nil && stem == "" && isChart && (record.Parent.Is("dependencies", "helmCharts") || strings.Contains(repository.Text(), "://")) {
		name = first("name")
	}
	return name, repository
}

// addChart takes a name alone, as ALIAS/NAME or as an OCI address, or a name and its repository.
func (f *fileScan) addChart(version *outline.Node, repository, name string, claimed ...*outline.Node) {
	alias, aliased, hasAlias := strings.Cut(name, "/")
	switch {
	case strings.HasPrefix(name, "oci://"):
		repository, name = name, ""
	case repository == "" && hasAlias && imagename.IsTag(alias) && imagename.IsTag(aliased):
		repository, name = "@"+alias, aliased
	case hasAlias && strings.HasPrefix(repository, "http"):
		name = imageref.LastPart(name)
	}
	if repository == "" || strings.HasPrefix(repository, "file:") {
		return
	}
	f.claim(append(claimed, version)...)
	for _, tag := range f.values(version) {
		pin := chartPin(tag)
		if alias, isAlias := strings.CutPrefix(strings.Replace(repository, "alias:", "@", 1), "@"); isAlias {
			pin.Upstream, pin.sourceRef = name, &helmRepository{name: alias, isAlias: true}
		} else {
			pin.setChartName(repository, name)
		}
		f.add(pin, version.Offset)
	}
}

func chartPin(version values.Text) Pin {
	pin := Pin{Kind: manifests.Chart}
	pin.setTag(version)
	if !pin.Unresolved.IsSet() && !exactVersion.MatchString(pin.Tag) {
		pin.skip(reason.ChartRange)
	}
	return pin
}

// setChartName joins a repository, with or without a scheme, and a chart.
func (p *Pin) setChartName(repository, name string) {
	repository = strings.TrimSuffix(strings.TrimPrefix(repository, "oci://"), "/")
	p.Upstream = strings.TrimSuffix(repository+"/"+name, "/")
	switch {

	case strings.ContainsAny(p.Upstream, "${ "):
		p.unresolved(reason.RepositoryTemplate)
	case strings.Contains(repository, "://") && !strings.HasPrefix(repository, "http"):
		p.unresolved(reason.RepositoryScheme)
	}
}

// skipChartCopies finds where kustomize and helm have unpacked the charts that are
// pinned. An edit there would leave a chart that is not the version that it claims.
func skipChartCopies(tree *source.Tree, pins []Pin) {
	for _, pin := range pins {
		if pin.Kind != manifests.Chart || !unpacks(pin.File) {
			continue
		}
		name, charts := imageref.LastPart(pin.Upstream), path.Join(path.Dir(pin.File.Path), "charts")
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
