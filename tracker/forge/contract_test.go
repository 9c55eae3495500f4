package forge_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/forgetest"
	"github.com/bumper/bumper/tracker/git"
)

// scene is one repository, as a person and as bumper see it.
type scene struct {
	*testing.T
	forge  *forgetest.Forge
	person *forgetest.Repo
	repo   forge.Repo
}

func newScene(t *testing.T, f *forgetest.Forge) scene {
	t.Helper()
	person := f.NewRepo(map[string]string{"a.yaml": "tag: 1\n"})
	return scene{t, f, person, f.Host().Repo(person.Name)}
}

func (s scene) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s scene) equal(what string, got, want any, opts ...cmp.Option) {
	s.Helper()
	if diff := cmp.Diff(want, got, append(opts, cmpopts.EquateEmpty())...); diff != "" {
		s.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func (s scene) open(branch string) forge.PullRequest {
	s.Helper()
	s.person.Commit(branch, "Bump", map[string]string{branch: "new\n"})
	p, err := s.repo.CreatePull(s.Context(), forge.NewPullRequest{Title: "Bump", Body: "of " + branch, Base: "main", Head: branch})
	s.ok(err)
	return p
}

// ours lists pull requests as "branch state".
func (s scene) ours(q forge.Query) []string {
	s.Helper()
	q.BranchPrefix, q.Label = "bumper/", "bumper"
	pulls, err := s.repo.Pulls(s.Context(), q)
	s.ok(err)
	var found []string
	for _, p := range pulls {
		found = append(found, p.Head+" "+string(p.State))
	}
	return found
}

// contract is what every forge must do.
var contract = map[string]func(scene){
	"repository facts":       repositoryFacts,
	"life of a pull request": lifeOfAPullRequest,
	"forks":                  forks,
	"labels and reviewers":   labelsAndReviewers,
	"auto-merge":             autoMerge,
	"dashboard":              dashboard,
	"two runs at once":       twoRunsAtOnce,
	"times of merges":        knowsWhenACommitWasMerged,
	"pushes":                 pushes,
}

func TestContract(t *testing.T) {
	for name, test := range contract {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			forgetest.Each(t, func(t *testing.T, f *forgetest.Forge) { test(newScene(t, f)) })
		})
	}
}

func repositoryFacts(s scene) {
	want := forge.Repository{Name: s.person.Name, DefaultBranch: "main", URL: s.forge.URL + "/" + s.person.Name, CloneURL: s.person.CloneURL, HasIssues: true}
	info, err := s.forge.Host().Repo(strings.ToUpper(s.person.Name)).Info(s.Context())
	s.ok(err)
	s.equal("Info", info, want)
	listed, err := s.forge.Host().Repositories(s.Context(), s.forge.Org)
	s.ok(err)
	s.equal("Repositories", listed, []forge.Repository{want})

	fork := s.person.Fork(forgetest.Bot)
	listed, err = s.forge.Host().Repositories(s.Context(), forgetest.Bot)
	s.ok(err)
	if !slices.ContainsFunc(listed, func(r forge.Repository) bool { return r.Name == fork.Name && r.Fork }) {
		s.Errorf("a user's repositories lack the fork %s", fork.Name)
	}
	if _, err := s.forge.Host().Repo(s.forge.Org + "/absent").Info(s.Context()); !errors.Is(err, forge.ErrRefused) {
		s.Errorf("an absent repository gives %v", err)
	}
	stranger, err := connect.New(s.Context(), connect.Options{Kind: s.forge.Kind, URL: s.forge.URL, Getenv: func(name string) string {
		if s.forge.Getenv(name) != "" {
			return "wrong-secret"
		}
		return ""
	}})
	s.ok(err)
	if _, err := stranger.Repo(s.person.Name).Info(s.Context()); !errors.Is(err, forge.ErrBadToken) {
		s.Errorf("a wrong token gives %v", err)
	}
}

