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
	// Release asks for one release, which is nil if the tag has none. IsCutOff reports whether a list
	// of that length may have ended before the oldest. A forge gives both or neither.
	Release  func(ctx context.Context, tag string) (*Release, error)
	IsCutOff func(listed int) bool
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
	releases, err := s.published(ctx, repository, neverEnough)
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

// Find tells when a tag was released, and with which assets. It reads no more pages than that takes.
func (s *Source) Find(ctx context.Context, repository, tag string) (_ registry.Image, found bool, _ error) {
	project, err := s.Locate(repository)
	if err != nil {
		return registry.Image{}, false, err
	}
	release, err := s.listing(project, "releases", project.Releases).find(ctx, s.Now, project, tag)
	if release == nil {
		return registry.Image{}, false, project.explain(err)
	}
	about := registry.ReleaseMetadata{Assets: release.Assets, Stage: registry.Released}
	if release.Prerelease {
		about.Stage = registry.Prerelease
	}
	return registry.Image{Uploaded: release.Published, Release: about}, true, nil
}

// Inspect is Find, and also takes a git tag of a project that publishes no releases.
func (s *Source) Inspect(ctx context.Context, repository, tag string) (registry.Image, error) {
	if image, found, err := s.Find(ctx, repository, tag); found || err != nil {
		return image, err
	}
	listed, err := s.published(ctx, repository, func(some []Release) bool { return len(some) > 0 })
	if slices.ContainsFunc(listed, func(r Release) bool { return r.Tag == tag }) {
		return registry.Image{}, nil
	}
	return registry.Image{}, cmp.Or(err, fmt.Errorf("%w: %s has no release %s", registry.ErrNotFound, repository, tag))
}

// Digest is empty for a release that exists.
func (s *Source) Digest(ctx context.Context, repository, tag string) (string, error) {
	_, err := s.Inspect(ctx, repository, tag)
	return "", err
}

// Releases implements notes.Lister. With an error it returns the releases of the pages that did arrive.
func (s *Source) Releases(ctx context.Context, repository string, enough func([]notes.Release) bool) ([]notes.Release, error) {
	asNotes := func(r Release) notes.Release { return notes.Release{Tag: r.Tag, Body: r.Body} }
	releases, err := s.published(ctx, repository, func(some []Release) bool { return enough != nil && enough(lists.Map(some, asNotes)) })
	return lists.Map(releases, asNotes), err
}

// TagsWithCommits returns the git tags or, with an error, those that have arrived.
func (s *Source) TagsWithCommits(ctx context.Context, repository string) ([]Release, error) {
	project, err := s.Locate(repository)
	if err != nil {
		return nil, err
	}
	tags, err := s.listing(project, "tags", project.Tags).read(ctx, s.Now, neverEnough)
	return tags, project.explain(err)
}

// published returns enough of the releases but for drafts or, of a project that has none, the git tags.
func (s *Source) published(ctx context.Context, repository string, enough func([]Release) bool) ([]Release, error) {
	project, err := s.Locate(repository)
	if err != nil {
		return nil, err
	}
	all, err := s.listing(project, "releases", project.Releases).read(ctx, s.Now, func(some []Release) bool { return enough(withoutDrafts(some)) })
	if published := withoutDrafts(all); err != nil || len(published) > 0 {
		return published, project.explain(err)
	}
	return s.TagsWithCommits(ctx, repository)
}

func neverEnough[T any]([]T) bool { return false }

func withoutDrafts(all []Release) []Release {
	return slices.DeleteFunc(slices.Clone(all), func(r Release) bool { return r.Draft })
}

func (s *Source) listing(project Project, list string, pages Page[Release]) *listing {
	return s.listings.Get(strings.ToLower(project.Name)+" "+list, func() *listing {
		return &listing{pages: List[Release, string]{Next: pages, Key: func(r Release) string { return r.Tag }}, single: map[string]*Release{}}
	})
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
