package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

var commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)

// Versions is the tracker's source for release pins on github.com. It asks git for the tags, which costs
// no quota, and the API only about a tag that is inspected. Where git does not answer, as for a
// private project, the API does all.
type Versions struct {
	releases *Releases
	git      *registry.GitTags
}

// Versions returns a source that shares the client and the pages of r. git may be nil.
func (r *Releases) Versions(git *registry.GitTags) Versions { return Versions{r, git} }

// commit returns what git says of a tag: "" if there is none such.
func (v Versions) commit(ctx context.Context, repository, tag string) (commit string, answers bool) {
	commits, answers := v.commits(ctx, repository)
	return commits[tag], answers
}

func (v Versions) commits(ctx context.Context, repository string) (_ map[string]string, answers bool) {
	name := projectName(repository)
	if v.git == nil || forge.CheckName(name) != nil {
		return nil, false
	}
	commits, err := v.git.Commits(ctx, "github.com/"+name)
	return commits, err == nil
}

// Tags may list some that were never released. Inspect tells.
func (v Versions) Tags(ctx context.Context, repository string) ([]string, error) {
	if commits, answers := v.commits(ctx, repository); answers {
		return slices.Sorted(maps.Keys(commits)), nil
	}
	return v.releases.Tags(ctx, repository)
}

// Inspect tells whether and when a tag was released, and with which assets.
func (v Versions) Inspect(ctx context.Context, repository, tag string) (registry.Image, error) {
	switch commit, answers := v.commit(ctx, repository, tag); {
	case !answers:
		return v.releases.Inspect(ctx, repository, tag)
	case commit == "":
		return registry.Image{}, noTag(repository, tag)
	}
	image, _, err := v.releases.Find(ctx, repository, tag)
	return image, err
}

// Digest is empty for a tag that exists.
func (v Versions) Digest(ctx context.Context, repository, tag string) (string, error) {
	switch commit, answers := v.commit(ctx, repository, tag); {
	case !answers:
		return v.releases.Digest(ctx, repository, tag)
	case commit == "":
		return "", noTag(repository, tag)
	}
	return "", nil
}

// Tags reads the git tags of projects on github.com. It is the tracker's source for actions,
// and for a version that a private project tagged and did not release. A digest is a commit.
type Tags struct{ versions Versions }

// GitTags returns a source that shares what v has read.
func (v Versions) GitTags() Tags { return Tags{v} }

// Tags lists every tag.
func (t Tags) Tags(ctx context.Context, repository string) ([]string, error) {
	if _, answers := t.versions.commits(ctx, repository); answers {
		return t.versions.Tags(ctx, repository)
	}
	tags, err := t.versions.releases.TagsWithCommits(ctx, repository)
	if err != nil {
		return nil, err
	}
	return lists.Map(tags, func(r api.Release) string { return r.Tag }), nil
}

// Digest returns the commit of a tag.
func (t Tags) Digest(ctx context.Context, repository, tag string) (string, error) {
	if commit, answers := t.versions.commit(ctx, repository, tag); commit != "" {
		return commit, nil
	} else if answers {
		return "", noTag(repository, tag)
	}
	tags, err := t.versions.releases.TagsWithCommits(ctx, repository)
	if i := slices.IndexFunc(tags, func(r api.Release) bool { return r.Tag == tag }); i >= 0 {
		return tags[i].Commit, nil
	}
	return "", cmp.Or(err, noTag(repository, tag))
}

// Inspect also has the tag's release, if there is one. A commit is taken as it is.
func (t Tags) Inspect(ctx context.Context, repository, reference string) (registry.Image, error) {
	if commitID.MatchString(reference) {
		return registry.Image{Digest: reference}, nil
	}
	commit, err := t.Digest(ctx, repository, reference)
	if err != nil {
		return registry.Image{}, err
	}
	image, _, err := t.versions.releases.Find(ctx, repository, reference)
	if image.Digest = commit; errors.Is(err, registry.ErrNotFound) {
		return image, nil
	}
	return image, err
}

func noTag(repository, tag string) error {
	return fmt.Errorf("%w: %s has no tag %s", registry.ErrNotFound, repository, tag)
}

func projectName(repository string) string {
	return strings.TrimPrefix(strings.ToLower(repository), "github.com/")
}
