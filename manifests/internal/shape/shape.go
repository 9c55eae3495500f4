// Package shape is the table of the keys with which records name an upstream beside its version.
package shape

import (
	"iter"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
)

// Keys are the spellings of one key, the preferred first. They match in any letter case. The keys
// of one record may share a stem, as initImage and initImageTag do.
type Keys []string

// Shape has the keys for each part of a pin.
type Shape struct{ Version, Name, Repository, Digest Keys }

// The shapes. Where a key is looked for by its ending, the longest stands first.
var (
	Chart = Shape{
		Version: Keys{"targetRevision", "chart_version", "chartVersion", "version"},
		Name:    Keys{"chart", "chart_ref", "chart_name", "chartName"},
		Repository: Keys{"chart_repo_url", "chart_repository", "chart_repo", "chartRepository", "chartRepo", "helm_repository", "helm_repo",
			"repository", "repo", "repoURL", "repo_url", "repositoryURL", "repository_url"},
	}
	Git = Shape{
		Version:    Keys{"targetRevision", "revision", "git_tag", "tag", "git_ref", "ref", "rev", "version"},
		Repository: Keys{"repoURL", "repo_url", "git_url", "clone_url", "url", "repository", "repo", "git", "remote", "source", "src", "site", "uri", "name"},
	}
	Image = Shape{
		Version: Keys{"imageTag", "image_tag", "tag", "imageVersion", "image_version", "_tag"},
		Name:    Keys{"image_repository", "imageRepository", "image_repo", "imageRepo", "image_name", "imageName", "repository", "baseImage", "image", "repo"},
		Digest:  Keys{"imageDigest", "digest", "sha", "sha256"},
	}

	// ChartOptions are blocks that hold a chart's repository, as in Pulumi.
	ChartOptions = Keys{"repository", "repositoryOpts", "repository_opts", "fetchOpts", "fetch_opts"}
	// Reference holds a whole image, or the block of its parts.
	Reference = Keys{"image", "imageName", "image_name"}
	// ProgramReference holds a whole image in a program.
	ProgramReference = Keys{"img", "image_ref", "imageRef", "image_uri"}
	// HelmValues hold a chart's values in Flux, Argo CD, kustomize and k3s.
	HelmValues = Keys{"values", "valuesObject", "valuesInline", "valuesContent"}
	// Major states the major version that an entry is for, as in CloudNativePG's catalogs.
	Major = Keys{"major", "majorVersion", "postgresVersion", "toPostgresVersion"}
	// Cluster states the clusters that an entry is for, as in Gardener's image vectors.
	Cluster = Keys{"targetVersion", "runtimeVersion", "kubernetesVersion", "kubeVersion", "k8sVersion"}
)

// Stem returns what a key has before one of the spellings.
func (k Keys) Stem(key string) (stem string, ok bool) {
	if key == "" { // as that of each item and each word
		return "", false
	}
	for _, ending := range k {
		// Most keys differ in their last letter, which is the cheapest to compare.
		start := len(key) - len(ending)
		if start >= 0 && key[len(key)-1]|0x20 == ending[len(ending)-1]|0x20 && strings.EqualFold(key[start:], ending) {
			return key[:start], true
		}
	}
	return "", false
}

// End tells whether a key ends in one of the spellings.
func (k Keys) End(key string) bool {
	_, ok := k.Stem(key)
	return ok
}

// In returns the first of a record's keys that is the stem and a spelling, with or without a value.
func (k Keys) In(record *outline.Node, stem string) *outline.Node {
	for _, ending := range k {
		if node := record.Get(stem + ending); node != nil {
			return node
		}
	}
	return nil
}

// Set yields a record's keys that are the stem and a spelling, and have a value.
func (k Keys) Set(record *outline.Node, stem string) iter.Seq[*outline.Node] {
	return func(yield func(*outline.Node) bool) {
		for _, ending := range k {
			if node := record.Get(stem + ending); node.Scalar() != nil && !yield(node) {
				return
			}
		}
	}
}

// FirstSet returns the first key that Set yields, or nil.
func (k Keys) FirstSet(record *outline.Node, stem string) *outline.Node {
	for node := range k.Set(record, stem) {
		return node
	}
	return nil
}
