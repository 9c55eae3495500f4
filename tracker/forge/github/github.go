// Package github is the forge for github.com and GitHub Enterprise, and the
// source of upstream releases. Programs call [NewReleases].
package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
	"github.com/bumper/bumper/tracker/lists"
)

const bodyLimit = 65536

// Options say where GitHub is and who asks. An App outranks a token.
type Options struct {
	URL   string // the web address, or the API's
	Token string
	// AppID is the App's ID or client ID, and AppKey its private key in PEM form.
	AppID  string
	AppKey []byte
	forge.Network
}

type host struct {
	web, rest *url.URL
	server    *api.Server
	token     string
	app       *app // nil with a token
	user      netutil.Memo[string]
	bot       netutil.Memo[*github.User] // the App's
}

// New returns the Host and makes no request.
func New(opts Options) (forge.Host, error) {
	address, err := api.ParseURL(opts.URL)
	if err != nil {
		return nil, err
	}
	h := &host{token: opts.Token}
	h.web, h.rest = addresses(*address)
	h.server = api.NewServer(h.rest, opts.Network)
	if opts.AppID != "" {
		if h.app, err = newApp(opts.AppID, opts.AppKey, h.server.Now, h.client); err != nil {
			return nil, err
		}
	}
	return h, nil
}

func addresses(given url.URL) (web, rest *url.URL) {
	web, rest = &given, new(given)
	if name := strings.TrimPrefix(given.Host, "api."); name == "github.com" || strings.HasSuffix(name, ".ghe.com") {
		return &url.URL{Scheme: "https", Host: name}, &url.URL{Scheme: "https", Host: "api." + name, Path: "/"}
	}
	web.Path = strings.TrimSuffix(given.Path, "/api/v3")
	rest.Path = web.Path + "/api/v3/"
	return web, rest
}

func (h *host) client(credentials api.Credentials) *github.Client {
	client := github.NewClient(h.server.Client(credentials))
	client.BaseURL = h.rest
	return client
}

// publicClient reaches github.com through base, whichever forge a run works on.
func publicClient(base *http.Client, credentials api.Credentials) *github.Client {
	return github.NewClient(api.PublicClient(base, &url.URL{Scheme: "https", Host: "api.github.com"}, credentials))
}

const bearer = "Bearer "

func (h *host) credentials(owner string) api.Credentials {
	if h.app != nil {
		return h.app.credentials(owner)
	}
	return api.Bearer(h.token)
}

// login names the user that our writes are attributed to: nobody, without a token.
func (h *host) login(ctx context.Context, client *github.Client) (string, error) {
	return h.user.Try(ctx, "", func() (string, error) {
		if h.app == nil && h.token == "" {
			return "", nil
		}
		if h.app == nil {
			if user, _, err := client.Users.Get(ctx, ""); !errors.Is(err, forge.ErrRefused) {
				return user.GetLogin(), err
			}
		}
		// REST has no user for the token of a workflow or an App. If GraphQL refuses too, we find our issues by label alone.
		data, _, err := h.graphQL(ctx, client, `query { viewer { login } }`, nil)
		return data.Viewer.Login, err
	})
}

func (h *host) Repo(name string) forge.Repo {
	r := &repo{host: h}
	r.owner, r.name, _ = strings.Cut(name, "/")
	r.client = h.client(h.credentials(r.owner))
	if h.app != nil {
		return appRepo{r}
	}
	return r
}

func (h *host) Repositories(ctx context.Context, owner string) ([]forge.Repository, error) {
	client := h.client(h.credentials(owner))
	found, err := api.All(ctx, pages[*github.Repository](client, "orgs/"+owner+"/repos", url.Values{"sort": {"full_name"}}), (*github.Repository).GetFullName)
	if api.AsError(err).Status == http.StatusNotFound {
		found, err = h.userRepositories(ctx, client, owner)
	}
	return lists.Map(found, h.toRepository), api.Doing(err, "list the repositories of %s", owner)
}

func (h *host) userRepositories(ctx context.Context, client *github.Client, user string) ([]*github.Repository, error) {
	self, err := h.login(ctx, client)
	if err != nil {
		return nil, err
	}
	path := "users/" + user + "/repos"
	if strings.EqualFold(self, user) {
		path = "user/repos" // only this list has the private ones
	}
	return api.All(ctx, pages[*github.Repository](client, path, url.Values{"type": {"owner"}}), (*github.Repository).GetFullName)
}

func (h *host) toRepository(r *github.Repository) forge.Repository {
	page := h.web.JoinPath(r.GetFullName()).String()
	return forge.Repository{
		Name:          r.GetFullName(),
		DefaultBranch: r.GetDefaultBranch(),
		URL:           page,
		CloneURL:      page + ".git",
		Archived:      r.GetArchived() || r.GetDisabled() || r.GetMirrorURL() != "",
		Fork:          r.GetFork(),
		HasIssues:     r.GetHasIssues(),
	}
}

type repo struct {
	host        *host
	client      *github.Client
	owner, name string
	details     netutil.Memo[*github.Repository]
	rules       netutil.Memo[[]branchRule] // by branch
}

func (r *repo) path(format string, args ...any) string {
	return "repos/" + r.owner + "/" + r.name + fmt.Sprintf(format, args...)
}

func (r *repo) BodyLimit() int { return bodyLimit }

func (r *repo) Token(ctx context.Context) (string, error) {
	header, err := r.host.credentials(r.owner)(ctx, "")
	return strings.TrimPrefix(header, bearer), err
}

func (r *repo) Info(ctx context.Context) (forge.Repository, error) {
	details, err := r.get(ctx)
	if err != nil {
		return forge.Repository{}, err
	}
	return r.host.toRepository(details), nil
}

func (r *repo) get(ctx context.Context) (*github.Repository, error) {
	return r.details.Try(ctx, "", func() (*github.Repository, error) {
		details, _, err := r.client.Repositories.Get(ctx, r.owner, r.name)
		return details, api.Doing(err, "look up %s/%s", r.owner, r.name)
	})
}
