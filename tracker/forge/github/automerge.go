package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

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
	method, err := r.mergeMethod(ctx, p.Base)
	if err != nil {
		return err
	}
	_, refusal, err := r.host.graphQL(ctx, r.client, enableAutoMerge, map[string]string{"id": p.ID, "method": method})
	if refusal != "" {
		err = fmt.Errorf(`%w: %s; it needs "Allow auto-merge" under Settings → General, and a required check or review on %s`,
			forge.ErrRefused, refusal, p.Base)
	}
	return api.Doing(err, "switch auto-merge on for #%d", p.Number)
}

// branchRule is one rule of the rulesets that apply to a branch.
type branchRule struct {
	Type       string
	Parameters struct {
		AllowedMergeMethods []string `json:"allowed_merge_methods"`
	}
}

func (rule branchRule) forbids(method string) bool {
	allowed := rule.Parameters.AllowedMergeMethods
	return len(allowed) > 0 && !slices.Contains(allowed, method) || rule.Type == "required_linear_history" && method == "merge"
}

// mergeMethod returns the first method that the repository and the base's rulesets allow. Squashing
// leads, since it also suits a branch protection for linear history, which only an admin can read.
func (r *repo) mergeMethod(ctx context.Context, base string) (string, error) {
	details, err := r.get(ctx)
	if err != nil {
		return "", err
	}
	rules, err := r.rules.Try(ctx, base, func() (rules []branchRule, err error) {
		_, err = get(ctx, r.client, r.path("/rules/branches/%s?per_page=%d", url.PathEscape(base), pageSize), &rules)
		if errors.Is(err, forge.ErrRefused) { // an older server, or a plan without rulesets
			return nil, nil
		}
		return rules, api.Doing(err, "read the rules of %s", base)
	})
	allowed := map[string]bool{"squash": details.GetAllowSquashMerge(), "merge": details.GetAllowMergeCommit(), "rebase": details.GetAllowRebaseMerge()}
	for _, method := range []string{"squash", "merge", "rebase"} {
		if allowed[method] && !slices.ContainsFunc(rules, func(rule branchRule) bool { return rule.forbids(method) }) {
			return strings.ToUpper(method), err
		}
	}
	return "MERGE", err
}

// Stall implements forge.AutoMergeWatcher. GitHub works out whether a pull request can merge only once it is asked.
func (r *repo) Stall(ctx context.Context, p forge.PullRequest, isBehind bool) (forge.Stall, error) {
	const maxChecks = 4
	for try := 1; isBehind && p.AutoMerge; try++ {
		now, _, err := r.client.PullRequests.Get(ctx, r.owner, r.name, p.Number)
		if state := now.GetMergeableState(); state != "unknown" || try == maxChecks {
			return forge.Stall{Behind: state == "behind"}, api.Doing(err, "read #%d", p.Number)
		}
		if err := r.host.server.Sleep(ctx, time.Duration(try)*time.Second); err != nil {
			return forge.Stall{}, err
		}
	}
	return forge.Stall{}, nil
}
