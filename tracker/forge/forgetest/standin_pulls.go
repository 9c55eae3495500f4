package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/lists"
)

const mergeTime = "2026-01-02T03:04:05Z"

type pull struct {
	base, head  string
	headRepo    *repository
	commit      string
	reviewers   []string
	mergeMethod string // set while auto-merge is on
	mergeCommit string
	unindexed   bool
	systemNotes []object // GitLab's, newest first
}

// AddHistory gives r that many closed pull requests from Person's own branches.
func (s *StandIn) AddHistory(r *Repo, count int) { s.AddLabelledHistory(r, count) }

// AddLabelledHistory is AddHistory, with labels on each pull request.
func (s *StandIn) AddLabelledHistory(r *Repo, count int, labels ...string) {
	s.change(r, func(r *repository) {
		for n := range count {
			i := s.addIssue(r, Person, "Other work", "", &pull{base: "main", head: fmt.Sprint("work-", n), headRepo: r, commit: r.branches["main"]})
			i.labels, i.closed = labels, true
		}
	})
}

// Unindex hides a pull request from search, as a lagging index does.
func (s *StandIn) Unindex(r *Repo, number int) {
	s.change(r, func(r *repository) { r.find(number).pull.unindexed = true })
}

// renderPull gives the form that lists have.
func (s *StandIn) renderPull(i *issue) object {
	p, rendered := i.pull, s.renderShared(i)
	side := func(r *repository, branch, commit string) object {
		return object{"label": r.owner + ":" + branch, "ref": branch, "sha": commit, "repo": s.renderRepo(r)}
	}
	rendered["base"], rendered["head"] = side(i.repo, p.base, i.repo.branches[p.base]), side(p.headRepo, p.head, p.commit)
	rendered["requested_reviewers"] = named("login", p.reviewers)
	rendered["assignees"] = named("login", i.assignees)
	rendered["merged_at"], rendered["auto_merge"] = nil, nil
	if p.mergeCommit != "" {
		rendered["merged_at"] = mergeTime
	}
	if p.mergeMethod != "" {
		rendered["auto_merge"] = object{"merge_method": strings.ToLower(p.mergeMethod)}
	}
	return rendered
}

func (s *StandIn) listPulls(c *call) (int, any) {
	return http.StatusOK, page(c, selectIssues(c, func(i *issue) bool { return i.pull != nil }), s.renderPull)
}

func (s *StandIn) listPullsOfCommit(c *call) (int, any) {
	return http.StatusOK, append([]object{}, lists.Map(c.repo.mergedAs(c.PathValue("commit_sha")), s.renderPull)...)
}

// mergedAs returns the pull requests whose merge is this commit.
func (r *repository) mergedAs(commit string) []*issue {
	return slices.DeleteFunc(slices.Clone(r.issues), func(i *issue) bool { return i.pull == nil || i.pull.mergeCommit != commit })
}

func (s *StandIn) getPull(c *call) (int, any) {
	rendered := s.renderPull(c.issue)
	switch {
	case c.issue.mustRebase():
		rendered["mergeable_state"] = "behind"
	case c.repo.checks:
		rendered["mergeable_state"] = "blocked"
	default:
		rendered["mergeable_state"] = "clean"
	}
	return http.StatusOK, rendered
}

func (s *StandIn) createPull(c *call) (int, any) {
	if c.user == actionsUser {
		return refuse(http.StatusForbidden, "GitHub Actions is not permitted to create or approve pull requests.")
	}
	p := &pull{base: c.fields.Base, head: c.fields.Head, headRepo: c.repo}
	if owner, branch, isFork := strings.Cut(p.head, ":"); isFork {
		p.head, p.headRepo = branch, s.repos[strings.ToLower(owner+"/"+c.repo.name)]
	}
	if p.headRepo == nil || p.headRepo.branches[p.head] == "" || c.repo.branches[p.base] == "" || c.fields.Title == "" {
		return invalid("head, base or title is invalid")
	}
	if c.repo.duplicateOf(p) != nil {
		return invalid(fmt.Sprintf("A pull request already exists for %s:%s.", p.headRepo.owner, p.head))
	}
	if _, err := runGit(c.repo.dir, nil, "merge-base", "--is-ancestor", p.headRepo.branches[p.head], c.repo.branches[p.base]); err == nil {
		return invalid(fmt.Sprintf("No commits between %s and %s", p.base, p.head))
	}
	i := s.addIssue(c.repo, c.user, c.fields.Title, c.fields.Body, p)
	s.follow(i)
	return http.StatusCreated, s.renderPull(i)
}

