package forgetest

import (
	"net/http"
	"slices"

	"github.com/bumper/bumper/tracker/forge/connect"
)

// mergeRules are a repository's settings for merging, beside its required check.
type mergeRules struct {
	upToDate bool
	train    bool
	methods  []string // what a ruleset allows, if there is one
}

func (s *StandIn) requireUpToDate(r *Repo) { s.change(r, func(r *repository) { r.upToDate = true }) }

// AddMergeTrain gives a project on GitLab a merge train, as it was before 19.1.
func (s *StandIn) AddMergeTrain(r *Repo) { s.change(r, func(r *repository) { r.train = true }) }

// AllowMergeMethods adds a ruleset on GitHub that forbids all other methods.
func (s *StandIn) AllowMergeMethods(r *Repo, methods ...string) {
	s.change(r, func(r *repository) { r.methods = methods })
}

// MergeMethod tells how a pull request is set to merge: by one of GitHub's methods, by "merge" or "train" on GitLab, or "".
func (s *StandIn) MergeMethod(r *Repo, number int) (method string) {
	s.change(r, func(r *repository) { method = r.find(number).pull.mergeMethod })
	return method
}

// Enqueue puts a pull request into GitHub's merge queue, which locks its branch.
func (s *StandIn) Enqueue(repo *Repo, number int) {
	s.change(repo, func(r *repository) {
		refuseUpdates(repo, r, "refs/heads/"+r.find(number).pull.head,
			"error: GH006: Protected branch update failed for $1.\nerror: A pull request for this branch has been added to a merge queue.")
	})
}

func (s *StandIn) listBranchRules(c *call) (int, any) {
	if c.repo.methods == nil {
		return http.StatusOK, []object{}
	}
	return http.StatusOK, []object{{"type": "pull_request", "parameters": object{
		"allowed_merge_methods": c.repo.methods, "required_approving_review_count": 0, "dismiss_stale_reviews_on_push": false,
		"require_code_owner_review": false, "require_last_push_approval": false, "required_review_thread_resolution": false,
	}}}
}

// mustRebase is true of an open pull request that is behind its base, where that is not allowed.
func (i *issue) mustRebase() bool {
	if !i.repo.upToDate || i.pull == nil || i.closed {
		return false
	}
	_, err := runGit(i.repo.dir, nil, "merge-base", "--is-ancestor", i.repo.branches[i.pull.base], i.pull.commit)
	return err != nil
}

// endAutoMerge switches it off on GitLab, and leaves the note that says who did.
func (s *StandIn) endAutoMerge(i *issue, note string) {
	if s.kind == connect.GitLab && i.pull.mergeMethod != "" {
		i.pull.mergeMethod = ""
		i.pull.systemNotes = slices.Insert(i.pull.systemNotes, 0, object{"id": s.next(), "body": note, "system": true, "user": object{"login": i.author}})
	}
}

func (g gitLab) joinTrain(c *gitLabCall) (int, any) {
	if !c.repo.train || !c.params.AutoMerge {
		return http.StatusBadRequest, object{"message": "Failed to merge"}
	}
	c.issue.pull.mergeMethod = "train"
	return http.StatusAccepted, []object{}
}
