package forge

import (
	"context"
	"time"
)

// MergeTimer is a Repo that knows when a commit reached a branch. After a fast-forward, git does not.
type MergeTimer interface {
	// MergedAt is the time of the pull request that brought the commit into base, or zero if none did.
	MergedAt(ctx context.Context, base, commit string) (time.Time, error)
}
