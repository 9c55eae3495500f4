// Package git drives the system's git by its plumbing. A Repo only reads;
// whatever fetches or writes happens in a Workspace, so the user's work tree,
// index, HEAD and depth of history stay as they are. Programs call [Open], and
// read a revision with [Repo.Tree] or pass the Repo to pulls.Sync.
package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Errors that callers branch on, with errors.Is.
var (
	ErrNotRepository   = errors.New("not in a git repository")
	ErrUnknownRevision = errors.New("unknown revision")
	ErrNoRemote        = errors.New("no such remote")
	// ErrStaleLease is a push to a branch that someone else has moved.
	ErrStaleLease = errors.New("the branch changed during the run")
	// ErrProtected is a push that the server's rules for the branch forbid.
	ErrProtected = errors.New("the branch is protected")
	// ErrWorkflows is the ErrProtected of a token that may not change GitHub's workflows.
	ErrWorkflows = fmt.Errorf("%w", ErrProtected)
	// ErrQueued is the ErrProtected of a branch in a merge queue, which passes by itself.
	ErrQueued = fmt.Errorf("%w while it is in a merge queue", ErrProtected)
	ErrDenied = errors.New("access denied")
)

// Repo is a repository, seen from one directory in it: file names are relative
// to that directory, with slashes. It is safe for concurrent use.
type Repo struct {
	git          runner
	gitDir       string // shared by all of the repository's work trees
	prefix       string
	objectFormat string
	shallow      bool
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	return open(ctx, newRunner(dir))
}

func open(ctx context.Context, git runner) (*Repo, error) {
	out, err := git.run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir",
		"--show-object-format", "--is-shallow-repository", "--show-prefix")
	if err != nil {
		if containsAny(err.Error(), "not a git repository") {
			return nil, fmt.Errorf("%s is %w", git.dir, ErrNotRepository)
		}
		return nil, err
	}
	facts := strings.SplitN(out+"\n", "\n", 4)
	if len(facts) < 4 || !filepath.IsAbs(facts[0]) {
		return nil, errors.New("this git is too old; install git 2.32 or later")
	}
	return &Repo{
		git:          git,
		gitDir:       facts[0],
		objectFormat: facts[1],
		shallow:      facts[2] == "true",
		prefix:       strings.TrimSuffix(facts[3], "\n"),
	}, nil
}

// Prefix is the way from the repository's root to the opened directory: empty,
// or a path that ends in a slash.
func (r *Repo) Prefix() string { return r.prefix }

// Shallow reports whether the repository lacks its older history.
func (r *Repo) Shallow() bool { return r.shallow }

// Resolve returns the commit that rev names.
func (r *Repo) Resolve(ctx context.Context, rev string) (string, error) {
	return resolve(ctx, r.git, rev)
}

func resolve(ctx context.Context, git runner, rev string) (string, error) {
	id, err := git.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	if exitCode(err) == 1 || err == nil && !isObjectID(id) {
		return "", fmt.Errorf("%w %q; if this clone is shallow or lacks tags, fetch it first", ErrUnknownRevision, rev)
	}
	return id, err
}

func isObjectID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

// Branch returns the branch that is checked out, or "" when HEAD is detached.
func (r *Repo) Branch(ctx context.Context) (string, error) {
	ref, err := r.git.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	if exitCode(err) == 1 {
		return "", nil
	}
	return strings.TrimPrefix(ref, branchPrefix), err
}

// RemoteURL returns the address of a remote such as "origin". It may hold a password.
func (r *Repo) RemoteURL(ctx context.Context, name string) (string, error) {
	address, err := r.git.run(ctx, "remote", "get-url", "--", name)
	if exitCode(err) == 2 {
		return "", fmt.Errorf("%w: %s", ErrNoRemote, name)
	}
	return address, err
}

// Local is the repository itself as a Remote: pushing there makes local branches.
func (r *Repo) Local() Remote { return Remote{URL: r.gitDir, local: true} }

// Tree returns the opened directory as it is at rev.
func (r *Repo) Tree(ctx context.Context, rev string) (*Tree, error) {
	commit, err := r.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	files, err := list(ctx, r.git, commit)
	if err != nil {
		return nil, err
	}
	return newTree(ctx, r.git, files, r.prefix)
}
