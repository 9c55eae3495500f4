package connect

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/gitlab"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

const (
	publicGitLab = "https://gitlab.com"
	gitLabToken  = "GITLAB_TOKEN"
	jobToken     = "CI_JOB_TOKEN"
	// jobTokenPrefix begins every job token since GitLab 16.9.
	jobTokenPrefix = "glcbt-"
)

var errJobToken = errors.New(jobToken + " can clone and read releases, but cannot open merge requests or issues; " +
	"make a project or group access token with the api scope and the Developer role, and save it as the masked CI/CD variable " + gitLabToken)

// namedGitLab is the server that the environment names, as glab reads it or as
// a pipeline sets it. GITLAB_TOKEN is taken to be for that one.
func namedGitLab(getenv func(string) string) string {
	return cmp.Or(variable(getenv, "GITLAB_HOST"), pipelineServer(getenv))
}

func pipelineServer(getenv func(string) string) string {
	if getenv("GITLAB_CI") == "" {
		return ""
	}
	return variable(getenv, "CI_SERVER_URL")
}

// trustPipeline returns a transport that knows the runner's certificates, if the forge is the runner's server.
func trustPipeline(opts Options) (http.RoundTripper, error) {
	server, file := netutil.PipelineCA(opts.Getenv)
	standard, isStandard := cmp.Or(opts.Transport, http.DefaultTransport).(*http.Transport)
	if file == "" || !isStandard || hostnameOf(server) != hostnameOf(opts.address()) {
		return opts.Transport, nil
	}
	standard = standard.Clone()
	return standard, netutil.Trust(standard, []string{file})
}

// gitLabAddress is that of a forge that is known to be a GitLab. A remote does not
// show where the server's own path ends and the groups begin, so that is taken to be
// the root unless the operator or the environment says more.
func gitLabAddress(opts Options) (string, error) {
	named := namedGitLab(opts.Getenv)
	address := cmp.Or(opts.URL, named, publicGitLab)
	switch location, err := forge.ParseNested(opts.Remote, ""); {
	case opts.URL != "" || err != nil:
	case named == "":
		address = location.URL
	case hostnameOf(named) != hostnameOf(location.URL):
		return "", fmt.Errorf("origin is on %s, but the environment names the GitLab at %s; pass --forge-url with the one that %s is for",
			hostOf(location.URL), hostOf(named), gitLabToken)
	}
	web, err := api.ParseURL(address)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(web.String(), "/api/v4"), nil
}

func hostnameOf(address string) string {
	u, err := api.ParseURL(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

func newGitLab(address string, opts Options) (forge.Host, error) {
	token, job := variable(opts.Getenv, gitLabToken), variable(opts.Getenv, jobToken)
	switch {
	case job != "" && token == job, strings.HasPrefix(token, jobTokenPrefix):
		return nil, fmt.Errorf("%s holds a job's token: %w", gitLabToken, errJobToken)
	case token != "" || opts.Anonymous:
		return gitlab.New(gitlab.Options{URL: address, Token: token, Network: opts.Network})
	case job != "":
		return nil, fmt.Errorf("no token for GitLab: %w; a protected variable reaches only protected branches", errJobToken)
	}
	return nil, fmt.Errorf("no token for GitLab; make one with the api scope at %s/-/user_settings/personal_access_tokens and set %s", address, gitLabToken)
}

// GitLabReleases reads gitlab.com and the operator's own GitLab through client. That
// is the forge, where opts show without a request that it is a GitLab, or else the
// server that the environment names. It alone gets GITLAB_TOKEN, or in its own
// pipelines the job's token.
func GitLabReleases(client *http.Client, opts Options) *gitlab.Releases {
	own := namedGitLab(opts.Getenv)
	if cmp.Or(kindOf(opts.address(), opts.Getenv), opts.kind()) == GitLab {
		if address, err := gitLabAddress(opts); err == nil {
			own = address
		}
	}
	token := variable(opts.Getenv, gitLabToken)
	if token == "" && hostOf(own) == hostOf(pipelineServer(opts.Getenv)) {
		token = variable(opts.Getenv, jobToken)
	}
	return gitlab.NewReleases(client, own, token)
}
