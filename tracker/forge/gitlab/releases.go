package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// Releases reads the releases of projects on gitlab.com and on the operator's own GitLab,
// named "HOST/GROUP/…/NAME".
type Releases struct {
	api.Source
	servers []server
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
	r := &Releases{}
	r.Locate, r.Now = r.project, time.Now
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

func (r *Releases) project(repository string) (api.Project, error) {
	s, path := r.locate(repository)
	if path == "" {
		return api.Project{}, fmt.Errorf("%q is no project on gitlab.com or on your own GitLab, which GITLAB_HOST names", repository)
	}
	releases := api.MapPage(pages(s.client.Releases.ListReleases, path, &gitlab.ListReleasesOptions{ListOptions: fullPages()}), toRelease)
	tags := pages(s.client.Tags.ListTags, path, &gitlab.ListTagsOptions{ListOptions: fullPages()})
	return api.Project{
		Name: s.web.Host + s.web.Path + "/" + path,
		Releases: func(ctx context.Context) ([]api.Release, bool, error) {
			found, more, err := releases(ctx)
			if api.AsError(err).Status == http.StatusForbidden && errors.Is(err, forge.ErrRefused) { // the project has releases switched off
				return nil, false, nil
			}
			return found, more, err
		},
		Tags:     api.MapPage(tags, func(t *gitlab.Tag) api.Release { return api.Release{Tag: t.Name} }),
		Remedies: api.Remedies{Limited: "run again later", Absent: "check the name, and if it is private, " + s.access, Denied: s.access},
	}, nil
}

func toRelease(r *gitlab.Release) api.Release {
	release := api.Release{Tag: r.TagName, Body: r.Description, Draft: r.UpcomingRelease}
	if r.ReleasedAt != nil {
		release.Published = *r.ReleasedAt
	}
	return release
}