func lifeOfAPullRequest(s scene) {
	ctx := s.Context()
	first := s.open("bumper/a")
	s.equal("the new pull request", first, forge.PullRequest{
		Number: 1, Title: "Bump", Body: "of bumper/a", State: forge.Open, Author: forgetest.Bot,
		Base: "main", Head: "bumper/a", HeadRepo: s.person.Name, HeadCommit: s.person.Branches()["bumper/a"],
	}, cmpopts.IgnoreFields(first, "ID", "URL"))
	s.equal("its author", s.person.Pulls()[0].Author, forgetest.Bot)
	again, err := s.repo.CreatePull(ctx, forge.NewPullRequest{Title: "Other", Base: "main", Head: "bumper/a"})
	s.ok(err)
	s.equal("a duplicate", []any{again.Number, again.Title}, []any{1, "Bump"})

	long := strings.Repeat("é→🚀x", s.repo.BodyLimit()/4)
	s.ok(s.repo.EditPull(ctx, 1, forge.Edit{Body: long}))
	s.ok(s.repo.EditPull(ctx, 1, forge.Edit{Title: "Newer"}))
	if p := s.person.Pulls()[0]; p.Title != "Newer" || p.Body != long || p.State != forge.Open {
		s.Errorf("after two edits: %q, %d bytes, %s", p.Title, len(p.Body), p.State)
	}

	s.open("bumper/b")
	s.open("bumper/c")
	s.open("feature")
	s.person.Merge(1)
	s.person.DeleteBranch("bumper/a")
	for range 2 {
		s.ok(s.repo.Comment(ctx, 2, "Obsolete."))
	}
	s.ok(s.repo.EditPull(ctx, 2, forge.Edit{Close: true}))
	s.person.DeleteBranch("bumper/b")
	s.equal("comments", s.person.Comments(2), []string{"Obsolete."})
	s.equal("our unlabelled pull requests", s.ours(forge.Query{}), []string{"bumper/c open", "bumper/b closed", "bumper/a merged"})
	merged, err := s.repo.Pull(ctx, 1)
	s.ok(err)
	s.equal("a merged one", merged.State, forge.Merged)
	closed, err := s.repo.Pull(ctx, 2)
	s.ok(err)
	s.equal("a closed one", []any{closed.Body, closed.State}, []any{"of bumper/b", forge.Closed})
}

func forks(s scene) {
	ours, theirs := s.person.Fork(forgetest.Bot), s.person.Fork(forgetest.Person)
	for _, fork := range []*forgetest.Repo{ours, theirs} {
		fork.Commit("bumper/a", "Bump", map[string]string{"a.yaml": "tag: 2\n"})
	}
	s.person.OpenPull(forge.NewPullRequest{Title: "Forged", Head: "bumper/a", HeadRepo: theirs.Name})
	for range 2 {
		p, err := s.repo.CreatePull(s.Context(), forge.NewPullRequest{Title: "Bump", Base: "main", Head: "bumper/a", HeadRepo: ours.Name})
		s.ok(err)
		s.equal("the fork's pull request", []any{p.Number, p.HeadRepo}, []any{2, ours.Name})
	}
	s.equal("from the repository itself", s.ours(forge.Query{}), []string{})
	s.equal("from our fork", s.ours(forge.Query{HeadRepo: ours.Name}), []string{"bumper/a open"})
}

func labelsAndReviewers(s scene) {
	p := s.open("bumper/a")
	s.ok(s.repo.AddLabels(s.Context(), p.Number, []string{"bumper"}))
	s.ok(s.forge.Host().Repo(s.person.Name).AddLabels(s.Context(), p.Number, []string{"bumper", "kind/dependency"}))
	refused, err := s.repo.RequestReviews(s.Context(), p.Number, []string{"nobody", forgetest.Bot, forgetest.Person, s.forge.Org + "/no-team"})
	s.ok(err)
	s.equal("refused", refused, []string{"nobody", forgetest.Bot, s.forge.Org + "/no-team"})
	seen := s.person.Pulls()[0]
	s.equal("labels", seen.Labels, []string{"bumper", "kind/dependency"})
	s.equal("reviewers", seen.Reviewers, []string{forgetest.Person})
}

// twoRunsAtOnce lets a second run do all its work between the first one's look and its write.
func twoRunsAtOnce(s scene) {
	ctx, first, second := s.Context(), s.open("bumper/a").Number, s.open("bumper/b").Number
	overtaken := func(meanwhile func() error) forge.Repo {
		other := sync.OnceValue(meanwhile)
		host, err := connect.New(ctx, connect.Options{Kind: s.forge.Kind, URL: s.forge.URL, Getenv: s.forge.Getenv, Network: forge.Network{
			Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
				if r.Method != http.MethodGet {
					s.ok(other())
				}
				return http.DefaultTransport.RoundTrip(r)
			}),
		}})
		s.ok(err)
		return host.Repo(s.person.Name)
	}
	labels := []string{"area/dns", "bumper"}
	s.ok(overtaken(func() error { return s.repo.AddLabels(ctx, second, labels) }).AddLabels(ctx, first, labels))
	_, err := overtaken(func() error { return s.repo.AddLabels(ctx, second, []string{"board"}) }).CreateIssue(ctx, "Dashboard", "", []string{"board"})
	s.ok(err)
	s.equal("the repository's labels", s.person.Labels(), []string{"area/dns", "board", "bumper"})
	pulls := s.person.Pulls()
	s.equal("the labels of each", [][]string{pulls[0].Labels, pulls[1].Labels}, [][]string{labels, {"area/dns", "board", "bumper"}})

	s.ok(overtaken(func() error { return s.repo.Comment(ctx, first, "Once.") }).Comment(ctx, first, "Once."))
	s.equal("comments", s.person.Comments(first), []string{"Once."})
}

