package gitea

import (
	"context"
	"net/http"
	"time"

	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// MergedAt knows only the last commit of a pull request that was fast-forwarded.
func (r *repo) MergedAt(ctx context.Context, base, commit string) (time.Time, error) {
	var p struct {
		Base     struct{ Label string }
		MergedAt time.Time `json:"merged_at"`
	}
	err := r.call(ctx, http.MethodGet, r.path("/commits/%s/pull", commit), nil, &p)
	if err != nil || p.Base.Label != base {
		return time.Time{}, api.Doing(err, "find the pull request of %.12s", commit)
	}
	return p.MergedAt, nil
}
