// Package notes is the interface between proposals, which quote release notes, and
// the services that hold them.
package notes

import "context"

// Release is one published release of an upstream project.
type Release struct {
	Tag  string // the git tag, such as cluster-autoscaler-1.26.8
	Body string // Markdown, as its author wrote it
}

// Lister lists the published releases, in any order, of the repository
// OWNER/NAME on github.com. It may stop once they are enough; with nil they never are. It is called concurrently.
type Lister interface {
	Releases(ctx context.Context, repository string, enough func([]Release) bool) ([]Release, error)
}
