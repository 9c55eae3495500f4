// Package chart reads a chart that is named beside its repository and version: in Chart.yaml,
// kustomize, Argo CD, k3s, helmfile, Fleet, Ansible, Terraform and the like.
package chart

import (
	"cmp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/shape"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads records of the shape of a chart, and the aliases of repositories.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		isProgramWithChart := file.IsScript() && file.HasAny("hart", "helm_repo", "liases") && file.HasAny("://")
		return file.Language == naming.HCL || isProgramWithChart || file.IsYAML() && file.HasAny("hart", "epositor", "dependencies:", "helm", "liases")
	}
	return extract.Extractor{Name: "chart", Basis: claim.ByRecord, Wants: wants, InNodes: find, InText: addTiltAliases}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		addAlias(f, node)
		if stem, isName := shape.Chart.Name.Stem(node.Key); isName && node.Scalar() != nil {
			addAddress(f, node, stem)
		}
		if stem, isVersion := shape.Chart.Version.Stem(node.Key); isVersion && node.Scalar() != nil && !extract.IsProse(node) {
			addChart(f, node, stem)
		}
	}
}

// addAddress records a chart that is named beside its repository, since its version may stand elsewhere.
func addAddress(f *extract.File, name *outline.Node, stem string) {
	repository := f.Text(shape.Chart.Repository.FirstSet(name.Parent, stem))
	if isRemote := strings.HasPrefix(repository, "https://") || strings.HasPrefix(repository, "oci://"); isRemote && imagename.IsTag(f.Text(name)) {
		var c claim.Claim
		if c.SetChart(repository, f.Text(name)); !c.Unresolved.IsSet() {
			f.Found().Addresses = append(f.Found().Addresses, manifests.Address{Kind: manifests.Chart, Upstream: c.Upstream})
		}
	}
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
	// The CDK takes an OCI chart's whole address for its repository.
	if address := f.Text(repository); f.Document.Language == naming.Records && strings.HasPrefix(address, "oci://") && strings.HasSuffix(address, "/"+f.Text(name)) {
		name, repository = repository, nil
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
	if options := record.First(shape.ChartOptions...); repository == nil && stem == "" {
		repository = cmp.Or(shape.Chart.Repository.FirstSet(options, ""), extract.FirstSet(options.Get("url")))
	}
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
