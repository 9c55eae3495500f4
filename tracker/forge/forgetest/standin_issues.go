package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/lists"
)

// issue is an issue or, with pull set, a pull request.
type issue struct {
	repo        *repository
	number      int
	title, body string
	author      string
	labels      []string
	assignees   []string
	comments    []object
	closed      bool
	updated     int
	pull        *pull
}

func (s *StandIn) addIssue(r *repository, author, title, body string, p *pull) *issue {
	i := &issue{repo: r, title: title, body: body, author: author, updated: s.next(), pull: p}
	if s.kind == connect.GitLab && p == nil {
		r.numberedApart++
		i.number = 1000 + r.numberedApart
	} else {
		i.number = len(r.issues) - r.numberedApart + 1
	}
	r.issues = append(r.issues, i)
	return i
}

func (r *repository) find(number int) *issue {
	if at := slices.IndexFunc(r.issues, func(i *issue) bool { return i.number == number }); at >= 0 {
		return r.issues[at]
	}
	return nil
}

// pageOf returns the web address.
func (s *StandIn) pageOf(i *issue) string {
	list := "issues"
	switch {
	case s.kind == connect.GitLab && i.pull != nil:
		list = "-/merge_requests"
	case s.kind == connect.GitLab:
		list = "-/issues"
	case i.pull != nil:
		list = "pull"
	}
	return fmt.Sprintf("%s/%s/%s/%d", s.url, i.repo.fullName(), list, i.number)
}

func (i *issue) state() string {
	if i.closed {
		return "closed"
	}
	return "open"
}

func (i *issue) nodeID() string { return fmt.Sprintf("%s#%d", i.repo.fullName(), i.number) }

func named(key string, names []string) []object {
	objects := []object{}
	for _, name := range names {
		objects = append(objects, object{key: name})
	}
	return objects
}

func (s *StandIn) renderShared(i *issue) object {
	return object{
		"number": i.number, "node_id": i.nodeID(), "title": i.title, "body": i.body, "state": i.state(),
		"user": object{"login": i.author}, "labels": named("name", i.labels),
		"html_url": s.pageOf(i),
	}
}

func (s *StandIn) renderIssue(i *issue) object {
	rendered := s.renderShared(i)
	if i.pull != nil {
		rendered["pull_request"] = object{"html_url": s.pageOf(i)}
	}
	return rendered
}

// selectIssues applies the state and the order that c asks for.
func selectIssues(c *call, keep func(*issue) bool) []*issue {
	state := cmp.Or(c.FormValue("state"), "open")
	issues := slices.DeleteFunc(slices.Clone(c.repo.issues), func(i *issue) bool { return state != "all" && state != i.state() || !keep(i) })
	if c.FormValue("sort") == "updated" {
		slices.SortFunc(issues, func(a, b *issue) int { return a.updated - b.updated })
	}
	if c.FormValue("direction") != "asc" {
		slices.Reverse(issues)
	}
	return issues
}

func (s *StandIn) listIssues(c *call) (int, any) {
	label, creator := c.FormValue("labels"), c.FormValue("creator")
	return pageByCursor(c, selectIssues(c, func(i *issue) bool {
		return (label == "" || slices.Contains(i.labels, label)) && (creator == "" || creator == i.author)
	}), s.renderIssue)
}

// search knows the qualifiers repo, is and head.
func (s *StandIn) search(c *call) (int, any) {
	var repo *repository
	var head string
	terms := strings.Fields(c.FormValue("q"))
	for _, term := range terms {
		switch key, value, _ := strings.Cut(term, ":"); key {
		case "repo":
			repo = s.repos[strings.ToLower(value)]
		case "head":
			head = value
		}
	}
	if repo == nil || !slices.Contains(terms, "is:pr") {
		return invalid("The query must name a repository that exists, and is:pr")
	}
	var found []*issue
	for _, i := range slices.Backward(repo.issues) {
		if i.pull != nil && !i.pull.unindexed && strings.HasPrefix(i.pull.head, head) && (i.closed || !slices.Contains(terms, "is:closed")) {
			found = append(found, i)
		}
	}
	return http.StatusOK, object{"total_count": len(found), "incomplete_results": false, "items": page(c, found, s.renderIssue)}
}

func (s *StandIn) getIssue(c *call) (int, any) { return http.StatusOK, s.renderIssue(c.issue) }

func (s *StandIn) createIssue(c *call) (int, any) {
	if c.repo.parent != nil {
		return refuse(http.StatusGone, "Issues are disabled for this repo")
	}
	if c.fields.Title == "" {
		return invalid("title is missing")
	}
	i := s.addIssue(c.repo, c.user, c.fields.Title, c.fields.Body, nil)
	if c.repo.mayWrite(c.user) {
		i.labels = c.fields.Labels
	}
	return http.StatusCreated, s.renderIssue(i)
}

func (s *StandIn) edit(c *call) (int, any) {
	i := c.issue
	if c.user != i.author && !c.repo.mayWrite(c.user) {
		return refuse(http.StatusForbidden, "Must have admin rights to Repository.")
	}
	if i.pull != nil && i.closed && c.fields.State == "open" && (i.pull.mergeCommit != "" || i.pull.headRepo.branches[i.pull.head] != i.pull.commit) {
		return invalid("state cannot be changed. The branch was merged, deleted, force-pushed or recreated.")
	}
	i.title, i.body, i.updated = cmp.Or(c.fields.Title, i.title), cmp.Or(c.fields.Body, i.body), s.next()
	i.closed = cmp.Or(c.fields.State, i.state()) == "closed"
	if s.kind == connect.GitLab {
		i.body = gitLab{s}.runQuickActions(i, i.body)
	}
	if c.PathValue("pull_number") != "" {
		return s.getPull(c)
	}
	return s.getIssue(c)
}

func (s *StandIn) addLabels(c *call) (int, any) {
	if !c.repo.mayWrite(c.user) {
		return refuse(http.StatusForbidden, "Must have admin rights to Repository.")
	}
	c.issue.labels, c.issue.updated = lists.Union(c.issue.labels, c.fields.Labels), s.next()
	return http.StatusOK, named("name", c.issue.labels)
}

// listLabels has each name once, as GitHub does.
func (s *StandIn) listLabels(c *call) (int, any) {
	var names []string
	for _, i := range c.repo.issues {
		names = lists.Union(names, i.labels)
	}
	return http.StatusOK, page(c, names, func(name string) object { return object{"name": name} })
}

func (s *StandIn) listComments(c *call) (int, any) {
	return http.StatusOK, page(c, c.issue.comments, func(comment object) object { return comment })
}

func (s *StandIn) comment(c *call) (int, any) {
	comment := object{"id": s.next(), "body": c.fields.Body, "user": object{"login": c.user}}
	c.issue.comments, c.issue.updated = append(c.issue.comments, comment), s.next()
	return http.StatusCreated, comment
}

func (s *StandIn) deleteComment(c *call) (int, any) {
	for _, i := range c.repo.issues {
		if at := slices.IndexFunc(i.comments, func(comment object) bool { return fmt.Sprint(comment["id"]) == c.PathValue("comment_id") }); at >= 0 {
			i.comments = slices.Delete(i.comments, at, at+1)
			return http.StatusNoContent, nil
		}
	}
	return notFound()
}
