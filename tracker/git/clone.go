package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Clone makes dir a bare clone of one commit, the tip of the remote's branch,
// or brings the clone that is there up to date. It owns dir, and starts afresh
// if that is damaged. The caller keeps other runs out of it. A branch that is not
// there is ErrUnknownRevision.
func Clone(ctx context.Context, remote Remote, branch, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if isReusable(dir) {
		repo, err := refresh(ctx, remote, branch, dir)
		if err == nil || ctx.Err() != nil || isTransient(err) || errors.Is(err, ErrDenied) {
			return repo, err
		}
	}
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	settings, err := readConfig(ctx, newRunner(dir).withEnv("GIT_DIR="+dir))
	if err != nil {
		return nil, err
	}
	git := isolated(dir, settings)
	format, err := remote.objectFormat(ctx, git)
	if err != nil {
		return nil, err
	}
	if err := initBare(ctx, git, format); err != nil {
		return nil, err
	}
	return refresh(ctx, remote, branch, dir)
}

// maxPacks bounds a clone's growth: each fetch adds a pack, and nothing removes one.
const maxPacks = 50

func isReusable(dir string) bool {
	packs, err := os.ReadDir(filepath.Join(dir, "objects", "pack"))
	return err == nil && len(packs) < 2*maxPacks // each has an index
}

func refresh(ctx context.Context, remote Remote, branch, dir string) (*Repo, error) {
	own := newRunner(dir).withEnv("GIT_DIR=" + dir)
	settings, err := readConfig(ctx, own)
	if err != nil {
		return nil, err
	}
	git := isolated(dir, settings).withConfig(setting{"fetch.unpackLimit", "1"})
	ref := branchPrefix + branch
	if _, err := remote.run(ctx, git, []string{"+" + ref + ":" + ref}, "fetch", "--quiet", "--no-tags", "--depth=1", "--stdin"); err != nil {
		if containsAny(err.Error(), "couldn't find remote ref") {
			err = fmt.Errorf("%w: the remote has no branch %q", ErrUnknownRevision, branch)
		}
		return nil, err
	}
	if _, err := git.run(ctx, "symbolic-ref", "HEAD", ref); err != nil {
		return nil, err
	}
	return open(ctx, own)
}