func autoMerge(s scene) {
	s.person.RequireChecks()
	p := s.open("bumper/a")
	for i, on := range []bool{false, true, true, false, false} {
		s.ok(s.repo.SetAutoMerge(s.Context(), p, on))
		s.equal(fmt.Sprint("auto-merge at step ", i), s.person.AutoMerge(p.Number), on)
	}
}

func dashboard(s scene) {
	ctx := s.Context()
	s.person.OpenIssue("Dashboard", "forged")
	p := s.open("bumper/a")
	found, err := s.repo.Issues(ctx, "bumper")
	s.ok(err)
	s.equal("before the label exists", found, []forge.Issue{})

	created, err := s.repo.CreateIssue(ctx, "Dashboard", "- [ ] etcd", []string{"bumper"})
	s.ok(err)
	s.ok(s.repo.AddLabels(ctx, p.Number, []string{"bumper"}))
	s.person.Edit(created.Number, "", "- [x] etcd")
	read, err := s.repo.Issue(ctx, created.Number)
	s.ok(err)
	s.equal("the ticked body", read.Body, "- [x] etcd")
	s.ok(s.repo.EditIssue(ctx, created.Number, forge.Edit{Body: "done", Close: true}))
	found, err = s.repo.Issues(ctx, "bumper")
	s.ok(err)
	s.equal("afterwards", found, []forge.Issue{{Number: created.Number, URL: created.URL, Title: "Dashboard", Body: "done", Author: forgetest.Bot}})
}

// pushes holds git's errors against what each server really says.
func pushes(s scene) {
	ctx := s.Context()
	fork := s.person.Fork(forgetest.Bot)
	s.person.Commit("main", "Leave the fork behind", map[string]string{"b": "1"})
	s.person.Commit("main", "And further", map[string]string{"b": "2"})
	base := s.person.Commit("main", "And further still", map[string]string{"b": "3"})
	clone, err := git.Open(ctx, s.person.Clone())
	s.ok(err)
	s.person.Commit("main", "Move the base", map[string]string{"c": "1"})
	w, err := clone.Workspace(ctx)
	s.ok(err)
	defer func() { s.ok(w.Close()) }()
	origin := git.Remote{URL: s.person.CloneURL, Token: s.repo.Token}
	s.ok(w.Fetch(ctx, origin, base))
	commit, err := w.Commit(ctx, git.Draft{Parent: base, Message: "Bump", Files: []git.File{{Path: "a.yaml", Content: []byte("tag: 2\n")}}})
	s.ok(err)

	s.ok(w.Push(ctx, origin, git.Update{Branch: "bumper/a", Commit: commit}))
	s.equal("the pushed file", s.person.File("bumper/a", "a.yaml"), "tag: 2\n")
	s.person.Commit("bumper/a", "Mine", map[string]string{"d": "1"})
	s.person.Protect("locked/*")
	for want, push := range map[error]func() error{
		git.ErrStaleLease: func() error {
			return w.Push(ctx, origin, git.Update{Branch: "bumper/a", Commit: commit, Lease: commit})
		},
		git.ErrProtected: func() error { return w.Push(ctx, origin, git.Update{Branch: "locked/a", Commit: commit}) },
		git.ErrDenied:    func() error { return w.Push(ctx, git.Remote{URL: origin.URL}, git.Update{Branch: "b", Commit: commit}) },
	} {
		if err := push(); !errors.Is(err, want) {
			s.Errorf("got %v, want %v", err, want)
		}
	}
	s.ok(w.Push(ctx, git.Remote{URL: fork.CloneURL, Token: s.repo.Token}, git.Update{Branch: "bumper/a", Commit: commit}))
	s.equal("the lagging fork's branch", fork.Branches()["bumper/a"], commit)
}
