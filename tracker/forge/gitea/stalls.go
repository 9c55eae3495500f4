package gitea

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// Stall implements forge.AutoMergeWatcher. Gitea shows a branch's protection only to the repository's admins.
func (r *repo) Stall(ctx context.Context, p forge.PullRequest, isBehind bool) (forge.Stall, error) {
	if !isBehind {
		return forge.Stall{}, nil
	}
	blocks, err := r.blocksOutdated.Try(ctx, p.Base, func() (bool, error) {
		var branch struct {
			Rule string `json:"effective_branch_protection_name"`
		}
		var rule struct {
			Blocks bool `json:"block_on_outdated_branch"`
		}
		err := r.call(ctx, http.MethodGet, r.path("/branches/%s", url.PathEscape(p.Base)), nil, &branch)
		if err == nil && branch.Rule != "" {
			err = r.call(ctx, http.MethodGet, r.path("/branch_protections/%s", url.PathEscape(branch.Rule)), nil, &rule)
		}
		if errors.Is(err, forge.ErrRefused) {
			return false, nil
		}
		return rule.Blocks, api.Doing(err, "read the protection of %s", p.Base)
	})
	return forge.Stall{Behind: blocks}, err
}
