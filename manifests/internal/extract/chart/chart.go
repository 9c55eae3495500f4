// Package chart reads a chart that is named beside its repository and version: in Chart.yaml,
// kustomize, Argo CD, k3s, helmfile, Fleet, Ansible, Terraform and the like.
package chart

import (
	"cmp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/shape"
)

// Extractor reads records of the shape of a chart, and the aliases of repositories.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		return file.Language == naming.HCL || file.IsYAML() && file.HasAny("hart", "epository", "dependencies:")
	}
	return extract.Extractor{Name: "chart", Basis: claim.ByRecord, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		if node.Is("url", "repo_url") {
			addAlias(f, node)
		}
		if stem, isVersion := shape.Chart.Version.Stem(node.Key); isVersion && node.Scalar() != nil && !extract.IsProse(node) {
			addChart(f, node, stem)
		}
	}
}

func addAlias(f *extract.File, url *outline.Node) {
	record := url.Parent
	if !record.Parent.Is("repositories") && !strings.HasSuffix(record.Key, "helm_repository") {
		return
	}
	alias := claim.ChartRepository{Name: f.Text(record.Get("name")), URL: f.Text(url), IsAlias: true}
	if record.Get("oci").Text() == "true" {
		alias.URL = "oci://" + alias.URL
	}
	f.Found().ChartRepositories = append(f.Found().ChartRepositories, alias)
}

func addChart(f *extract.File, version *outline.Node, stem string) {
	record := version.Parent
	name, repository := chartBeside(record, stem)
	// An override for some clusters may name only the version, or that and another repository.
	for outer := record.Parent; name == nil && record.Is("helm") && outer != nil; outer = outer.Parent {
		var inherited *outline.Node
		name, inherited = chartBeside(outer.Get("helm"), stem)
		repository = cmp.Or(repository, inherited)
	}
	if address := record.First("location", "url", "source"); name == nil && version.Is("version") && strings.HasPrefix(address.Text(), "oci://") {
		name, repository = address, nil
	}
	keySaysChart := version.Is("targetRevision") || strings.Contains(strings.ToLower(version.Key), "chart")
	isWholeAddress := strings.HasPrefix(repository.Text(), "oci://") && keySaysChart
	isLocal := strings.HasPrefix(repository.Text(), "file:") || strings.HasPrefix(name.Text(), ".") || strings.HasPrefix(name.Text(), "${path.")
	switch {
	case name == nil && !isWholeAddress:
	case f.AddChart(version, f.Text(repository), f.Text(name)):
		f.Reads(repository)
	case stem != "" || version.Is("targetRevision"):
		// A variable beside X_chart may well be the application's version.
	case isLocal:
		f.AddUnfollowed(version, f.Text(name), reason.LocalChart)
	default:
		f.AddUnfollowed(version, f.Text(name), reason.UnnamedChart)
	}
}

// chartBeside returns the keys of a record that name a chart and its repository.
func chartBeside(record *outline.Node, stem string) (name, repository *outline.Node) {
	name, repository = shape.Chart.Name.FirstSet(record, stem), shape.Chart.Repository.FirstSet(record, stem)
	if name != nil || repository == nil || stem != "" {
		return name, repository
	}
	// A plain name is the chart's only where the record is known to be of one.
	isCalledChart := strings.Contains(strings.ToLower(record.Key+record.Up().Label()), "chart") && strings.Contains(repository.Text(), "://")
	if isCalledChart || record.Parent.Is("dependencies", "helmCharts") {
		name = extract.FirstSet(record.Get("name"))
	}
	return name, repository
}
