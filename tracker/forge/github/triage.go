package github

import (
	"context"
	"net/http"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge/internal/api"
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
