// Package gitlab is the forge for gitlab.com and self-managed GitLab, and the
// source of the releases there. Programs get both from package connect.
package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

// bodyLimit is ours: GitLab stores a megabyte, but nobody reads more.
const bodyLimit = 65536

// Options say where GitLab is and who asks.
type Options struct {
	URL   string // the web address, or the API's
	Token string
	forge.Network
}

type host struct {
	web    *url.URL
	token  string
	client *gitlab.Client
	now    func() time.Time
	sleep  func(context.Context, time.Duration) error

	user     netutil.Memo[string]
	projects netutil.Memo[*gitlab.Project] // by name in lower case
	names    sync.Map                      // of those projects, by ID
}

// New returns the Host and makes no request.
func New(opts Options) (forge.Host, error) {
	web, err := webAddress(opts.URL)
	if err != nil {
		return nil, err
	}
	server := api.NewServer(web, opts.Network)
	client, err := newClient(web, server.Client(api.Bearer(opts.Token)))
	if err != nil {
		return nil, err
	}
	return &host{web: web, token: opts.Token, client: client, now: server.Now, sleep: server.Sleep}, nil
}

func webAddress(given string) (*url.URL, error) {
	web, err := api.ParseURL(given)
	if err == nil {
		web.Path = strings.TrimSuffix(web.Path, "/api/v4")
	}
	return web, err
}

// newClient leaves credentials, retries and rate limits to the HTTP client.
func newClient(web *url.URL, through *http.Client) (*gitlab.Client, error) {
	return gitlab.NewAuthSourceClient(gitlab.Unauthenticated{}, gitlab.WithBaseURL(web.String()),
		gitlab.WithHTTPClient(through), gitlab.WithoutRetries(), gitlab.WithCustomLimiter(unlimited{}))
}

type unlimited struct{}

func (unlimited) Wait(context.Context) error { return nil }

// Serves reports whether the server at address says that it is a GitLab, which
// it does also when it refuses. It asks once, with no token.
func Serves(ctx context.Context, address string, network forge.Network) bool {
	network.Sleep = func(context.Context, time.Duration) error { return errors.ErrUnsupported }
	h, err := New(Options{URL: address, Network: network})
	if err != nil {
		return false
	}
	_, _, err = h.(*host).client.Version.GetVersion(gitlab.WithContext(ctx))
	return api.AsError(err).Header.Get("X-Gitlab-Meta") != ""
}

// one drops the response of a call, and takes a reply of null for an empty one.
func one[T any](reply *T, _ *gitlab.Response, err error) (*T, error) {
	if reply == nil {
		reply = new(T)
	}
	return reply, err
}

// fullPages goes into the options of every list.
func fullPages() gitlab.ListOptions { return gitlab.ListOptions{PerPage: 100} }

// lister is any of the client's calls that list what belongs to a project, a group or a user.
type lister[Options, T any] func(owner any, opts *Options, more ...gitlab.RequestOptionFunc) ([]*T, *gitlab.Response, error)

// pages asks by number. GitLab's links name its external address, which may not be ours.
func pages[Options, T any](list lister[Options, T], owner string, opts *Options) api.Page[*T] {
	number := int64(1)
	return func(ctx context.Context) ([]*T, bool, error) {
		items, resp, err := list(owner, opts, gitlab.WithContext(ctx), gitlab.WithOffsetPaginationParameters(number))
		if err != nil {
			return nil, false, err
		}
		number++
		return slices.DeleteFunc(items, func(item *T) bool { return item == nil }), resp.NextPage > 0 || resp.NextLink != "", nil
	}
}

// login is empty without a token, or for one that may not ask whose it is.
func (h *host) login(ctx context.Context) (string, error) {
	return h.user.Try(ctx, "", func() (string, error) {
		if h.token == "" {
			return "", nil
		}
		self, err := one(h.client.Users.CurrentUser(gitlab.WithContext(ctx)))
		if errors.Is(err, forge.ErrRefused) {
			return "", nil
		}
		return self.Username, err
	})
}

// Repositories takes in a group's subgroups, but not what is only shared with it.
func (h *host) Repositories(ctx context.Context, owner string) ([]forge.Repository, error) {
	id := func(p *gitlab.Project) int64 { return p.ID }
	found, err := api.All(ctx, pages(h.client.Groups.ListGroupProjects, owner, &gitlab.ListGroupProjectsOptions{
		ListOptions: fullPages(), IncludeSubGroups: new(true), WithShared: new(false), OrderBy: new("id"), Sort: new("asc"),
	}), id)
	if api.AsError(err).Status == http.StatusNotFound && !strings.Contains(owner, "/") {
		found, err = api.All(ctx, pages(h.client.Projects.ListUserProjects, owner, &gitlab.ListProjectsOptions{ListOptions: fullPages()}), id)
	}
	return lists.Map(found, h.toRepository), api.Doing(err, "list the repositories of %s", owner)
}

func (h *host) toRepository(p *gitlab.Project) forge.Repository {
	// Not the server's http_url_to_repo, which may name a host that the token was not given for.
	page := h.web.JoinPath(p.PathWithNamespace).String()
	return forge.Repository{
		Name:          p.PathWithNamespace,
		DefaultBranch: p.DefaultBranch,
		URL:           page,
		CloneURL:      page + ".git",
		Archived:      p.Archived || p.Mirror || p.MarkedForDeletionOn != nil || p.MergeRequestsAccessLevel == gitlab.DisabledAccessControl,
		Fork:          p.ForkedFromProject != nil,
		Empty:         p.EmptyRepo,
		HasIssues:     p.IssuesAccessLevel != gitlab.DisabledAccessControl,
	}
}

func (h *host) project(ctx context.Context, name string) (*gitlab.Project, error) {
	return h.projects.Try(ctx, strings.ToLower(name), func() (*gitlab.Project, error) {
		p, err := one(h.client.Projects.GetProject(name, nil, gitlab.WithContext(ctx)))
		switch {
		case err == nil:
			h.names.Store(p.ID, p.PathWithNamespace)
		case h.token == "" && api.AsError(err).Status == http.StatusNotFound:
			err = fmt.Errorf("%w; a private project needs GITLAB_TOKEN, even for a dry run", err)
		}
		return p, api.Doing(err, "look up %s", name)
	})
}

func (h *host) Repo(name string) forge.Repo { return &repo{host: h, name: name} }

type repo struct {
	*host
	name    string
	members netutil.Memo[int64] // by login; 0 for who is none
}

// id names the project by its number once that is known: GitLab takes no write
// under the old name of a project that has moved.
func (r *repo) id() string {
	if p := r.projects.Peek(strings.ToLower(r.name)); p != nil {
		return fmt.Sprint(p.ID)
	}
	return r.name
}

func (r *repo) BodyLimit() int                        { return bodyLimit }
func (r *repo) Token(context.Context) (string, error) { return r.token, nil }

func (r *repo) Info(ctx context.Context) (forge.Repository, error) {
	p, err := r.project(ctx, r.name)
	if err != nil {
		return forge.Repository{}, err
	}
	return r.toRepository(p), nil
}
