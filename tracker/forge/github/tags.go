package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

var commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)

// Tags reads the git tags of projects on github.com. It is the tracker's source for actions,
// and for a version that its project tagged and did not release. A digest is a commit.
type Tags struct{ releases *Releases }

// GitTags returns a source that shares the client and the pages of r.
func (r *Releases) GitTags() Tags { return Tags{r} }

// Tags lists every tag.
func (t Tags) Tags(ctx context.Context, repository string) ([]string, error) {
	tags, err := t.releases.TagsWithCommits(ctx, repository)
	if err != nil {
		return nil, err
	}
	return lists.Map(tags, func(r api.Release) string { return r.Tag }), nil
}

// Digest returns the commit of a tag.
func (t Tags) Digest(ctx context.Context, repository, tag string) (string, error) {
	tags, err := t.releases.TagsWithCommits(ctx, repository)
	if i := slices.IndexFunc(tags, func(r api.Release) bool { return r.Tag == tag }); i >= 0 {
		return tags[i].Commit, nil
	}
	return "", cmp.Or(err, fmt.Errorf("%w: %s has no tag %s", registry.ErrNotFound, repository, tag))
}

// Inspect also has the date of the tag's release, if there is one. A commit is taken as it is.
func (t Tags) Inspect(ctx context.Context, repository, reference string) (registry.Image, error) {
	if commitID.MatchString(reference) {
		return registry.Image{Digest: reference}, nil
	}
	commit, err := t.Digest(ctx, repository, reference)
	if err != nil {
		return registry.Image{}, err
	}
	image, err := t.releases.Inspect(ctx, repository, reference)
	if image.Digest = commit; errors.Is(err, registry.ErrNotFound) {
		return image, nil
	}
	return image, err
}
