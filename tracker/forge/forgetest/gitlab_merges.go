package forgetest

import (
	"fmt"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/bumper/bumper/tracker/lists"
)

func (i *issue) isDraft() bool { return strings.HasPrefix(i.title, "Draft:") }

func (i *issue) mergeStatus() string {
	switch {
	case i.closed:
		return "not_open"
	case i.isDraft():
		return "draft_status"
	case i.mustRebase():
		return "need_rebase"
	case i.repo.checks:
		return "ci_still_running"
	}
	return "mergeable"
}

func (g gitLab) addMergeRequest(rendered object, i *issue) {
	p := i.pull
	maps.Copy(rendered, object{
		"source_branch": p.head, "target_branch": p.base, "source_project_id": p.headRepo.id, "target_project_id": i.repo.id, "sha": p.commit,
		"reviewers": append([]object{}, lists.Map(p.reviewers, renderUser)...), "draft": i.isDraft(),
		"merge_when_pipeline_succeeds": p.mergeMethod != "", "detailed_merge_status": i.mergeStatus(),
		"references": object{"short": fmt.Sprint("!", i.number), "full": fmt.Sprint(i.repo.fullName(), "!", i.number)},
	})
}

func (g gitLab) listMergeRequests(c *gitLabCall) (int, any) {
	return g.list(c, true, "opened", "closed", "locked", "merged", "all")
}

func (g gitLab) listMergeRequestsOfCommit(c *gitLabCall) (int, any) {
	rendered := []object{}
	for _, i := range c.repo.mergedAs(c.PathValue("sha")) {
		request := object{"id": i.number, "iid": i.number, "state": i.gitLabState(), "merged_at": mergeTime}
		g.addMergeRequest(request, i)
		rendered = append(rendered, request)
	}
	return http.StatusOK, rendered
}

// createMergeRequest is asked of the project that has the branch.
func (g gitLab) createMergeRequest(c *gitLabCall) (int, any) {
	p := &pull{base: c.params.TargetBranch, head: c.params.SourceBranch, headRepo: c.repo}
	if id := c.params.TargetProjectID; id != 0 {
		c.repo = g.project(strconv.Itoa(id))
	}
	switch {
	case c.params.Title == "" || p.head == "" || p.base == "":
		return badParameter("title, source_branch or target_branch is missing")
	case !p.headRepo.mayWrite(c.user):
		return plainStatus(http.StatusForbidden)
	case c.repo == nil || c.repo != p.headRepo && c.repo != p.headRepo.parent:
		return http.StatusUnprocessableEntity, object{"message": []string{"Source project is not a fork of the target project"}}
	case p.headRepo.branches[p.head] == "":
		return http.StatusBadRequest, object{"message": object{"source_branch": []string{"does not exist"}}}
	}
	if other := c.repo.duplicateOf(p); other != nil {
		return http.StatusConflict, object{"message": []string{fmt.Sprint("Another open merge request already exists for this source branch: !", other.number)}}
	}
	c.issue = g.addIssue(c.repo, c.user, "", "", p)
	g.follow(c.issue)
	g.change(c)
	return http.StatusCreated, g.render(c.issue)
}

// accept merges at once where there is nothing to wait for, whatever it was asked.
func (g gitLab) accept(c *gitLabCall) (int, any) {
	i, waits := c.issue, c.params.AutoMerge || c.params.WhenPipelineSucceeds
	switch {
	case !c.repo.mayWrite(c.user):
		return plainStatus(http.StatusUnauthorized)
	case c.params.SHA != "" && c.params.SHA != i.pull.commit:
		return http.StatusConflict, object{"message": "SHA does not match HEAD of source branch: " + i.pull.commit}
	case i.closed, i.mergeStatus() != "mergeable" && (!waits || c.repo.train):
		return plainStatus(http.StatusMethodNotAllowed)
	case i.mergeStatus() != "mergeable":
		i.pull.mergeMethod = "merge"
	case !g.mergeNow(i):
		return http.StatusUnprocessableEntity, object{"message": "Branch cannot be merged"}
	}
	return g.get(c)
}

// cancelAutoMerge answers as GitLab does, not as its documentation says.
func (g gitLab) cancelAutoMerge(c *gitLabCall) (int, any) {
	switch {
	case c.user != c.issue.author && !c.repo.mayWrite(c.user):
		return plainStatus(http.StatusUnauthorized)
	case c.issue.pull.mergeMethod == "":
		return http.StatusCreated, object{"status": "error", "message": "Can't cancel the automatic merge", "http_status": http.StatusNotAcceptable}
	}
	g.endAutoMerge(c.issue, "canceled the automatic merge")
	return http.StatusCreated, object{"status": "success"}
}
