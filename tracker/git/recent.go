package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/internal/lists"
)

const (
	// recentCommits is counted along first parents, so that every clone sees the same ones.
	recentCommits = 2000
	// maxPathspecs is where naming the files to git stops being cheaper than leaving others out afterwards.
	maxPathspecs = 200
)

// FileRevision is what one commit did to one file.
type FileRevision struct {
	Commit, File string
	// Read returns nil for a side on which the file is absent.
	Read func() (before, after []byte, err error)
}

// Recent returns what the last 2,000 commits up to rev did to some files, newest first. It
// fetches nothing, and what the clone lacks reads as absent.
func (r *Repo) Recent(ctx context.Context, rev string, files []string) ([]FileRevision, error) {
	commit, err := r.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	git := r.git.withConfig(setting{"protocol.allow", "never"}).withEnv("GIT_NO_LAZY_FETCH=1")
	git.dir = r.gitDir // so that paths start at the root
	return recent(ctx, git.withEnv("GIT_DIR="+r.gitDir), commit, r.prefix, files, func(id string) ([]byte, error) {
		if content, err := git.pipe(ctx, nil, "cat-file", "blob", id); err == nil {
			return content, nil
		}
		return nil, ctx.Err()
	})
}

// Recent is the Repo's, but gives the same answer for every kind of clone: what the Repo lacks
// is fetched from the remote, without blobs where the server allows.
func (w *Workspace) Recent(ctx context.Context, remote Remote, commit string, files []string) ([]FileRevision, error) {
	if _, err := w.repo.Resolve(ctx, commit); remote.URL == "" || err == nil && !w.repo.shallow && !w.lacksBlobs {
		return w.repo.Recent(ctx, commit, files)
	}
	from, _, err := w.fetchPartial(ctx, remote, commit, recentCommits+1)
	if err != nil {
		return nil, fmt.Errorf("the history before %.12s cannot be fetched: %w", commit, err)
	}
	return recent(ctx, from.git, commit, w.repo.prefix, files, func(id string) ([]byte, error) {
		content, err := remote.retry(ctx, from.git, nil, []string{"cat-file", "blob", id})
		return []byte(content), err
	})
}

func recent(ctx context.Context, git runner, commit, prefix string, files []string, readBlob func(id string) ([]byte, error)) (revisions []FileRevision, err error) {
	out, err := git.run(ctx, "rev-list", "--first-parent", "--max-count="+strconv.Itoa(recentCommits+1), commit)
	if err != nil {
		return nil, err
	}
	commits, paths := strings.Fields(out), lists.Map(files, func(name string) string { return prefix + name })
	var pairs, pathspecs []string
	for i := 1; i < len(commits); i++ {
		pairs = append(pairs, commits[i-1]+" "+commits[i])
	}
	if slices.Sort(paths); len(paths) <= maxPathspecs {
		pathspecs = paths
	}
	changes, err := diff(ctx, git, pairs, pathspecs)
	var blobs netutil.Memo[[]byte]
	read := func(id string) ([]byte, error) {
		if id == "" {
			return nil, nil
		}
		return blobs.Do(ctx, id, func() ([]byte, error) { return readBlob(id) })
	}
	for _, commit := range commits {
		for _, change := range changes[commit] {
			if _, isWanted := slices.BinarySearch(paths, change.path); isWanted {
				revisions = append(revisions, FileRevision{commit, change.path[len(prefix):], func() (before, after []byte, err error) {
					if before, err = read(change.old); err == nil {
						after, err = read(change.new)
					}
					return before, after, err
				}})
			}
		}
	}
	return revisions, err
}
