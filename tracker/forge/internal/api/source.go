package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// Project is how a forge's client reads one upstream project.
type Project struct {
	Name           string // with its host
	Releases, Tags Page[Release]
	// Unlisted may be nil. It looks for a release that a list of that length may have been cut off before.
	Unlisted func(ctx context.Context, tag string, listed int) (release Release, found bool, err error)
	Remedies
}

// Remedies say what to do about each failure, given the kind of credentials.
type Remedies struct{ Limited, Absent, Denied string }

// Source reads the releases of a forge's projects, each page once. It is the tracker's
// source for release pins, and a notes.Lister.
type Source struct {
	Locate func(repository string) (Project, error)
	Now    func() time.Time

	listings netutil.Memo[*listing]
}

// Tags lists the releases that are not marked as pre-releases. Of a project that publishes
// none, it lists the git tags. If a page fails, it lists nothing.
func (s *Source) Tags(ctx context.Context, repository string) (tags []string, _ error) {
	releases, err := s.published(ctx, repository)
	if err != nil {
		return nil, err
	}
	for _, release := range releases {
		if !release.Prerelease {
			tags = append(tags, release.Tag)
		}
	}
	return tags, nil
}

// Inspect tells when a release was published, and its assets.
func (s *Source) Inspect(ctx context.Context, repository, tag string) (registry.Image, error) {
	releases, err := s.published(ctx, repository)
	for _, release := range releases {
		if release.Tag == tag {
			return registry.Image{Uploaded: release.Published, Release: registry.ReleaseMetadata{Assets: release.Assets}}, nil
		}
	}
	if project, _ := s.Locate(repository); err == nil && project.Unlisted != nil {
		if release, found, err := project.Unlisted(ctx, tag, len(releases)); found || err != nil {
			return registry.Image{Uploaded: release.Published}, project.explain(err)
		}
	}
	return registry.Image{}, cmp.Or(err, fmt.Errorf("%w: %s has no release %s", registry.ErrNotFound, repository, tag))
}

// Digest is empty for a release that exists.
func (s *Source) Digest(ctx context.Context, repository, tag string) (string, error) {
	_, err := s.Inspect(ctx, repository, tag)
	return "", err
}

// Releases implements notes.Lister. With an error it returns the releases of the pages that did arrive.
func (s *Source) Releases(ctx context.Context, repository string) ([]notes.Release, error) {
	releases, err := s.published(ctx, repository)
	return lists.Map(releases, func(r Release) notes.Release { return notes.Release{Tag: r.Tag, Body: r.Body} }), err
}

// TagsWithCommits returns the git tags or, with an error, those that have arrived.
func (s *Source) TagsWithCommits(ctx context.Context, repository string) ([]Release, error) {
	return s.read(ctx, repository, "tags", func(p Project) Page[Release] { return p.Tags })
}

// published returns the releases but for drafts or, of a project that has none, the git tags.
func (s *Source) published(ctx context.Context, repository string) ([]Release, error) {
	all, err := s.read(ctx, repository, "releases", func(p Project) Page[Release] { return p.Releases })
	published := slices.DeleteFunc(slices.Clone(all), func(r Release) bool { return r.Draft })
	if err != nil || len(published) > 0 {
		return published, err
	}
	return s.TagsWithCommits(ctx, repository)
}

func (s *Source) read(ctx context.Context, repository, list string, pages func(Project) Page[Release]) ([]Release, error) {
	project, err := s.Locate(repository)
	if err != nil {
		return nil, err
	}
	found, err := s.listings.Get(strings.ToLower(project.Name)+" "+list, func() *listing {
		return &listing{pages: List[Release, string]{Next: pages(project), Key: func(r Release) string { return r.Tag }}}
	}).read(ctx, s.Now)
	return found, project.explain(err)
}

// explain wraps a failure in the matching error of package registry.
func (p Project) explain(err error) error {
	switch status := AsError(err).Status; {
	case err == nil:
		return nil
	case errors.Is(err, forge.ErrRateLimited), errors.Is(err, registry.ErrRateLimited):
		return fmt.Errorf("%w: the releases of %s; %s", registry.ErrRateLimited, p.Name, p.Limited)
	case status == http.StatusNotFound:
		return fmt.Errorf("%w: %s; %s", registry.ErrNotFound, p.Name, p.Absent)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w: the releases of %s; %s", registry.ErrDenied, p.Name, p.Denied)
	case Transient(err) && !errors.Is(err, registry.ErrUnreachable):
		err = fmt.Errorf("%w: %w", registry.ErrUnreachable, err)
	}
	return fmt.Errorf("list the releases of %s: %w", p.Name, err)
}
