package forgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge/connect"
)

// JobToken is a pipeline's CI_JOB_TOKEN on the stand-in for GitLab. It can only clone.
const JobToken = "glcbt-job-token"

const (
	jobUser  = "gitlab-ci-token"
	topGroup = "org"
)

// gitLab is GitLab's REST API over a StandIn, as doc/api and lib/api of GitLab 19 have it.
type gitLab struct{ *StandIn }

// GitLab starts a StandIn for the test, on the Free tier. Its Org is a subgroup. Issues
// are numbered from 1001, so that a number tells them from merge requests. Repo's
// methods reach it by GitHub's routes, which no other client can use.
func GitLab(t testing.TB) *Forge {
	t.Helper()
	f := GitHub(t)
	f.Kind, f.Org = connect.GitLab, topGroup+"/team"
	g := gitLab{f.StandIn}
	g.kind, g.users[JobToken] = connect.GitLab, jobUser
	for pattern, handler := range g.routes() {
		g.mux.Handle(strings.Replace(pattern, " ", " /api/v4", 1), g.endpoint(handler))
	}
	return f
}

// routes are named as in GitLab's documentation.
func (g gitLab) routes() map[string]gitLabHandler {
	const (
		project = " /projects/{id}"
		merge   = project + "/merge_requests/{merge_request_iid}"
		issue   = project + "/issues/{issue_iid}"
	)
	return map[string]gitLabHandler{
		"GET /version":                    func(*gitLabCall) (int, any) { return http.StatusOK, object{"version": "19.4.0"} },
		"GET /user":                       func(c *gitLabCall) (int, any) { return http.StatusOK, renderUser(c.user) },
		"GET /groups/{group_id}":          g.getGroup,
		"GET /groups/{group_id}/projects": g.listProjects,
		"GET /users/{user_id}/projects":   g.listProjects,

		"GET" + project:                                                       g.getProject,
		"GET" + project + "/members/all":                                      g.listMembers,
		"GET" + project + "/repository/branches/{branch}":                     g.getBranch,
		"GET" + project + "/repository/commits/{sha}/merge_requests":          g.listMergeRequestsOfCommit,
		"GET" + project + "/merge_requests":                                   g.listMergeRequests,
		"POST" + project + "/merge_requests":                                  g.createMergeRequest,
		"POST" + project + "/merge_trains/merge_requests/{merge_request_iid}": g.joinTrain,
		"GET" + project + "/issues":                                           g.listIssues,
		"POST" + project + "/issues":                                          g.createIssue,

		"GET" + merge:            g.get,
		"PUT" + merge:            g.update,
		"PUT" + merge + "/merge": g.accept,
		"POST" + merge + "/cancel_merge_when_pipeline_succeeds": g.cancelAutoMerge,
		"GET" + merge + "/notes":                                g.listNotes,
		"GET" + merge + "/discussions":                          g.listDiscussions,
		"POST" + merge + "/notes":                               g.createNote,
		"DELETE" + merge + "/notes/{note_id}":                   g.deleteNote,
		"GET" + issue:                                           g.get,
		"PUT" + issue:                                           g.update,
	}
}

// gitLabCall is one API request, with what its path and its token name.
type gitLabCall struct {
	call
	params struct {
		Title, Body, SHA, Labels string
		Description              *string
		AddLabels                string `json:"add_labels"`
		SourceBranch             string `json:"source_branch"`
		TargetBranch             string `json:"target_branch"`
		TargetProjectID          int    `json:"target_project_id"`
		StateEvent               string `json:"state_event"`
		ReviewerIDs              *[]int `json:"reviewer_ids"`
		AssigneeIDs              *[]int `json:"assignee_ids"`
		AutoMerge                bool   `json:"auto_merge"`
		WhenPipelineSucceeds     bool   `json:"merge_when_pipeline_succeeds"`
	}
}

type gitLabHandler func(*gitLabCall) (status int, reply any)

func (g gitLab) endpoint(handle gitLabHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Gitlab-Meta", `{"correlation_id":"1","version":"1"}`)
		status, reply := g.answer(&gitLabCall{call: call{Request: r, header: w.Header()}}, handle)
		respond(w, status, reply)
	}
}

func (g gitLab) answer(c *gitLabCall, handle gitLabHandler) (int, any) {
	token := c.Header.Get("Private-Token") + strings.TrimPrefix(c.Header.Get("Authorization"), "Bearer ")
	switch c.user = g.users[token]; {
	case token == "" && c.Method == http.MethodGet && c.PathValue("id") != "": // all projects are private
		return missing("Project")
	case c.user == "" || c.user == jobUser:
		return plainStatus(http.StatusUnauthorized)
	case c.ContentLength != 0 && json.NewDecoder(c.Body).Decode(&c.params) != nil:
		return badParameter("the body is invalid")
	case len([]rune(c.params.Title)) > 255:
		return http.StatusBadRequest, object{"message": object{"title": []string{"is too long (maximum is 255 characters)"}}}
	}
	if id := c.PathValue("id"); id != "" {
		if c.repo = g.project(id); c.repo == nil {
			return missing("Project")
		}
	}
	if text := c.PathValue("merge_request_iid") + c.PathValue("issue_iid"); text != "" {
		number, _ := strconv.Atoi(text)
		if c.issue = c.repo.find(number); c.issue == nil || (c.issue.pull == nil) != (c.PathValue("issue_iid") != "") {
			return http.StatusNotFound, object{"message": "404 Not found"}
		}
	}
	return handle(c)
}

