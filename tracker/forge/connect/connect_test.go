package connect

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func environment(text string) func(string) string {
	return func(name string) string {
		for variable := range strings.SplitSeq(text, " ") {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

// internet has one Gitea and one GitLab, and records where tokens go.
type internet struct{ tokens []string }

func (i *internet) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	switch token := r.Header.Get("Authorization"); {
	case token != "":
		i.tokens = append(i.tokens, r.URL.Host+" "+token)
		_, _ = io.WriteString(w, `{}`)
	case r.URL.String() == "https://tea.example.com/api/v1/version":
		_, _ = io.WriteString(w, `{"version":"1.25.5"}`)
	case r.URL.String() == "https://lab.example.com/api/v4/version":
		w.Header().Set("X-Gitlab-Meta", "{}")
		w.WriteHeader(http.StatusUnauthorized)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	return w.Result(), nil
}

func TestWhichTokenGoesWhere(t *testing.T) {
	const both = "GITHUB_TOKEN=hub\n GITEA_TOKEN=tea "
	for _, test := range []struct{ kind, url, remote, env, want, public string }{
		{"", "", "git@github.com:a/b.git", both, "api.github.com Bearer hub", "hub"},
		{"", "", "", "GH_TOKEN=gh", "api.github.com Bearer gh", "gh"},
		{"", "", "https://codeberg.org/a/b", both, "codeberg.org token tea", "hub"},
		{"", "", "https://tea.example.com/a/b", both, "tea.example.com token tea", ""},
		{"Forgejo", "git.example.com", "https://github.com/a/b", both, "git.example.com token tea", "hub"},
		{"github", "", "https://git.example.com/a/b", both, "git.example.com Bearer hub", ""},
		{"", "", "", both + "GITHUB_SERVER_URL=https://git.example.com", "git.example.com Bearer hub", ""},
		{"", "", "http://ci:3000/a/b", both + "GITHUB_SERVER_URL=http://ci:3000 GITEA_ACTIONS=true", "ci:3000 token tea", ""},

		{"", "", "https://bitbucket.org/a/b", both, "cannot tell which forge https://bitbucket.org is", ""},
		{"gitea", "", "https://github.com/a/b", both, "name the server with --forge-url", "hub"},
		{"bitbucket", "", "", both, `unknown forge "bitbucket"`, "hub"},
		{"", "https://me:secret@git.example.com", "", both, "with no user or password", ""},
		{"", "", "", "", "set GITHUB_TOKEN", ""},
		{"", "", "https://tea.example.com/a/b", "GITHUB_TOKEN=hub", "set GITEA_TOKEN", ""},
		{"", "", "", "BUMPER_APP_ID=1", "so set BUMPER_APP_PRIVATE_KEY", ""},
		{"", "", "", "BUMPER_APP_ID=1 BUMPER_APP_PRIVATE_KEY=secret", "not an RSA key", ""},
		{"", "", "", "BUMPER_APP_ID=1 BUMPER_APP_PRIVATE_KEY_FILE=secret", "does not name a file", ""},
	} {
		var network internet
		opts := Options{Kind: test.kind, URL: test.url, Remote: test.remote, Getenv: environment(test.env)}
		opts.Transport = &network
		f, err := New(t.Context(), opts)
		if err == nil {
			_, err = f.Repo("a/b").Info(t.Context())
		}
		got := strings.Join(network.tokens, ", ")
		if err != nil && (got != "" || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "secret")) || err == nil && got != test.want {
			t.Errorf("%+v: sent %q, %v", test, got, err)
		}
		if public := PublicToken(opts); public != test.public {
			t.Errorf("%+v: the token for github.com is %q", test, public)
		}
	}
}

func TestWhereGitLabsTokenGoes(t *testing.T) {
	const (
		token    = "GITHUB_TOKEN=hub GITLAB_TOKEN=lab "
		pipeline = "GITLAB_CI=true CI_SERVER_URL=https://ci.example.com/lab CI_JOB_TOKEN=job "
	)
	for _, test := range []struct{ kind, url, remote, env, forge, releases string }{
		{"", "", "git@gitlab.com:a/b/c.git", token, "https://gitlab.com a/b/c: gitlab.com Bearer lab", "gitlab.com Bearer lab"},
		{"gitlab", "", "", token, "https://gitlab.com : gitlab.com Bearer lab", "gitlab.com Bearer lab"},
		{"", "", "https://lab.example.com/a/b/c", token, "https://lab.example.com a/b/c: lab.example.com Bearer lab", ""},
		{"gitlab", "", "git@lab.example.com:a/b/c", token, "https://lab.example.com a/b/c: lab.example.com Bearer lab", "lab.example.com Bearer lab"},
		{"", "", "git@ci.example.com:a/b/c", token + "GITLAB_HOST=ci.example.com/lab", "https://ci.example.com/lab a/b/c: ci.example.com Bearer lab", "ci.example.com Bearer lab"},
		{"", "", "https://gitlab-ci-token:job@ci.example.com/lab/a/b/c.git", token + pipeline, "https://ci.example.com/lab a/b/c: ci.example.com Bearer lab", "ci.example.com Bearer lab"},
		{"", "", "", token + pipeline, "https://ci.example.com/lab : ci.example.com Bearer lab", "ci.example.com Bearer lab"},
		{"", "", "git@github.com:a/b", token, "https://github.com a/b: api.github.com Bearer hub", ""},
		{"", "", "git@github.com:a/b", token + "GITLAB_HOST=gitlab.com", "https://github.com a/b: api.github.com Bearer hub", "gitlab.com Bearer lab"},

		{"", "", "git@gitlab.com:a/b", token + "GITLAB_HOST=lab.example.com", "pass --forge-url with the one that GITLAB_TOKEN is for", "lab.example.com Bearer lab"},
		{"gitlab", "", "git@github.com:a/b", token, "is no gitlab server", ""},
		{"github", "", "git@gitlab.com:a/b", "GITHUB_TOKEN=hub", "is no github server", ""},
		{"", "", "git@gitlab.com:a/b", "GITHUB_TOKEN=hub", "personal_access_tokens and set GITLAB_TOKEN", ""},
		{"", "", "", pipeline, "CI_JOB_TOKEN can clone and read releases, but cannot open merge requests", "ci.example.com Bearer job"},
		{"", "", "", pipeline + "GITLAB_TOKEN=job", "GITLAB_TOKEN holds a job's token", "ci.example.com Bearer job"},
		{"", "gitlab.com", "", pipeline, "no token for GitLab", ""},
	} {
		var network internet
		opts := Options{Kind: test.kind, URL: test.url, Remote: test.remote, Getenv: environment(test.env)}
		opts.Transport = &network
		f, err := New(t.Context(), opts)
		got := fmt.Sprint(err)
		if err == nil {
			location, _ := f.Locate(test.remote)
			_, _ = f.Repo("a/b").Info(t.Context())
			got = f.URL + " " + location.Name + ": " + strings.Join(network.tokens, ", ")
		}
		if err == nil && got != test.forge || err != nil && (len(network.tokens) > 0 || !strings.Contains(got, test.forge)) {
			t.Errorf("%+v: got %s", test, got)
		}
		network.tokens = nil
		releases := GitLabReleases(&http.Client{Transport: &network}, opts)
		for _, server := range []string{"gitlab.com", "lab.example.com", "ci.example.com/lab", "github.com"} {
			_, _ = releases.Tags(t.Context(), server+"/a/b")
		}
		if got := strings.Join(network.tokens, ", "); got != test.releases {
			t.Errorf("%+v: releases are read with %q", test, got)
		}
	}
}
