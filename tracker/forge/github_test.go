package forge_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/forgetest"
	"github.com/bumper/bumper/tracker/forge/github"
)

// onlyGitHub is what needs the stand-in's levers.
var onlyGitHub = map[string]func(scene){
	"a large history":       largeHistory,
	"long lists":            longLists,
	"an App":                app,
	"an App's commit":       appCommit,
	"a workflow's token":    workflowToken,
	"a bot that only reads": readOnlyBot,
	"refusals":              refusals,
}

func TestGitHub(t *testing.T) {
	for name, test := range onlyGitHub {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newScene(t, forgetest.GitHub(t)))
		})
	}
}

func (s scene) as(opts github.Options) forge.Host {
	s.Helper()
	opts.URL = s.forge.URL
	host, err := github.New(opts)
	s.ok(err)
	return host
}

func (s scene) refused(err error, want string) {
	s.Helper()
	if !errors.Is(err, forge.ErrRefused) || !strings.Contains(err.Error(), want) {
		s.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func largeHistory(s scene) {
	standIn := s.forge.StandIn
	s.open("bumper/open")
	for _, branch := range []string{"bumper/labelled", "bumper/searched", "bumper/irrelevant"} {
		s.person.Close(s.open(branch).Number)
	}
	s.ok(s.repo.AddLabels(s.Context(), 2, []string{"bumper"}))
	standIn.AddHistory(s.person, 5000)
	recent := s.open("bumper/recent")
	s.person.Close(recent.Number)
	for _, number := range []int{1, 2, recent.Number} {
		standIn.Unindex(s.person, number)
	}
	before := len(standIn.Requests())
	s.equal("ours", s.ours(forge.Query{Matters: func(body string) bool { return !strings.Contains(body, "irrelevant") }}),
		[]string{"bumper/recent closed", "bumper/searched closed", "bumper/labelled closed", "bumper/open open"})
	s.equal("requests: facts, two lists, search, label and two old ones", len(standIn.Requests())-before, 7)
}

func longLists(s scene) {
	created, err := s.repo.CreateIssue(s.Context(), "Dashboard", "", []string{"bumper"})
	s.ok(err)
	s.ok(s.repo.EditIssue(s.Context(), created.Number, forge.Edit{Close: true}))
	created.Open = false
	s.person.Close(s.open("bumper/declined").Number)
	s.ok(s.repo.AddLabels(s.Context(), 2, []string{"bumper"}))
	s.forge.StandIn.Unindex(s.person, 2)
	s.forge.StandIn.AddLabelledHistory(s.person, 1200, "bumper")

	found, err := s.repo.Issues(s.Context(), "bumper")
	s.ok(err)
	s.equal("the issue on page 13", found, []forge.Issue{created})
	s.equal("the pull request on page 13", s.ours(forge.Query{Matters: func(body string) bool { return body != "" }}), []string{"bumper/declined closed"})
}

func app(s scene) {
	id, key := s.forge.StandIn.InstallApp()
	s.repo = s.as(github.Options{AppID: id, AppKey: key}).Repo(s.person.Name)
	s.open("bumper/a")
	s.equal("the author", s.person.Pulls()[0].Author, "bumps[bot]")
	first, err := s.repo.Token(s.Context())
	s.ok(err)

	s.forge.StandIn.ExpireTokens()
	created, err := s.repo.CreateIssue(s.Context(), "Dashboard", "", nil)
	s.ok(err)
	found, err := s.repo.Issues(s.Context(), "bumper")
	s.ok(err)
	s.equal("issues", found, []forge.Issue{created})
	second, _ := s.repo.Token(s.Context())
	if second == first {
		s.Error("git would get the token that has expired")
	}
	found, err = s.as(github.Options{Token: second}).Repo(s.person.Name).Issues(s.Context(), "bumper")
	s.ok(err)
	s.equal("issues, when a workflow hands over the App's token", found, []forge.Issue{created})

	// The stand-in's tokens last an hour, and its clock does not move.
	var ahead time.Duration
	now := func() time.Time { defer func() { ahead = 0 }(); return time.Now().Add(ahead) }
	fork := s.as(github.Options{AppID: id, AppKey: key, Network: forge.Network{Now: now}}).Repo(forgetest.Bot + "/fork")
	var tokens []string
	for _, ahead = range []time.Duration{0, 30 * time.Minute, 50 * time.Minute} {
		token, err := fork.Token(s.Context())
		s.ok(err)
		tokens = append(tokens, token)
	}
	s.equal("renewed at 30 and 50 minutes", []bool{tokens[1] != tokens[0], tokens[2] != tokens[1]}, []bool{false, true})

	if _, err := s.as(github.Options{AppID: "8", AppKey: key}).Repo(s.person.Name).Info(s.Context()); !errors.Is(err, forge.ErrBadToken) {
		s.Errorf("another App's key gives %v", err)
	}
}

func appCommit(s scene) {
	if _, signs := s.repo.(forge.Signer); signs {
		s.Error("GitHub signs nothing for a user's token")
	}
	id, key := s.forge.StandIn.InstallApp()
	signer := s.as(github.Options{AppID: id, AppKey: key}).Repo(s.person.Name).(forge.Signer)
	name, email, err := signer.Author(s.Context())
	s.ok(err)
	const emptyBlob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
	parent := s.person.Branches()["main"]
	commit, err := signer.SignCommit(s.Context(), forge.Commit{
		Message: "Bump\n", Parent: parent, ParentTree: strings.TrimSpace(s.person.Git("rev-parse", "main^{tree}")),
		Changes: []forge.Change{
			{Path: "a.yaml", Mode: "100644"}, {Path: "empty", Mode: "100644", ID: emptyBlob},
			{Path: "in/run", Mode: "100755", ID: "any", Content: []byte("1\n")}, {Path: "module", Mode: "160000", ID: parent},
		},
	})
	s.ok(err)
	s.equal("branches", s.person.Branches(), map[string]string{"main": parent})
	s.person.Git("fetch", "--quiet", "origin", commit)
	s.equal("the commit", s.person.Git("show", "--format=%an <%ae>", "--name-status", commit),
		name+" <"+email+">\n\nD\ta.yaml\nA\tempty\nA\tin/run\nA\tmodule\n")
}

func workflowToken(s scene) {
	repo := s.as(github.Options{Token: forgetest.ActionsToken}).Repo(s.person.Name)
	_, err := repo.CreatePull(s.Context(), forge.NewPullRequest{Title: "Bump", Base: "main", Head: "bumper/a"})
	s.refused(err, `switch on "Allow GitHub Actions to create and approve pull requests"`)
	created, err := repo.CreateIssue(s.Context(), "Dashboard", "", nil)
	s.ok(err)
	found, err := repo.Issues(s.Context(), "bumper")
	s.ok(err)
	s.equal("issues", found, []forge.Issue{created})
}

func readOnlyBot(s scene) {
	p := s.open("bumper/a")
	s.forge.StandIn.Demote(s.person)
	s.refused(s.repo.AddLabels(s.Context(), p.Number, []string{"bumper"}), "write access")
	refused, err := s.repo.RequestReviews(s.Context(), p.Number, []string{forgetest.Person})
	s.ok(err)
	s.equal("refused", refused, []string{forgetest.Person})
	created, err := s.repo.CreateIssue(s.Context(), "Dashboard", "", []string{"bumper"})
	s.ok(err)
	found, err := s.repo.Issues(s.Context(), "bumper")
	s.ok(err)
	s.equal("the issue that lost its label", found, []forge.Issue{created})
}

func refusals(s scene) {
	ctx := s.Context()
	p := s.open("bumper/a")
	s.refused(s.repo.EditPull(ctx, p.Number, forge.Edit{Body: strings.Repeat("x", s.repo.BodyLimit()+1)}), "too long")
	s.refused(s.repo.SetAutoMerge(ctx, p, true), `"Allow auto-merge"`)
	s.person.Git("push", "--quiet", "origin", "origin/main:refs/heads/bumper/same")
	_, err := s.repo.CreatePull(ctx, forge.NewPullRequest{Title: "Bump", Base: "main", Head: "bumper/same"})
	s.refused(err, "No commits between")

	listed, err := s.as(github.Options{Token: forgetest.ActionsToken}).Repositories(ctx, forgetest.Person)
	s.ok(err)
	s.equal("another user's repositories", len(listed), 0)
}

func TestASearchThatTimedOutIsNoAnswerForAFork(t *testing.T) {
	repo := connectTo(t, connect.GitHub, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.Contains(r.URL.Path, "/search/"):
			reply(200, `{"incomplete_results":true,"items":[]}`)(w, r)
		case r.FormValue("state") == "closed":
			reply(200, `[]`, `Link: <?page=2>; rel="next"`)(w, r)
		case r.FormValue("state") == "open":
			reply(200, `[]`)(w, r)
		default:
			reply(200, `{"full_name":"a/b"}`)(w, r)
		}
	}), "secret", forge.Network{}).Repo("a/b")
	if _, err := repo.Pulls(t.Context(), forge.Query{HeadRepo: "bot/b"}); err == nil || !strings.Contains(err.Error(), "search timed out") {
		t.Errorf("a fork, which has no labels to go by, got %v", err)
	}
	if _, err := repo.Pulls(t.Context(), forge.Query{}); err != nil {
		t.Errorf("the repository itself got %v", err)
	}
}

