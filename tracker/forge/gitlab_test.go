package forge_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/forgetest"
	"github.com/bumper/bumper/tracker/lists"
)

func TestGitLab(t *testing.T) {
	for name, test := range map[string]func(scene){
		"a large history":       largeHistoryOnGitLab,
		"subgroups":             subgroups,
		"a bot that only reads": reporter,
		"what GitLab drops":     dropped,
		"auto-merge waits":      autoMergeWaits,
		"auto-merge is refused": autoMergeIsRefused,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newScene(t, forgetest.GitLab(t)))
		})
	}
}

func largeHistoryOnGitLab(s scene) {
	standIn := s.forge.StandIn
	s.open("bumper/open")
	s.person.Commit("bumper/labelled", "By an earlier bot", map[string]string{"b": "1"})
	s.person.Close(s.person.OpenPull(forge.NewPullRequest{Title: "Bump", Head: "bumper/labelled"}))
	s.ok(s.repo.AddLabels(s.Context(), 2, []string{"bumper"}))
	s.person.Merge(s.open("bumper/own").Number)
	s.person.Close(s.open("bumper/irrelevant").Number)
	standIn.AddHistory(s.person, 1000)
	standIn.AddLabelledHistory(s.person, 150, "bumper")
	before := len(standIn.Requests())
	s.equal("ours", s.ours(forge.Query{Matters: func(body string) bool { return body == "of bumper/own" }}), []string{"bumper/own merged", "bumper/open open"})
	s.equal("requests: two lists, the user, two pages by label, one by author and the old one", len(standIn.Requests())-before, 7)
	s.equal("all of ours", s.ours(forge.Query{}), []string{"bumper/irrelevant closed", "bumper/own merged", "bumper/labelled closed", "bumper/open open"})
}

func subgroups(s scene) {
	names := []string{s.person.Name}
	for _, s.forge.Org = range []string{"org", "org/team/a.b/deep", "organ"} {
		names = append(names, s.forge.NewRepo(nil).Name)
	}
	for group, want := range map[string][]string{"org": names[:3], "Org/Team": {names[0], names[2]}, "org/team/a.b": {names[2]}} {
		found, err := s.forge.Host().Repositories(s.Context(), group)
		s.ok(err)
		s.equal(group, lists.Map(found, func(r forge.Repository) string { return r.Name }), want)
	}
	info, err := s.forge.Host().Repo(names[2]).Info(s.Context())
	s.ok(err)
	s.equal("an empty project", []any{info.Name, info.Empty}, []any{names[2], true})
	_, err = s.forge.Host().Repositories(s.Context(), "org/absent")
	s.refused(err, "Group Not Found")
}

func reporter(s scene) {
	s.person.RequireChecks()
	p := s.open("bumper/a")
	s.forge.StandIn.Demote(s.person)
	s.refused(s.repo.AddLabels(s.Context(), p.Number, []string{"bumper"}), "Developer role")
	refused, err := s.repo.RequestReviews(s.Context(), p.Number, []string{forgetest.Person})
	s.ok(err)
	s.equal("refused", refused, []string{forgetest.Person})
	err = s.repo.SetAutoMerge(s.Context(), p, true)
	s.refused(err, "may not merge into main")
	s.equal("the 401 ends the run", errors.Is(err, forge.ErrBadToken), false)
	created, err := s.repo.CreateIssue(s.Context(), "Dashboard", "", []string{"bumper"})
	s.ok(err)
	found, err := s.repo.Issues(s.Context(), "bumper")
	s.ok(err)
	s.equal("the issue that lost its label", found, []forge.Issue{created})
}

func dropped(s scene) {
	p := s.open("bumper/a")
	s.refused(s.repo.AddLabels(s.Context(), p.Number, []string{"a,b", "team::db"}), `["a,b"]`)
	s.equal("labels", s.person.Pulls()[0].Labels, []string{"team::db"})
	for _, ask := range [][]string{{"reviewer2", forgetest.Person}, {forgetest.Person}} {
		refused, err := s.repo.RequestReviews(s.Context(), p.Number, ask)
		s.ok(err)
		s.equal("beyond the Free tier's one reviewer", refused, []string{forgetest.Person})
		s.equal("reviewers", s.person.Pulls()[0].Reviewers, []string{"reviewer2"})
	}
	s.refused(s.repo.EditPull(s.Context(), p.Number, forge.Edit{Title: strings.Repeat("x", 256)}), "title is too long")
}

// patient connects with a clock of its own, and has the first reads of merge request 1 rewritten.
func (s scene) patient(c *clock, reads int, old, replacement string) forge.Repo {
	s.forge.StandIn.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		recorded := httptest.NewRecorder()
		if reads > 0 && r.Method == http.MethodPut {
			s.Errorf("it asked for a merge while the merge request had %s", replacement)
		}
		next.ServeHTTP(recorded, r)
		body := recorded.Body.String()
		if reads > 0 && strings.HasSuffix(r.URL.Path, "/merge_requests/1") {
			reads, body = reads-1, strings.ReplaceAll(body, old, replacement)
		}
		maps.Copy(w.Header(), recorded.Header())
		reply(recorded.Code, body)(w, r)
	})
	host, err := connect.New(s.Context(), connect.Options{Kind: s.forge.Kind, URL: s.forge.URL, Getenv: s.forge.Getenv, Network: c.network()})
	s.ok(err)
	return host.Repo(s.person.Name)
}

