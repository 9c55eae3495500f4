package forgetest

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/lists"
)

// Repo is a repository on a Forge, as Person uses it. It shares no code with
// the clients under test.
type Repo struct {
	Name     string // "owner/name"
	CloneURL string

	forge  *Forge
	writer string // who runs git
	dir    string // a clone, made at first use
}

func (r *Repo) route(method, format string, args ...any) string {
	return method + " repos/" + url.PathEscape(path.Dir(r.Name)) + "/" + path.Base(r.Name) + fmt.Sprintf(format, args...)
}

// Fork forks the repository for Bot or Person, who then is the one to push to it.
func (r *Repo) Fork(user string) *Repo {
	r.forge.t.Helper()
	var reply struct {
		Name string `json:"full_name"`
	}
	r.forge.call(user, r.route("POST", "/forks"), object{}, &reply)
	fork := r.forge.repo(reply.Name)
	fork.writer = user
	return fork
}

// Rename gives the repository a new name. Only Gitea does that.
func (r *Repo) Rename() {
	r.forge.t.Helper()
	name := uniqueName("renamed")
	r.forge.call(Bot, r.route("PATCH", ""), object{"name": name}, nil)
	*r = *r.forge.repo(r.forge.Org + "/" + name)
}

// OpenPull opens a pull request as Person and returns its number.
func (r *Repo) OpenPull(p forge.NewPullRequest) int {
	r.forge.t.Helper()
	if owner, _, isFork := strings.Cut(p.HeadRepo, "/"); isFork {
		p.Head = owner + ":" + p.Head
	}
	var reply item
	r.forge.call(Person, r.route("POST", "/pulls"), object{"title": p.Title, "body": p.Body, "head": p.Head, "base": cmp.Or(p.Base, "main")}, &reply)
	return reply.Number
}

// OpenIssue opens an issue as Person and returns its number.
func (r *Repo) OpenIssue(title, body string) int {
	r.forge.t.Helper()
	var reply item
	r.forge.call(Person, r.route("POST", "/issues"), object{"title": title, "body": body}, &reply)
	return reply.Number
}

// Merge merges a pull request with a merge commit, and leaves its branch.
func (r *Repo) Merge(number int) { r.forge.t.Helper(); r.forge.dialect.merge(r, number) }

// Close closes a pull request or an issue.
func (r *Repo) Close(number int) { r.forge.t.Helper(); r.patch(number, object{"state": "closed"}) }

// Reopen reopens a pull request or an issue.
func (r *Repo) Reopen(number int) { r.forge.t.Helper(); r.patch(number, object{"state": "open"}) }

// Edit sets the title and the body of a pull request or an issue. An empty one stays as it is.
func (r *Repo) Edit(number int, title, body string) {
	r.forge.t.Helper()
	fields := object{"title": title, "body": body}
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == "" })
	r.patch(number, fields)
}

func (r *Repo) patch(number int, fields object) {
	r.forge.t.Helper()
	r.forge.call(Person, r.route("PATCH", "/issues/%d", number), fields, nil)
}

// Protect forbids all pushes to the branches that match glob.
func (r *Repo) Protect(glob string) { r.forge.t.Helper(); r.forge.dialect.protect(r, glob) }

// RequireChecks makes merges into main wait for a check that never reports.
// Without one GitHub refuses auto-merge, and Gitea may merge at once.
func (r *Repo) RequireChecks() { r.forge.t.Helper(); r.forge.dialect.requireChecks(r) }

// RequireUpToDate lets no branch merge that is behind main. Call RequireChecks first. On GitLab that is the fast-forward method.
func (r *Repo) RequireUpToDate() { r.forge.t.Helper(); r.forge.dialect.requireUpToDate(r) }

// AutoMerge reports whether auto-merge is on for a pull request.
func (r *Repo) AutoMerge(number int) bool {
	r.forge.t.Helper()
	return r.forge.dialect.autoMerge(r, number)
}

// item is the JSON of a pull request, an issue, a comment or a label, from GitHub or Gitea.
type item struct {
	Number                   int
	Name, Title, Body, State string
	URL                      string `json:"html_url"`
	User                     account
	Labels                   []item
	Assignees                []account
	Reviewers                []account `json:"requested_reviewers"`
	MergedAt                 string    `json:"merged_at"`
	Pull                     *struct{} `json:"pull_request"`
	Base, Head               struct {
		Label, SHA string
		Repo       struct {
			Name string `json:"full_name"`
		}
	}
}

func (i item) name() string { return i.Name }

type account struct{ Login string }

func (a account) login() string { return a.Login }

func (r *Repo) get(format string, args ...any) (items []item) {
	r.forge.t.Helper()
	r.forge.call(Person, r.route("GET", format, args...), nil, &items)
	return items
}

// list returns all pull requests or issues, oldest first.
func (r *Repo) list(kind string) []item {
	r.forge.t.Helper()
	const size = 50
	var all []item
	for page := 1; len(all) == (page-1)*size; page++ {
		all = append(all, r.get("/%s?state=all&page=%d&%s=%d", kind, page, r.forge.sizeParameter, size)...)
	}
	slices.SortFunc(all, func(a, b item) int { return a.Number - b.Number })
	return all
}

// Pull is a pull request, with what a person sees of it and bumper does not read.
type Pull struct {
	forge.PullRequest
	Reviewers, Assignees []string
}

// Pulls lists everybody's pull requests, in any state, oldest first.
func (r *Repo) Pulls() []Pull {
	r.forge.t.Helper()
	branch := func(label string) string { return label[strings.Index(label, ":")+1:] }
	var pulls []Pull
	for _, i := range r.list("pulls") {
		p := Pull{PullRequest: forge.PullRequest{
			Number: i.Number, URL: i.URL, Title: i.Title, Body: i.Body, State: forge.State(i.State), Author: i.User.Login,
			Base: branch(i.Base.Label), Head: branch(i.Head.Label), HeadRepo: i.Head.Repo.Name, HeadCommit: i.Head.SHA,
		}}
		if i.MergedAt != "" {
			p.State = forge.Merged
		}
		p.Labels, p.Reviewers = lists.Map(i.Labels, item.name), lists.Map(i.Reviewers, account.login)
		p.Assignees = lists.Map(i.Assignees, account.login)
		pulls = append(pulls, p)
	}
	return pulls
}

// Issues lists everybody's issues, open or closed, oldest first.
func (r *Repo) Issues() []forge.Issue {
	r.forge.t.Helper()
	var issues []forge.Issue
	for _, i := range r.list("issues") {
		if i.Pull == nil {
			issues = append(issues, forge.Issue{Number: i.Number, URL: i.URL, Title: i.Title, Body: i.Body, Author: i.User.Login, Open: i.State == "open"})
		}
	}
	return issues
}

// Labels lists the names of the repository's labels, repeats included.
func (r *Repo) Labels() []string {
	r.forge.t.Helper()
	return lists.Map(r.get("/labels"), item.name)
}

// Comments lists the comments on a pull request or an issue.
func (r *Repo) Comments(number int) []string {
	r.forge.t.Helper()
	return lists.Map(r.get("/issues/%d/comments", number), func(i item) string { return i.Body })
}
