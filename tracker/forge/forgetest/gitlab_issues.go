package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/lists"
)

// madeAt is the time of everything.
const madeAt = "2026-01-02T03:04:05.000Z"

func (i *issue) gitLabState() string {
	switch {
	case i.pull != nil && i.pull.mergeCommit != "":
		return "merged"
	case i.closed:
		return "closed"
	}
	return "opened"
}

// render gives an issue, or a merge request in the form that lists have.
func (g gitLab) render(i *issue) object {
	rendered := object{
		"id": 1_000_000 + i.repo.id*10_000 + i.number, "iid": i.number, "project_id": i.repo.id, "title": i.title, "description": i.body,
		"state": i.gitLabState(), "author": renderUser(i.author), "labels": append([]string{}, i.labels...), "web_url": g.pageOf(i),
		"assignees": append([]object{}, lists.Map(i.assignees, renderUser)...), "created_at": madeAt, "updated_at": madeAt,
	}
	if i.pull != nil {
		g.addMergeRequest(rendered, i)
	} else {
		rendered["issue_type"] = "issue"
	}
	return rendered
}

func (g gitLab) get(c *gitLabCall) (int, any) {
	rendered := g.render(c.issue)
	if p := c.issue.pull; p != nil {
		var pipeline object
		if c.repo.checks {
			pipeline = object{"id": 1, "sha": p.commit, "ref": p.head, "status": "running"}
		}
		rendered["head_pipeline"], rendered["pipeline"], rendered["user"] = pipeline, pipeline, object{"can_merge": c.repo.mayWrite(c.user)}
	}
	return http.StatusOK, rendered
}

func (g gitLab) listIssues(c *gitLabCall) (int, any) {
	return g.list(c, false, "opened", "closed", "all")
}

func (g gitLab) list(c *gitLabCall, pulls bool, states ...string) (int, any) {
	state, order := cmp.Or(c.FormValue("state"), "all"), cmp.Or(c.FormValue("order_by"), "created_at")
	if !slices.Contains(states, state) || order != "created_at" && order != "updated_at" {
		return badParameter("state or order_by does not have a valid value")
	}
	found := slices.DeleteFunc(slices.Clone(c.repo.issues), func(i *issue) bool {
		return (i.pull != nil) != pulls || state != "all" && state != i.gitLabState() ||
			len(lists.Without(i.labels, splitLabels(c.FormValue("labels")))) > 0 || cmp.Or(c.FormValue("author_username"), i.author) != i.author
	})
	if order == "updated_at" {
		slices.SortFunc(found, func(a, b *issue) int { return a.updated - b.updated })
	}
	if c.FormValue("sort") != "asc" {
		slices.Reverse(found)
	}
	return gitLabPage(c, found, g.render)
}

func splitLabels(list string) []string {
	return lists.Map(strings.FieldsFunc(list, func(r rune) bool { return r == ',' }), strings.TrimSpace)
}

func (g gitLab) createIssue(c *gitLabCall) (int, any) {
	if c.params.Title == "" {
		return badParameter("title is missing")
	}
	c.issue = g.addIssue(c.repo, c.user, "", "", nil)
	g.change(c)
	return http.StatusCreated, g.render(c.issue)
}

func (g gitLab) update(c *gitLabCall) (int, any) {
	switch {
	case c.user != c.issue.author && !c.repo.mayWrite(c.user):
		return plainStatus(http.StatusForbidden)
	case !slices.Contains([]string{"", "close", "reopen"}, c.params.StateEvent):
		return badParameter("state_event does not have a valid value")
	}
	g.change(c)
	return g.get(c)
}

// change sets what the request has. What its user may not set is dropped without a word.
func (g gitLab) change(c *gitLabCall) {
	i, params := c.issue, c.params
	i.title, i.updated = cmp.Or(params.Title, i.title), g.next()
	if params.StateEvent != "" && i.gitLabState() != "merged" {
		i.closed = params.StateEvent == "close"
	}
	if params.Description != nil {
		i.body = g.runQuickActions(i, *params.Description)
	}
	if !i.repo.mayWrite(c.user) {
		return
	}
	if params.Labels != "" {
		i.labels = nil
	}
	i.labels = lists.Union(i.labels, splitLabels(params.Labels), splitLabels(params.AddLabels))
	if params.AssigneeIDs != nil {
		i.assignees = firstUser(*params.AssigneeIDs)
	}
	if params.ReviewerIDs != nil && i.pull != nil {
		i.pull.reviewers = firstUser(*params.ReviewerIDs)
	}
}

// firstUser is all that the Free tier keeps of a list.
func firstUser(ids []int) []string {
	if len(ids) == 0 || ids[0] < 1 || ids[0] > len(members()) {
		return nil
	}
	return []string{members()[ids[0]-1]}
}

var quickAction = regexp.MustCompile(`(?mi)^/(assign|close|draft|label|merge)(?: (.*))?(?:\n|$)`)

// runQuickActions carries out a few, and returns the text as GitLab stores it: without
// them. Unlike GitLab, it spares no fence and no HTML.
func (g gitLab) runQuickActions(i *issue, text string) string {
	text = strings.ReplaceAll(text, "\r", "")
	for _, action := range quickAction.FindAllStringSubmatch(text, -1) {
		switch arguments := strings.Fields(strings.NewReplacer("@", "", "~", "").Replace(action[2])); strings.ToLower(action[1]) {
		case "assign":
			i.assignees = arguments
		case "close":
			i.closed = true
		case "draft":
			i.title = "Draft: " + strings.TrimPrefix(i.title, "Draft: ")
		case "label":
			i.labels = lists.Union(i.labels, arguments)
		case "merge":
			if i.pull != nil {
				g.mergeNow(i)
			}
		}
	}
	return strings.TrimRight(quickAction.ReplaceAllString(text, ""), " \t\n")
}

func renderNote(comment object) object {
	return object{"id": comment["id"], "body": comment["body"], "author": renderUser(fmt.Sprint(comment["user"].(object)["login"])), "system": comment["system"] == true, "created_at": madeAt}
}

func (g gitLab) listNotes(c *gitLabCall) (int, any) {
	newestFirst := slices.Clone(c.issue.comments)
	slices.Reverse(newestFirst)
	return gitLabPage(c, append(newestFirst, c.issue.pull.systemNotes...), renderNote)
}

func (g gitLab) listDiscussions(c *gitLabCall) (int, any) {
	return gitLabPage(c, c.issue.comments, func(comment object) object {
		return object{"id": fmt.Sprint(comment["id"]), "individual_note": true, "notes": []object{renderNote(comment)}}
	})
}

func (g gitLab) createNote(c *gitLabCall) (int, any) {
	c.fields.Body = g.runQuickActions(c.issue, c.params.Body)
	status, comment := g.comment(&c.call)
	return status, renderNote(comment.(object))
}

func (g gitLab) deleteNote(c *gitLabCall) (int, any) {
	c.SetPathValue("comment_id", c.PathValue("note_id"))
	return g.deleteComment(&c.call)
}