// duplicateOf returns the open pull request that has p's branches, if there is one.
func (r *repository) duplicateOf(p *pull) *issue {
	for _, i := range r.issues {
		if i.pull != nil && !i.closed && i.pull.headRepo == p.headRepo && i.pull.head == p.head && i.pull.base == p.base {
			return i
		}
	}
	return nil
}

// follow moves a pull request to the tip of its branch.
func (s *StandIn) follow(i *issue) {
	p := i.pull
	p.commit, i.updated = p.headRepo.branches[p.head], s.next()
	s.endAutoMerge(i, "aborted the automatic merge because the source branch was updated.")
	if p.headRepo != i.repo {
		s.git(i.repo.dir, "fetch", "--quiet", p.headRepo.dir, fmt.Sprintf("+refs/heads/%s:refs/pull/%d/head", p.head, i.number))
	}
}

func (s *StandIn) mergePull(c *call) (int, any) {
	if !s.mergeNow(c.issue) {
		return refuse(http.StatusMethodNotAllowed, "Pull Request is not mergeable")
	}
	return http.StatusOK, object{"sha": c.issue.pull.mergeCommit, "merged": true, "message": "Pull Request successfully merged"}
}

// mergeNow reports whether the pull request could be merged.
func (s *StandIn) mergeNow(i *issue) bool {
	r, p := i.repo, i.pull
	tree, err := runGit(r.dir, nil, "merge-tree", "--write-tree", r.branches[p.base], p.commit)
	if err != nil || i.closed {
		return false
	}
	p.mergeCommit = s.git(r.dir, "commit-tree", "-p", r.branches[p.base], "-p", p.commit, "-m", fmt.Sprintf("Merge pull request #%d", i.number), strings.TrimSpace(tree))
	s.git(r.dir, "update-ref", "refs/heads/"+p.base, p.mergeCommit)
	i.closed, i.updated = true, s.next()
	s.sync(r)
	return true
}

func (s *StandIn) requestReviewers(c *call) (int, any) {
	switch {
	case !c.repo.mayWrite(c.user):
		return notFound()
	case slices.Contains(c.fields.Reviewers, c.issue.author):
		return refuse(http.StatusUnprocessableEntity, "Review cannot be requested from pull request author.")
	case len(c.fields.Teams) > 0 || slices.ContainsFunc(c.fields.Reviewers, func(name string) bool { return !isUser(name) }):
		return refuse(http.StatusUnprocessableEntity, "Reviews may only be requested from collaborators.")
	}
	c.issue.pull.reviewers = lists.Union(c.issue.pull.reviewers, c.fields.Reviewers)
	return http.StatusCreated, s.renderPull(c.issue)
}

// graphQL knows who asks, and the two mutations for auto-merge.
func (s *StandIn) graphQL(c *call) (int, any) {
	fail := func(message string) (int, any) {
		return http.StatusOK, object{"errors": []object{{"type": "UNPROCESSABLE", "message": message}}}
	}
	if strings.Contains(c.fields.Query, "viewer") {
		return http.StatusOK, object{"data": object{"viewer": object{"login": c.user}}}
	}
	id := c.fields.Variables["id"]
	name, _, _ := strings.Cut(id, "#")
	repo := s.repos[strings.ToLower(name)]
	if repo == nil {
		return fail("Could not resolve to a node with the global id of '" + id + "'")
	}
	p := repo.issues[slices.IndexFunc(repo.issues, func(i *issue) bool { return i.nodeID() == id })].pull
	switch enable := strings.Contains(c.fields.Query, "enablePullRequestAutoMerge("); {
	case !enable && !strings.Contains(c.fields.Query, "disablePullRequestAutoMerge("):
		return fail("Unknown mutation")
	case !repo.mayWrite(c.user):
		return fail("User is not authorized for this protected branch")
	case enable && !repo.checks:
		return fail("Pull request Pull request is in clean status")
	case !enable && p.mergeMethod == "":
		return fail("Can't disable auto-merge for this pull request.")
	}
	p.mergeMethod = c.fields.Variables["method"]
	return http.StatusOK, object{"data": object{}}
}
