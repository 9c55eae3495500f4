package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// Releases reads the releases of projects on github.com, each project once. It
// is the tracker's source for release pins, and a notes.Lister.
type Releases struct {
	client   *github.Client
	projects sync.Map // "owner/name" → *api.Memo[lookup]
}

// release leaves out the assets, which are most of what GitHub sends.
type release struct {
	notes.Release
	published  time.Time
	prerelease bool
}

type lookup struct {
	releases []release
	err      error
}

// NewReleases leaves retries, deadlines and mirrors to client. The token, which
// may be empty, must be one for github.com.
func NewReleases(client *http.Client, token string) *Releases {
	authorized := *client
	authorized.Transport = tokenTransport{cmp.Or(client.Transport, http.DefaultTransport), token}
	return &Releases{client: github.NewClient(&authorized)}
}

// Tags lists the releases of "github.com/OWNER/NAME" that are not marked as
// pre-releases. Of a project that publishes none, it lists the git tags.
func (r *Releases) Tags(ctx context.Context, repository string) ([]string, error) {
	releases, err := r.list(ctx, repository)
	var tags []string
	for _, release := range releases {
		if !release.prerelease {
			tags = append(tags, release.Tag)
		}
	}
	return tags, err
}

// Inspect tells when a release was published.
func (r *Releases) Inspect(ctx context.Context, repository, tag string) (registry.Image, error) {
	releases, err := r.list(ctx, repository)
	if err != nil {
		return registry.Image{}, err
	}
	for _, release := range releases {
		if release.Tag == tag {
			return registry.Image{Uploaded: release.published}, nil
		}
	}
	return registry.Image{}, fmt.Errorf("%w: %s has no release %s", registry.ErrNotFound, repository, tag)
}

// Digest is empty for a release that exists.
func (r *Releases) Digest(ctx context.Context, repository, tag string) (string, error) {
	image, err := r.Inspect(ctx, repository, tag)
	return image.Digest, err
}

// Releases implements notes.Lister.
func (r *Releases) Releases(ctx context.Context, repository string) ([]notes.Release, error) {
	releases, err := r.list(ctx, repository)
	return api.Map(releases, func(r release) notes.Release { return r.Release }), err
}

func (r *Releases) list(ctx context.Context, repository string) ([]release, error) {
	project := strings.TrimPrefix(strings.ToLower(repository), "github.com/")
	if err := forge.CheckName(project); err != nil {
		return nil, err
	}
	memo, _ := r.projects.LoadOrStore(project, new(api.Memo[lookup]))
	found, cancelled := memo.(*api.Memo[lookup]).Get(func() (lookup, error) {
		releases, err := r.fetch(ctx, project)
		// A failure is kept too, unless it is only this caller who has given up.
		return lookup{releases, explainLookup(project, err)}, ctx.Err()
	})
	return found.releases, cmp.Or(found.err, cancelled)
}

func (r *Releases) fetch(ctx context.Context, project string) ([]release, error) {
	releases, err := api.All(ctx, cutOff(pages[*github.RepositoryRelease](r.client, "repos/"+project+"/releases", nil)), (*github.RepositoryRelease).GetTagName)
	releases = slices.DeleteFunc(releases, (*github.RepositoryRelease).GetDraft)
	if err != nil || len(releases) > 0 {
		return api.Map(releases, func(r *github.RepositoryRelease) release {
			return release{notes.Release{Tag: r.GetTagName(), Body: r.GetBody()}, r.GetPublishedAt().Time, r.GetPrerelease()}
		}), err
	}
	tags, err := api.All(ctx, cutOff(pages[*github.RepositoryTag](r.client, "repos/"+project+"/tags", nil)), (*github.RepositoryTag).GetName)
	return api.Map(tags, func(tag *github.RepositoryTag) release { return release{Release: notes.Release{Tag: tag.GetName()}} }), err
}

// explainLookup gives a failure the kind that a registry's would have.
func explainLookup(project string, err error) error {
	switch status := api.AsError(err).Status; {
	case err == nil:
		return nil
	case errors.Is(err, forge.ErrRateLimited):
		return fmt.Errorf("%w: the releases of github.com/%s; set GITHUB_TOKEN to raise GitHub's limit, or run again later", registry.ErrRateLimited, project)
	case status == http.StatusNotFound:
		return fmt.Errorf("%w: github.com/%s; check the name, and set GITHUB_TOKEN if it is private", registry.ErrNotFound, project)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w: the releases of github.com/%s; check GITHUB_TOKEN", registry.ErrDenied, project)
	}
	return fmt.Errorf("list the releases of github.com/%s: %w", project, err)
}

// tokenTransport sends the token to api.github.com alone, and turns failures into an *api.Error.
type tokenTransport struct {
	next  http.RoundTripper
	token string
}

func (t tokenTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.token != "" && req.URL.Scheme == "https" && req.URL.Host == "api.github.com" {
		authorized := req.Clone(req.Context())
		authorized.Header.Set("Authorization", bearer+t.token)
		// An organisation's IP allow list or single sign-on refuses tokens, also for what is public.
		if resp, err := t.send(authorized); api.AsError(err).Status != http.StatusForbidden || !errors.Is(err, forge.ErrRefused) {
			return resp, err
		}
	}
	return t.send(req)
}

func (t tokenTransport) send(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	return api.ReadReply(req, resp)
}
