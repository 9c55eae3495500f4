package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/internal/scratch"
)

// Workspace is a temporary repository for fetching, committing and pushing. It
// borrows a Repo's objects and its settings for identity, signing and the
// network. File names are relative to the Repo's directory. It is safe for
// concurrent use.
type Workspace struct {
	repo *Repo
	dir  string
	git  runner
	// shared has the other repositories that files were read from, by address and revision.
	shared netutil.Memo[partial]

	mu       sync.Mutex // held while writing to the repository, and for the fields below
	listings map[string]listing
	upstream map[string]Remote // where each fetched commit came from
}

// Workspace makes a Workspace, which the caller must close.
func (r *Repo) Workspace(ctx context.Context) (*Workspace, error) {
	settings, err := readConfig(ctx, r.git)
	if err != nil {
		return nil, err
	}
	dir, err := scratch.Dir()
	if err != nil {
		return nil, err
	}
	w := &Workspace{repo: r, dir: dir, git: isolated(dir, settings), listings: map[string]listing{}, upstream: map[string]Remote{}}
	err = initBare(ctx, w.git, r.objectFormat)
	// A partial clone lacks objects that a server would take it to have.
	if err == nil && !slices.ContainsFunc(settings, marksPartialClone) {
		err = borrowObjects(dir, r.gitDir)
	}
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Close removes the workspace.
func (w *Workspace) Close() error { return os.RemoveAll(w.dir) }

func borrowObjects(gitDir, lender string) error {
	alternates := filepath.Join(gitDir, "objects", "info", "alternates")
	if err := os.WriteFile(alternates, []byte(filepath.Join(lender, "objects")+"\n"), 0o600); err != nil {
		return err
	}
	boundary, err := os.ReadFile(filepath.Join(lender, "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(gitDir, "shallow"), boundary, 0o600)
}

// Tree returns the Repo's directory as it is in a commit, given by its ID.
func (w *Workspace) Tree(ctx context.Context, commit string) (*Tree, error) {
	return w.tree(ctx, commit, w.repo.prefix)
}

// RootTree is Tree for the whole repository, whose root holds files such as CODEOWNERS.
func (w *Workspace) RootTree(ctx context.Context, commit string) (*Tree, error) {
	return w.tree(ctx, commit, "")
}

func (w *Workspace) tree(ctx context.Context, commit, prefix string) (*Tree, error) {
	files, err := w.list(ctx, commit)
	if err != nil {
		return nil, err
	}
	return newTree(ctx, w.git, files, prefix)
}

func (w *Workspace) list(ctx context.Context, commit string) (listing, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if files, ok := w.listings[commit]; ok {
		return files, nil
	}
	files, err := list(ctx, w.git, commit)
	if err == nil {
		w.listings[commit] = files
	}
	return files, err
}

// Commits reads the commits with these IDs, in one process and in order.
func (w *Workspace) Commits(ctx context.Context, ids ...string) ([]Commit, error) {
	return readCommits(ctx, w.git, ids)
}

// readConfig returns the settings in force, with includes resolved.
func readConfig(ctx context.Context, git runner) ([]setting, error) {
	out, err := git.run(ctx, "config", "--list", "-z")
	var settings []setting
	for record := range strings.SplitSeq(out, "\x00") {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		settings = append(settings, setting{key, value})
	}
	return settings, err
}

// isolated runs git in the bare repository dir, with only those of the user's
// settings that concern identity, signing and the network.
func isolated(dir string, settings []setting) runner {
	git := newRunner(dir).withEnv("GIT_DIR="+dir,
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+nullFile, "GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS=")
	git = git.withConfig(
		setting{"http.lowSpeedLimit", "1000"}, // bytes a second; a server that stalls or drips is given up
		setting{"http.lowSpeedTime", "60"},
	)
	for _, s := range settings {
		section, _, _ := strings.Cut(s.key, ".")
		if slices.Contains([]string{"user", "author", "committer", "gpg", "http", "credential", "url", "ssh", "protocol", "safe"}, section) ||
			s.key == "commit.gpgsign" || s.key == "core.sshcommand" {
			git = git.withConfig(s)
		}
	}
	return git
}

func marksPartialClone(s setting) bool {
	return s.key == "extensions.partialclone" || strings.HasPrefix(s.key, "remote.") && strings.HasSuffix(s.key, ".promisor")
}

// setting returns the last value of a key, whose name must be in lower case.
func (r runner) setting(key string) string {
	for _, s := range slices.Backward(r.config) {
		if s.key == key {
			return s.value
		}
	}
	return ""
}
