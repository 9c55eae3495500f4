package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/internal/lists"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// Releases reads the releases of projects on gitlab.com and on the operator's own
// GitLab, each page once. It is a source for release pins, and a notes.Lister. Its
// methods take a project as "HOST/GROUP/…/NAME".
type Releases struct {
	servers  []server
	now      func() time.Time
	projects netutil.Memo[*api.Upstream] // by address
}

type server struct {
	web    *url.URL
	client *gitlab.Client
	// access says how to get at a project that the server hides.
	access string
}

// NewReleases leaves retries, deadlines and mirrors to client. The token goes only
// to the server at address, which may be gitlab.com. Without a valid address it goes nowhere.
func NewReleases(client *http.Client, address, token string) *Releases {
	r := &Releases{now: time.Now}
	r.add(client, address, token, "set GITLAB_TOKEN to a token that may read it")
	r.add(client, "gitlab.com", "", "set GITLAB_HOST to gitlab.com and GITLAB_TOKEN to a token that may read it")
	return r
}

func (r *Releases) add(base *http.Client, address, token, access string) {
	web, err := webAddress(address)
	if err != nil {
		return
	}
	if client, err := newClient(web, api.PublicClient(base, web, api.Bearer(token))); err == nil {
		r.servers = append(r.servers, server{web, client, access})
	}
}

// Project finds the project in the address of one of its pages or of its git
// repository, or in its name. It returns that name and the project's page, or
// nothing for an address that is on neither server.
func (r *Releases) Project(address string) (repository, page string) {
	s, path := r.locate(address)
	if path == "" {
		return "", ""
	}
	return s.web.Host + s.web.Path + "/" + path, s.web.JoinPath(path).String()
}

func (r *Releases) locate(address string) (server, string) {
	address, _, _ = strings.Cut(strings.TrimPrefix(address, "git+"), "/-/")
	address, _, _ = strings.Cut(address, "#")
	if !strings.Contains(address, "://") && !strings.Contains(address, "@") {
		address = "https://" + address
	}
	for _, s := range r.servers {
		location, err := forge.ParseNested(address, s.web.String())
		if err != nil {
			continue
		}
		// SSH has a port of its own, but another port of the web is another server.
		if web, _ := api.ParseURL(location.URL); web != nil && web.Path == s.web.Path &&
			(web.Host == s.web.Host || web.Host == s.web.Hostname() && !strings.HasPrefix(address, "http")) {
			return s, location.Name
		}
	}
	return server{}, ""
}

// Tags lists the releases that are out. Of a project that publishes none, it lists
// the git tags. If a page fails, it lists nothing.
func (r *Releases) Tags(ctx context.Context, repository string) ([]string, error) {
	releases, err := r.list(ctx, repository)
	if err != nil {
		return nil, err
	}
	return lists.Map(releases, func(r api.Release) string { return r.Tag }), nil
}

// Inspect tells when a release came out.
func (r *Releases) Inspect(ctx context.Context, repository, tag string) (registry.Image, error) {
	releases, err := r.list(ctx, repository)
	for _, release := range releases {
		if release.Tag == tag {
			return registry.Image{Uploaded: release.Published}, nil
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
	s, path := r.locate(repository)
	if path == "" {
		return nil, fmt.Errorf("%q is no project on gitlab.com or on your own GitLab, which GITLAB_HOST names", repository)
	}
	project := r.projects.Get(strings.ToLower(s.web.JoinPath(path).String()), func() *api.Upstream { return s.upstream(path) })
	releases, err := project.List(ctx, r.now)
	return releases, s.explain(repository, err)
}

func (s server) upstream(path string) *api.Upstream {
	releases := api.MapPage(pages(s.client.Releases.ListReleases, path, &gitlab.ListReleasesOptions{ListOptions: fullPages()}), toRelease)
	tags := pages(s.client.Tags.ListTags, path, &gitlab.ListTagsOptions{ListOptions: fullPages()})
	return api.NewUpstream(func(ctx context.Context) ([]api.Release, bool, error) {
		found, more, err := releases(ctx)
		if api.AsError(err).Status == http.StatusForbidden && errors.Is(err, forge.ErrRefused) { // the project has releases switched off
			return nil, false, nil
		}
		return found, more, err
	}, api.MapPage(tags, func(t *gitlab.Tag) api.Release { return api.Release{Tag: t.Name} }))
}

func toRelease(r *gitlab.Release) api.Release {
	release := api.Release{Tag: r.TagName, Body: r.Description, Draft: r.UpcomingRelease}
	if r.ReleasedAt != nil {
		release.Published = *r.ReleasedAt
	}
	return release
}

// explain wraps a failure in the matching error of package registry.
func (s server) explain(name string, err error) error {
	switch status := api.AsError(err).Status; {
	case err == nil:
		return nil
	case errors.Is(err, forge.ErrRateLimited), errors.Is(err, registry.ErrRateLimited):
		return fmt.Errorf("%w: the releases of %s; run again later", registry.ErrRateLimited, name)
	case status == http.StatusNotFound:
		return fmt.Errorf("%w: %s; check the name, and if it is private, %s", registry.ErrNotFound, name, s.access)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%w: the releases of %s; %s", registry.ErrDenied, name, s.access)
	case api.Transient(err) && !errors.Is(err, registry.ErrUnreachable):
		err = fmt.Errorf("%w: %w", registry.ErrUnreachable, err)
	}
	return fmt.Errorf("list the releases of %s: %w", name, err)
}
