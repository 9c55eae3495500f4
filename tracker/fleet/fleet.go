// Package fleet works through many repositories of one forge.
package fleet

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/lists"
)

// workers is low, because forges rate-limit concurrent writes.
const workers = 4

// Options say which repositories to work on.
type Options struct {
	Host  forge.Host
	Names []string // as "owner/name"; repeats count once
	Shard Shard
	// CacheDir keeps the clones between runs. If it is empty or cannot be
	// written, they are temporary.
	CacheDir string
	// Progress, if set, is called concurrently as each repository is finished.
	Progress func(done, total int)
}

// Job does one repository, given a bare clone of its default branch's tip. It
// is called concurrently.
type Job[T any] func(ctx context.Context, clone *git.Repo, repo forge.Repo) (T, error)

// Result is what became of one repository.
type Result[T any] struct {
	Name string
	// Skipped says why there was nothing to work on.
	Skipped string
	Value   T
	Err     error
}

// Run does the job for each repository of the shard, whatever becomes of the
// others. The results are sorted by name.
func Run[T any](ctx context.Context, opts Options, job Job[T]) []Result[T] {
	names := slices.DeleteFunc(slices.Clone(opts.Names), func(name string) bool { return !opts.Shard.contains(name) })
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	names = slices.CompactFunc(names, strings.EqualFold)

	var done atomic.Int64
	return lists.MapConcurrently(names, workers, func(name string) Result[T] {
		result := runOne(ctx, opts, name, job)
		if opts.Progress != nil {
			opts.Progress(int(done.Add(1)), len(names))
		}
		return result
	})
}

func runOne[T any](ctx context.Context, opts Options, name string, job Job[T]) Result[T] {
	result := Result[T]{Name: name}
	repo := opts.Host.Repo(name)
	info, err := repo.Info(ctx)
	if result.Err = err; err != nil {
		return result
	}
	if info.Archived {
		result.Skipped = "it is archived, or a mirror"
		return result
	}
	dir, release, err := claim(ctx, opts.CacheDir, info)
	if result.Err = err; err != nil {
		return result
	}
	defer release()
	switch clone, err := git.Clone(ctx, git.Remote{URL: info.CloneURL, Token: repo.Token}, info.DefaultBranch, dir); {
	case errors.Is(err, git.ErrUnknownRevision):
		result.Skipped = "it is empty"
	case err != nil:
		result.Err = err
	default:
		result.Value, result.Err = job(ctx, clone, repo)
	}
	return result
}
