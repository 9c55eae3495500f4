package api

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
)

// Finder finds pull requests with the calls that each forge has.
type Finder struct {
	Repo forge.Repo
	// List pages through those in a state. Closed includes merged, and
	// starts with the most recently updated.
	List func(state forge.State) Page[forge.PullRequest]
	// Older looks closed ones up by label and search. They come as issues, with no head.
	Older func(ctx context.Context, q forge.Query) ([]forge.Issue, error)
}

// Pulls implements forge.PullRequests.
func (f Finder) Pulls(ctx context.Context, q forge.Query) ([]forge.PullRequest, error) {
	q, err := f.withHeadRepo(ctx, q)
	if err != nil {
		return nil, err
	}
	// Open first: one that is closed meanwhile is then in both lists, not in neither.
	open, err := All(ctx, f.List(forge.Open), func(p forge.PullRequest) int { return p.Number })
	if err != nil {
		return nil, fmt.Errorf("list open pull requests: %w", err)
	}
	recent, more, err := f.List(forge.Closed)(ctx)
	found := map[int]forge.PullRequest{}
	for _, p := range slices.Concat(open, recent) {
		found[p.Number] = p
	}
	if err == nil && more {
		err = f.addOlder(ctx, q, found)
	}
	if err != nil {
		return nil, fmt.Errorf("list closed pull requests: %w", err)
	}
	maps.DeleteFunc(found, func(_ int, p forge.PullRequest) bool { return !matches(q, p) })
	return slices.SortedFunc(maps.Values(found), func(a, b forge.PullRequest) int { return b.Number - a.Number }), nil
}

func matches(q forge.Query, p forge.PullRequest) bool {
	return strings.EqualFold(p.HeadRepo, q.HeadRepo) && strings.HasPrefix(p.Head, q.BranchPrefix)
}

// withHeadRepo defaults HeadRepo to the repository's present name, which a rename may have changed.
func (f Finder) withHeadRepo(ctx context.Context, q forge.Query) (forge.Query, error) {
	if q.HeadRepo != "" {
		return q, nil
	}
	info, err := f.Repo.Info(ctx)
	q.HeadRepo = info.Name
	return q, err
}

func (f Finder) addOlder(ctx context.Context, q forge.Query, found map[int]forge.PullRequest) error {
	older, err := f.Older(ctx, q)
	if err != nil {
		return err
	}
	for _, issue := range older {
		if _, known := found[issue.Number]; known || q.Matters != nil && !q.Matters(issue.Body) {
			continue
		}
		p, err := f.Repo.Pull(ctx, issue.Number)
		if err != nil && !errors.Is(err, forge.ErrRefused) { // an index may list a deleted one
			return err
		}
		found[issue.Number] = p
	}
	return nil
}

// Existing returns the open pull request that made the forge refuse p as a duplicate.
func (f Finder) Existing(ctx context.Context, p forge.NewPullRequest, refusal error) (forge.PullRequest, error) {
	q, err := f.withHeadRepo(ctx, forge.Query{HeadRepo: p.HeadRepo})
	if err != nil {
		return forge.PullRequest{}, err
	}
	open, err := All(ctx, f.List(forge.Open), func(p forge.PullRequest) int { return p.Number })
	for _, other := range open {
		if matches(q, other) && other.Head == p.Head && other.Base == p.Base {
			return other, nil
		}
	}
	return forge.PullRequest{}, errors.Join(refusal, err)
}

// Newest sorts issues, newest first, and drops repeats.
func Newest(issues []forge.Issue) []forge.Issue {
	slices.SortFunc(issues, func(a, b forge.Issue) int { return b.Number - a.Number })
	return slices.CompactFunc(issues, func(a, b forge.Issue) bool { return a.Number == b.Number })
}