func TestTheLinkToTheNextPage(t *testing.T) {
	for link, want := range map[string]string{
		`<https://api.github.com/organizations/7/repos?after=a%3D&x=1,2>; rel="next"`:  "/organizations/7/repos?after=a%3D&x=1,2",
		`<?before=a>; rel="prev", <?after=b>; rel="next", <?page=9>; rel="last"`:       "/orgs/a/repos?after=b",
		`<https://inner.example.com/api/v3/organizations/7/repos?after=c>; rel="next"`: "/orgs/a/repos?after=c",
		`<http://api.github.com/organizations/7/repos?after=d>; rel="next"`:            "/orgs/a/repos?after=d",
	} {
		var asked []string
		host, err := github.New(github.Options{URL: "github.com", Network: forge.Network{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			w := httptest.NewRecorder()
			if asked = append(asked, r.URL.String()); len(asked) == 1 {
				w.Header().Set("Link", link)
			}
			reply(200, `[]`)(w, r)
			return w.Result(), nil
		})}})
		if err == nil {
			_, err = host.Repositories(t.Context(), "a")
		}
		if err != nil || !slices.Equal(asked[1:], []string{"https://api.github.com" + want}) {
			t.Errorf("%s: asked for %q, %v", link, asked, err)
		}
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestGitHubAddresses(t *testing.T) {
	for given, want := range map[string][]string{
		"github.com":                      {"https://api.github.com/repos/a/b", "https://api.github.com/graphql", "https://github.com/a/b.git"},
		"https://api.github.com/":         {"https://api.github.com/repos/a/b", "https://api.github.com/graphql", "https://github.com/a/b.git"},
		"https://acme.ghe.com":            {"https://api.acme.ghe.com/repos/a/b", "https://api.acme.ghe.com/graphql", "https://acme.ghe.com/a/b.git"},
		"https://git.example.com/api/v3/": {"https://git.example.com/api/v3/repos/a/b", "https://git.example.com/api/graphql", "https://git.example.com/a/b.git"},
	} {
		var got []string
		host, err := github.New(github.Options{URL: given, Network: forge.Network{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
			w := httptest.NewRecorder()
			if strings.HasSuffix(r.URL.Path, "/repos/a/b/rules/branches/main") {
				reply(404, `{}`)(w, r) // as from a server with no rulesets
				return w.Result(), nil
			}
			got = append(got, r.URL.String())
			reply(200, `{"full_name":"a/b","clone_url":"https://elsewhere.example.com/a/b.git"}`)(w, r)
			return w.Result(), nil
		})}})
		if err != nil {
			t.Fatal(err)
		}
		repo := host.Repo("a/b")
		info, err := repo.Info(t.Context())
		err = errors.Join(err, repo.SetAutoMerge(t.Context(), forge.PullRequest{Base: "main"}, true))
		if got = append(got, info.CloneURL); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %q, %v", given, got, err)
		}
	}
}
