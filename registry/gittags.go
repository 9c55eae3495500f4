package registry

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/registry/netutil"
)

var commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)

// GitTags looks up the tags of public git repositories, named "HOST/PATH", over HTTPS.
type GitTags struct {
	client *Client
	tags   netutil.Memo[map[string]string] // commits by tag
}

// GitTags returns the client's view of git repositories.
func (c *Client) GitTags() *GitTags { return c.gitTags }

// Tags returns every tag, sorted.
func (g *GitTags) Tags(ctx context.Context, repository string) ([]string, error) {
	commits, err := g.Commits(ctx, repository)
	return slices.Sorted(maps.Keys(commits)), err
}

// Commits returns the commit of each tag. The map is shared: do not change it.
func (g *GitTags) Commits(ctx context.Context, repository string) (map[string]string, error) {
	host, folder, _ := strings.Cut(repository, "/")
	if hostKey(host) == "github.com" {
		folder = strings.ToLower(folder) // one list serves every spelling
	}
	return g.tags.Do(ctx, hostKey(host)+"/"+folder, func() (map[string]string, error) {
		tags, err := g.client.listGitTags(ctx, host, folder)
		if errors.Is(err, ErrDenied) && !errors.Is(err, errLocalAddress) {
			err = fmt.Errorf("%w: %s is private or not there, and bumper sends that host no credentials", ErrDenied, repository)
		}
		return tags, err
	})
}

// Inspect only tells a tag's commit: a list of references has no dates. A commit is taken as it is.
func (g *GitTags) Inspect(ctx context.Context, repository, reference string) (Image, error) {
	if commitID.MatchString(reference) {
		return Image{Digest: reference}, nil
	}
	commit, err := g.Digest(ctx, repository, reference)
	return Image{Digest: commit}, err
}

// Digest returns the commit of a tag.
func (g *GitTags) Digest(ctx context.Context, repository, tag string) (string, error) {
	commits, err := g.Commits(ctx, repository)
	if err == nil && commits[tag] == "" {
		err = notFound(fmt.Sprintf("%s has no tag %q", repository, tag))
	}
	return commits[tag], err
}
