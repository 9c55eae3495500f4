package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/internal/lists"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// Releases reads the releases of projects on github.com, each page once. It is
// the tracker's source for release pins, and a notes.Lister.
type Releases struct {
	client   *github.Client
	remedies remedies
	now      func() time.Time
	projects netutil.Memo[*api.Upstream] // by "owner/name"
}

// remedies say what to do about each failure, given the kind of credentials.
type remedies struct{ limited, absent, denied string }

// NewReleases leaves retries, deadlines and mirrors to client. The token, which
// may be empty, must be one for github.com.
func NewReleases(client *http.Client, token string) *Releases {
	return &Releases{client: publicClient(client, api.Bearer(token)), now: time.Now, remedies: remedies{
		limited: "set GITHUB_TOKEN to raise GitHub's limit, or run again later",
		absent:  "check the name, and set GITHUB_TOKEN if it is private",
		denied:  "check GITHUB_TOKEN",
	}}
}

// NewAppReleases is NewReleases for an App on github.com. It reads with a token
// of the App's installation for owner or, if there is none, of its first one.
func NewAppReleases(client *http.Client, appID string, appKey []byte, owner string) (*Releases, error) {
	a, err := newApp(appID, appKey, time.Now, func(c api.Credentials) *github.Client { return publicClient(client, c) })
	if err != nil {
		return nil, err
	}
	return &Releases{client: publicClient(client, a.anyCredentials(owner)), now: time.Now, remedies: remedies{
		limited: "run again later",
		absent:  "check the name, and that App " + appID + " may read it if it is private",
		denied:  "check the key and the installation of App " + appID,
	}}, nil
}

// Tags lists the releases of "github.com/OWNER/NAME" that are not marked as
// pre-releases. Of a project that publishes none, it lists the git tags. If a
// page fails, it lists nothing.
func (r *Releases) Tags(ctx context.Context, repository string) ([]string, error) {
	releases, err := r.list(ctx, repository)
	if err != nil {
		return nil, err
	}
	var tags []string
	for _, release := range releases {
		if !release.Prerelease {
			tags = append(tags, release.Tag)
		}
	}
	return tags, nil
}

// Inspect tells when a release was published, and its assets.
func (r *Releases) Inspect(ctx context.Context, repository, tag string) (registry.Image, error) {
	releases, err := r.list(ctx, repository)
	for _, release := range releases {
		if release.Tag == tag {
			return registry.Image{Uploaded: release.Published, Release: registry.ReleaseMetadata{Assets: release.Assets}}, nil
		}
	}
	// A list that GitHub may have cut off, drafts included, cannot show that a release is gone.
	if project := projectName(repository); err == nil && len(releases) > (cutOffPages-1)*pageSize {
		owner, name, _ := strings.Cut(project, "/")
		older, _, err := r.client.Repositories.GetReleaseByTag(ctx, owner, name, url.PathEscape(tag))
		if api.AsError(err).Status != http.StatusNotFound {
			return registry.Image{Uploaded: older.GetPublishedAt().Time}, r.explain(project, err)
		}
	}
	return registry.Image{}, cmp.Or(err, fmt.Errorf("%w: %s has no release %s", registry.ErrNotFound, repository, tag))
}

// Digest is empty for a release that exists.
func (r *Releases) Digest(ctx context.Context, repository, tag string) (string, error) {
	image, err := r.Inspect(ctx, repository, tag)
	return image.Digest, err
}

// Releases implements notes.Lister. With an error it returns the releases of
// the pages that did arrive.
func (r *Releases) Releases(ctx context.Context, repository string) ([]notes.Release, error) {
	releases, err := r.list(ctx, repository)
	return lists.Map(releases, func(r api.Release) notes.Release { return notes.Release{Tag: r.Tag, Body: r.Body} }), err
}

func (r *Releases) list(ctx context.Context, repository string) ([]api.Release, error) {
	return r.read(ctx, repository, (*api.Upstream).List)
}

func (r *Releases) read(ctx context.Context, repository string, list func(*api.Upstream, context.Context, func() time.Time) ([]api.Release, error)) ([]api.Release, error) {
	name := projectName(repository)
	if err := forge.CheckName(name); err != nil {
		return nil, err
	}
	releases, err := list(r.projects.Get(name, func() *api.Upstream { return newProject(r.client, name) }), ctx, r.now)
	return releases, r.explain(name, err)
}

func projectName(repository string) string {
	return strings.TrimPrefix(strings.ToLower(repository), "github.com/")
}

// explain wraps a failure in the matching error of package registry.
func (r *Releases) explain(name string, err error) error {
	switch status := api.AsError(err).Status; {
	case err == nil:
		return nil
	case errors.Is(err, forge.ErrRateLimited), errors.Is(err, registry.ErrRateLimited):
		return fmt.Errorf("%w: the releases of github.com/%s; %s", registry.ErrRateLimited, name, r.remedies.limited)
	case status == http.StatusNotFound:
		return fmt.Errorf("%w: github.com/%s; %s", registry.ErrNotFound, name, r.remedies.absent)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w: the releases of github.com/%s; %s", registry.ErrDenied, name, r.remedies.denied)
	case api.Transient(err) && !errors.Is(err, registry.ErrUnreachable):
		err = fmt.Errorf("%w: %w", registry.ErrUnreachable, err)
	}
	return fmt.Errorf("list the releases of github.com/%s: %w", name, err)
}
