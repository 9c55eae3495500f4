package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/git"
)

// workspace is the tree that a command works on.
type workspace struct {
	root  string   // absolute
	paths []string // what the command keeps to, from root; none for all
	// folder is root from the top of the git work tree: "." at the top, and
	// outside git.
	folder string
	// ignored is what git ignores below root. It is set for the commands that scan.
	ignored git.Ignored
}

// workspaceOf has dir for its root, unless a directory above it in the same
// repository has a configuration: its holds and rules must not lapse because of a cd.
func workspaceOf(dir string) *workspace {
	w := &workspace{root: dir, folder: "."}
	if top, ok := nearestWith(dir, ".git"); ok {
		if configured, ok := nearestWith(dir, config.FileName); ok && len(configured) >= len(top) {
			w.root = configured
		}
		w.folder, _ = within(top, w.root)
	}
	return w
}

// open finds the workspace of the current directory and the path arguments.
func (a *app) open(args []string) (*workspace, error) {
	dir, err := a.directory()
	if err != nil {
		return nil, err
	}
	w := workspaceOf(dir)
	if w.root != dir {
		fmt.Fprintf(a.stderr, "Using %s; files are named from its folder.\n", term.Text(filepath.Join(w.root, config.FileName)))
		if len(args) == 0 {
			args = []string{"."}
		}
	}
	for _, arg := range args {
		if err := w.narrow(dir, arg); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// openFor opens the workspace, and gives a plan's options its paths, history and configuration.
func (a *app) openFor(ctx context.Context, paths []string, opts *tracker.Options) (*workspace, error) {
	w, err := a.open(paths)
	if err != nil {
		return nil, err
	}
	go config.Prepare() // while git runs
	w.ignored = a.ignoredIn(ctx, w.root)
	opts.Now, opts.Paths, opts.History = a.now(), w.paths, a.history(w)
	opts.Config, err = a.configuration(ctx, w.root, w.files())
	return w, err
}

// directory is where the user asked bumper to work.
func (a *app) directory() (string, error) {
	dir, err := realPath(a.dir)
	if err != nil {
		return "", usageErrorf("cannot work in %s: %w", a.dir, err)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", usageErrorf("cannot work in %s: it is not a directory", a.dir)
	}
	return dir, nil
}

// origin is the address of the remote of that name, or empty if there is none.
func (a *app) origin(ctx context.Context) string {
	repo, err := git.Open(ctx, a.dir)
	if err != nil {
		return ""
	}
	address, _ := repo.RemoteURL(ctx, "origin")
	return address
}

func (w *workspace) narrow(dir, arg string) error {
	path := arg
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	path, err := realPath(path)
	if err != nil {
		return usageErrorf("%s: %w", arg, err)
	}
	relative, ok := within(w.root, path)
	if !ok {
		return usageErrorf("%s is outside %s: use -C to work there", arg, w.root)
	}
	w.paths = append(w.paths, relative)
	return nil
}

func (w *workspace) files() fs.FS { return w.ignored.Hide(newFolderFS(w.root)) }

// ignoredIn asks git what it ignores. Plain files need no git, and none of them is ignored.
func (a *app) ignoredIn(ctx context.Context, dir string) (ignored git.Ignored) {
	if _, inGit := nearestWith(dir, ".git"); !inGit {
		return nil
	}
	repo, err := git.Open(ctx, dir)
	if err == nil {
		ignored, err = repo.Ignored(ctx)
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, git.ErrNotRepository) {
		a.warnf("the files that git ignores are read too: %v", err)
	}
	return ignored
}

// realPath is absolute and has no links. Its errors leave the path to the caller.
func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return path, err
}

// nearestWith finds the closest of dir and its parents that holds name.
func nearestWith(dir, name string) (string, bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}

// within names path from dir, with slashes, if it lies there.
func within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
