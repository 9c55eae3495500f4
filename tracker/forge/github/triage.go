package github

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// go-github v50 has no call for auto-merge, which exists only in GraphQL.
const (
	enableAutoMerge = `mutation($id: ID!, $method: PullRequestMergeMethod!) {
  enablePullRequestAutoMerge(input: {pullRequestId: $id, mergeMethod: $method}) { clientMutationId }
}`
	disableAutoMerge = `mutation($id: ID!) {
  disablePullRequestAutoMerge(input: {pullRequestId: $id}) { clientMutationId }
}`
)

// AddLabels relies on GitHub to create the missing ones.
func (r *repo) AddLabels(ctx context.Context, number int, labels []string) error {
	if len(labels) == 0 {
		return nil
	}
	// go-github v50 sends a bare list, where GitHub's description has an object.
	req, err := r.client.NewRequest(http.MethodPost, r.path("/issues/%d/labels", number), &github.IssueRequest{Labels: &labels})
	if err == nil {
		_, err = r.client.Do(api.Repeatable(ctx), req, nil)
	}
	return api.Doing(err, "label #%d", number)
}

func (r *repo) RequestReviews(ctx context.Context, number int, reviewers []string) ([]string, error) {
	return api.RequestReviews(reviewers, func(users, teams []string) error {
		_, _, err := r.client.PullRequests.RequestReviewers(api.Repeatable(ctx), r.owner, r.name, number,
			github.ReviewersRequest{Reviewers: users, TeamReviewers: teams})
		return err
	})
}

func (r *repo) SetAutoMerge(ctx context.Context, p forge.PullRequest, on bool) error {
	if !on {
		_, refusal, err := r.host.graphQL(ctx, r.client, disableAutoMerge, map[string]string{"id": p.ID})
		if refusal != "" {
			if now, err := r.Pull(ctx, p.Number); err != nil || !now.AutoMerge {
				return err
			}
			err = fmt.Errorf("%w: %s", forge.ErrRefused, refusal)
		}
		return api.Doing(err, "switch auto-merge off for #%d", p.Number)
	}
	details, err := r.get(ctx)
	if err != nil {
		return err
	}
	_, refusal, err := r.host.graphQL(ctx, r.client, enableAutoMerge, map[string]string{"id": p.ID, "method": mergeMethod(details)})
	if refusal != "" {
		err = fmt.Errorf(`%w: %s; it needs "Allow auto-merge" under Settings → General, and a required check or review on %s`,
			forge.ErrRefused, refusal, p.Base)
	}
	return api.Doing(err, "switch auto-merge on for #%d", p.Number)
}

// mergeMethod prefers squashing, which also suits a rule for linear history.
func mergeMethod(r *github.Repository) string {
	switch {
	case r.GetAllowSquashMerge():
		return "SQUASH"
	case r.GetAllowRebaseMerge() && !r.GetAllowMergeCommit():
		return "REBASE"
	}
	return "MERGE"
}