func autoMergeWaits(s scene) {
	s.person.RequireChecks()
	p := s.open("bumper/a")
	for old, lagging := range map[string]string{
		"ci_still_running":                   "checking",
		p.HeadCommit:                         strings.Repeat("0", 40),
		`"head_pipeline"`:                    `"no_pipeline_yet"`,
		p.HeadCommit + `","status":"running`: `older","status":"success`,
	} {
		var c clock
		repo := s.patient(&c, 2, old, lagging)
		s.ok(repo.SetAutoMerge(s.Context(), p, true))
		s.equal(lagging, fmt.Sprint(s.person.AutoMerge(1), c.elapsed()), "true 1.5s")
		s.ok(repo.SetAutoMerge(s.Context(), p, false))
	}
	var c clock
	err := s.patient(&c, 99, "ci_still_running", "preparing").SetAutoMerge(s.Context(), p, true)
	if err == nil || errors.Is(err, forge.ErrRefused) || c.elapsed() > time.Minute {
		s.Errorf("one that is never ready must be left for the next run; got %v after %v", err, c.elapsed())
	}
}

func autoMergeIsRefused(s scene) {
	p := s.open("bumper/a")
	err := s.patient(new(clock), 0, "", "").SetAutoMerge(s.Context(), p, true)
	s.equal("left for a later run", errors.Is(err, forge.ErrNotYet) && strings.Contains(err.Error(), "would merge it at once"), true)
	s.equal("without a pipeline", s.person.Pulls()[0].State, forge.Open)

	s.person.RequireChecks()
	s.ok(s.repo.SetAutoMerge(s.Context(), p, true))
	s.forge.StandIn.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			next = reply(http.StatusCreated, `{"status":"error","message":"Can't cancel the automatic merge","http_status":406}`)
		}
		next.ServeHTTP(w, r)
	})
	s.refused(s.repo.SetAutoMerge(s.Context(), p, false), "keeps it on")
}

func TestGitLabsRefusalsAreReadable(t *testing.T) {
	for body, want := range map[string]string{
		`{"message":"403 Forbidden"}`: "403 Forbidden; the token needs",
		`{"message":["a","b"]}`:       "403 Forbidden: a: b;",
		`{"message":{"title":["is blank","is short"],"base":["is odd"]}}`:    ": base is odd: title is blank, is short;",
		`{"error":"insufficient_scope","error_description":"It needs more"}`: "It needs more; the token needs the api scope",
	} {
		_, err := connectTo(t, connect.GitLab, reply(403, body), "secret", forge.Network{}).Repo("a/b").Info(t.Context())
		if !errors.Is(err, forge.ErrRefused) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func TestGitLabsRepliesOfNullCrashNothing(t *testing.T) {
	for _, body := range []string{"null", "[null]", "{}"} {
		host := connectTo(t, connect.GitLab, reply(200, body), "secret", new(clock).network())
		repo := host.Repo("a/b")
		listed, _ := host.Repositories(t.Context(), "a")
		pulls, _ := repo.Pulls(t.Context(), forge.Query{BranchPrefix: "bumper/"})
		issue, _ := repo.Issue(t.Context(), 1)
		refused, _ := repo.RequestReviews(t.Context(), 1, nil)
		_ = repo.SetAutoMerge(t.Context(), forge.PullRequest{Number: 1}, true)
		if len(listed)+len(pulls)+len(refused)+issue.Number > 0 {
			t.Errorf("%s gives %v, %v, %v", body, listed, pulls, issue)
		}
	}
}

func TestWhatGitLabSaysOfAProject(t *testing.T) {
	for facts, want := range map[string]forge.Repository{
		`"archived":true`:                          {Archived: true, HasIssues: true},
		`"mirror":true`:                            {Archived: true, HasIssues: true},
		`"marked_for_deletion_on":"2026-01-02"`:    {Archived: true, HasIssues: true},
		`"merge_requests_access_level":"disabled"`: {Archived: true, HasIssues: true},
		`"issues_access_level":"disabled"`:         {},
		`"http_url_to_repo":"https://x.example/a"`: {HasIssues: true},
	} {
		var asked []string
		host, err := connect.New(t.Context(), connect.Options{
			Kind: connect.GitLab, URL: "example.com/lab/api/v4/", Getenv: func(string) string { return "" }, Anonymous: true,
			Network: forge.Network{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
				asked = append(asked, r.URL.String())
				w := httptest.NewRecorder()
				reply(200, `{"id":7,"path_with_namespace":"new/home/c",`+facts+`}`)(w, r)
				return w.Result(), nil
			})},
		})
		if err != nil {
			t.Fatal(err)
		}
		s, repo := scene{T: t}, host.Repo("a/b/c")
		got, err := repo.Info(t.Context())
		s.ok(errors.Join(err, repo.EditIssue(t.Context(), 1, forge.Edit{Close: true})))
		want.Name, want.URL, want.CloneURL = "new/home/c", "https://example.com/lab/new/home/c", "https://example.com/lab/new/home/c.git"
		s.equal(facts, got, want)
		s.equal("a moved project is written to by its ID", asked,
			[]string{"https://example.com/lab/api/v4/projects/a%2Fb%2Fc", "https://example.com/lab/api/v4/projects/7/issues/1"})
	}
}
