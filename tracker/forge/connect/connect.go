// Package connect picks a forge and its credentials from what the operator
// gave: flags, the environment and the origin remote. Programs call [New],
// [Releases] and [GitLabReleases].
package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/gitea"
	"github.com/bumper/bumper/tracker/forge/github"
	"github.com/bumper/bumper/tracker/forge/gitlab"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// The kinds of forge.
const (
	GitHub = "github"
	Gitea  = "gitea"
	GitLab = "gitlab"
)

const publicGitHub = "https://github.com"

// Options are what the operator gave. All but Getenv may be empty.
type Options struct {
	Kind   string
	URL    string // the forge's address
	Remote string // the origin remote's URL
	Getenv func(string) string
	// Anonymous makes credentials optional, for a run that only reads.
	Anonymous bool
	forge.Network
}

func (o Options) kind() string {
	if strings.EqualFold(o.Kind, "forgejo") {
		return Gitea
	}
	return strings.ToLower(o.Kind)
}

// address is where the forge is, as far as that can be said without its kind.
func (o Options) address() string {
	location, _ := forge.ParseRemote(o.Remote) // a local path says nothing of a forge
	given := cmp.Or(o.URL, location.URL)
	switch o.kind() {
	case GitLab:
		return cmp.Or(given, namedGitLab(o.Getenv), publicGitLab)
	case "":
		return cmp.Or(given, o.Getenv("GITHUB_SERVER_URL"), pipelineServer(o.Getenv), publicGitHub)
	}
	return cmp.Or(given, o.Getenv("GITHUB_SERVER_URL"), publicGitHub)
}

// Forge is a Host, and what was worked out on the way to it.
type Forge struct {
	forge.Host
	Kind string
	URL  string
}

// Locate reads the URL of a git remote as this forge spells it.
func (f *Forge) Locate(remote string) (forge.Location, error) {
	if f.Kind == GitLab {
		return forge.ParseNested(remote, f.URL)
	}
	return forge.ParseRemote(remote)
}

// CheckName returns an error unless a repository on this forge can have the name.
func (f *Forge) CheckName(name string) error {
	if f.Kind == GitLab {
		return forge.CheckNestedName(name)
	}
	return forge.CheckName(name)
}

// New connects. Its errors are mistakes of usage.
func New(ctx context.Context, opts Options) (*Forge, error) {
	address, err := api.ParseURL(opts.address())
	if err != nil {
		return nil, err
	}
	if opts.Transport, err = trustPipeline(opts); err != nil {
		return nil, err
	}
	f := &Forge{URL: address.String()}
	if f.Kind, err = chooseKind(ctx, f.URL, opts); err != nil {
		return nil, err
	}
	switch f.Kind {
	case GitHub:
		f.Host, err = newGitHub(f.URL, opts)
	case Gitea:
		f.Host, err = newGitea(f.URL, opts)
	case GitLab:
		if f.URL, err = gitLabAddress(opts); err == nil {
			f.Host, err = newGitLab(f.URL, opts)
		}
	default:
		err = fmt.Errorf("unknown forge %q; use github, gitlab, gitea or local", opts.Kind)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// chooseKind never guesses, since a wrong guess would hand a token to a stranger.
func chooseKind(ctx context.Context, address string, opts Options) (string, error) {
	kind, known := opts.kind(), kindOf(address, opts.Getenv)
	switch {
	case (kind == GitHub || kind == Gitea || kind == GitLab) && known != "" && kind != known && opts.URL == "":
		return "", fmt.Errorf("%s is no %s server; name the server with --forge-url", address, kind)
	case kind != "" || known != "":
		return cmp.Or(kind, known), nil
	case gitea.Serves(ctx, address, opts.Network):
		return Gitea, nil
	}
	if root, err := gitLabAddress(opts); err == nil && gitlab.Serves(ctx, root, opts.Network) {
		return GitLab, nil
	}
	return "", fmt.Errorf("cannot tell which forge %s is; pass --forge github, gitlab, gitea or local", address)
}

// Detect names the kind of forge that a remote is on, or returns "" where
// neither its host nor the CI environment tells. It makes no request.
func Detect(remote string, getenv func(string) string) string {
	location, err := forge.ParseRemote(remote)
	if err != nil {
		return ""
	}
	return kindOf(location.URL, getenv)
}

func kindOf(address string, getenv func(string) string) string {
	switch host := hostOf(address); {
	case host == "github.com", strings.HasSuffix(host, ".ghe.com"):
		return GitHub
	case host == "gitea.com", host == "codeberg.org":
		return Gitea
	case host == "gitlab.com", host != "" && (host == hostOf(namedGitLab(getenv)) || host == hostOf(pipelineServer(getenv))):
		return GitLab
	case host != hostOf(getenv("GITHUB_SERVER_URL")):
		return ""
	case getenv("GITEA_ACTIONS")+getenv("FORGEJO_ACTIONS") != "": // their runners set GitHub's variables too
		return Gitea
	}
	return GitHub
}

func hostOf(address string) string {
	u, err := api.ParseURL(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(u.Host, "api.")
}

func newGitHub(address string, opts Options) (forge.Host, error) {
	settings := github.Options{URL: address, Token: gitHubToken(opts.Getenv), AppID: variable(opts.Getenv, appID), Network: opts.Network}
	var err error
	if settings.AppID != "" {
		settings.AppKey, err = appKey(opts.Getenv)
	} else if settings.Token == "" && !opts.Anonymous {
		err = errors.New("no token for GitHub; set GITHUB_TOKEN or GH_TOKEN, or " + appID + " and " + appKeyText + " for an App")
	}
	if err != nil {
		return nil, err
	}
	return github.New(settings)
}

func newGitea(address string, opts Options) (forge.Host, error) {
	token := variable(opts.Getenv, "GITEA_TOKEN", "FORGEJO_TOKEN")
	if token == "" && !opts.Anonymous {
		return nil, fmt.Errorf("no token for Gitea; make one at %s/user/settings/applications and set GITEA_TOKEN", address)
	}
	return gitea.New(gitea.Options{URL: address, Token: token, Network: opts.Network})
}
