package gitlab

import (
	"context"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/bumper/bumper/tracker/forge/internal/api"
)

func (r *repo) MergedAt(ctx context.Context, base, commit string) (time.Time, error) {
	requests, _, err := r.client.Commits.ListMergeRequestsByCommit(r.id(), commit, gitlab.WithContext(ctx))
	for _, m := range requests {
		if m.MergedAt != nil && m.TargetBranch == base {
			return *m.MergedAt, nil
		}
	}
	return time.Time{}, api.Doing(err, "find the merge request of %.12s", commit)
}
