// Package gitsource reads a git repository beside a tag: in Flux, Argo CD, Ansible and Bazel, or in
// two variables whose names start alike.
package gitsource

import (
	"cmp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/shape"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Extractor reads records of the shape of a git source.
func Extractor() extract.Extractor {
	return extract.Extractor{Name: "gitsource", Basis: claim.ByRecord, Wants: (*extract.Candidate).StatesVersion, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		stem, isRevision := shape.Git.Version.Stem(node.Key)
		if !isRevision || node.Scalar() == nil || extract.IsProse(node) {
			continue
		}
		record := node.Parent
		if record.Is("ref", "reference") {
			record = record.Parent
		}
		isPackagesOwn, isCharts := record.Parent == nil && !f.InProgram, record.First("chart", "chart_ref") != nil
		if stem == "" && (isPackagesOwn || isCharts) {
			continue
		}
		// jsonnet-bundler has the address a level down.
		for url := range shape.Git.Repository.Set(cmp.Or(record.Get("source", "git"), record), stem) {
			if repository, ok := repositoryAt(f.Text(url), node); ok {
				f.AddGitTags(repository, node)
				f.Reads(node, url)
				break
			}
		}
	}
}

// repositoryAt reports whether a URL is that of a git repository, going by its form or by the key of its revision.
func repositoryAt(url string, revision *outline.Node) (string, bool) {
	remote, ok := claim.ParseRemote(url)
	if _, isDownload := claim.ReleaseIn(values.Implied(url)); isDownload || !ok {
		return "", false
	}
	keySaysGit := revision.Is("targetRevision") || revision.Parent.Is("ref")
	hasOwner := strings.Contains(remote.Path, "/")
	return remote.String(), remote.EndsInGit || hasOwner && (keySaysGit || claim.IsForge(remote.Host))
}