func (g gitLab) project(id string) *repository {
	for name, r := range g.repos {
		if name == strings.ToLower(id) || strconv.Itoa(r.id) == id {
			return r
		}
	}
	return nil
}

func plainStatus(status int) (int, any) {
	return status, object{"message": fmt.Sprint(status, " ", http.StatusText(status))}
}

func missing(what string) (int, any) {
	return http.StatusNotFound, object{"message": "404 " + what + " Not Found"}
}

func badParameter(why string) (int, any) { return http.StatusBadRequest, object{"error": why} }

// gitLabPage renders the page that c asks for. It sends no totals, as GitLab does for a long list.
func gitLabPage[T any](c *gitLabCall, items []T, render func(T) object) (int, any) {
	if c.FormValue("per_page") == "" {
		c.Form.Set("per_page", "20")
	}
	number, size := c.paging()
	c.header.Set("X-Page", strconv.Itoa(number))
	c.header.Set("X-Per-Page", strconv.Itoa(size))
	c.header.Set("X-Next-Page", "")
	if len(items) > number*size {
		c.header.Set("X-Next-Page", strconv.Itoa(number+1))
	}
	rendered := []object{}
	for _, item := range items[min(len(items), (number-1)*size):min(len(items), number*size)] {
		rendered = append(rendered, render(item))
	}
	return http.StatusOK, rendered
}

// members are those of every project. A user's ID is one more than the index.
func members() []string { return []string{Bot, Person, Person + "2"} }

func renderUser(name string) object {
	return object{"id": slices.Index(members(), name) + 1, "username": name, "name": name, "state": "active"}
}

// listMembers matches any part of a name, as GitLab's query does, and has the closest match last.
func (g gitLab) listMembers(c *gitLabCall) (int, any) {
	found := slices.DeleteFunc(members(), func(name string) bool { return !strings.Contains(name, c.FormValue("query")) })
	slices.Reverse(found)
	return gitLabPage(c, found, renderUser)
}

func (g gitLab) renderProject(r *repository) object {
	rendered := object{
		"id": r.id, "name": r.name, "path": r.name, "path_with_namespace": r.fullName(), "default_branch": "main",
		"web_url": g.url + "/" + r.fullName(), "http_url_to_repo": g.url + "/" + r.fullName() + ".git",
		"archived": false, "empty_repo": len(r.branches) == 0, "only_allow_merge_if_pipeline_succeeds": r.checks,
		"issues_access_level": "enabled", "merge_requests_access_level": "enabled", "issues_enabled": true, "merge_requests_enabled": true,
	}
	rendered["merge_method"], rendered["merge_trains_enabled"] = map[bool]string{false: "merge", true: "ff"}[r.upToDate], r.train
	if r.parent != nil {
		rendered["forked_from_project"] = object{"id": r.parent.id, "path_with_namespace": r.parent.fullName()}
	}
	return rendered
}

func (g gitLab) getProject(c *gitLabCall) (int, any) { return http.StatusOK, g.renderProject(c.repo) }

// getGroup has one group with an ID, the top one.
func (g gitLab) getGroup(c *gitLabCall) (int, any) {
	if c.PathValue("group_id") != topGroup {
		return missing("Group")
	}
	return http.StatusOK, object{"id": 1, "path": topGroup, "full_path": topGroup}
}

func (g gitLab) listProjects(c *gitLabCall) (int, any) {
	group, user := strings.ToLower(c.PathValue("group_id")), c.PathValue("user_id")
	if group == "1" {
		group = topGroup
	}
	subgroups, exists := c.FormValue("include_subgroups") == "true", isUser(user)
	var found []*repository
	for _, r := range g.repos {
		below := !isUser(r.owner) && strings.HasPrefix(r.owner+"/", group+"/")
		if exists = exists || below; below && (subgroups || r.owner == group) || isUser(user) && r.owner == user {
			found = append(found, r)
		}
	}
	switch {
	case !exists && user != "":
		return missing("User")
	case !exists:
		return missing("Group")
	}
	slices.SortFunc(found, func(a, b *repository) int { return a.id - b.id })
	return gitLabPage(c, found, g.renderProject)
}

func (g gitLab) getBranch(c *gitLabCall) (int, any) {
	name := c.PathValue("branch")
	if c.repo.branches[name] == "" {
		return missing("Branch")
	}
	return http.StatusOK, object{"name": name, "commit": object{"id": c.repo.branches[name]}}
}
