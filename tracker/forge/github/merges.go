package github

import (
	"context"
	"time"

	"github.com/bumper/bumper/tracker/forge/internal/api"
)

func (r *repo) MergedAt(ctx context.Context, base, commit string) (time.Time, error) {
	pulls, _, err := r.client.PullRequests.ListPullRequestsWithCommit(ctx, r.owner, r.name, commit, nil)
	for _, p := range pulls {
		if p.MergedAt != nil && p.GetBase().GetRef() == base {
			return p.MergedAt.Time, nil
		}
	}
	return time.Time{}, api.Doing(err, "find the pull request of %.12s", commit)
}
