package git

import (
	"context"
	"os"
	"path/filepath"
)

// postEdit checks tree out, calls edit and returns the tree that results.
func (w *Workspace) postEdit(ctx context.Context, parent, tree string, edit func(dir string) error) (string, error) {
	temp, err := os.MkdirTemp(w.dir, "edit-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(temp) }() // Close tries again
	root := filepath.Join(temp, "tree")
	if err := w.initWorkTree(ctx, root, parent); err != nil {
		return "", err
	}
	// Our own index and settings, whatever the command does to those in root.
	git := w.git.withEnv("GIT_WORK_TREE="+root, "GIT_INDEX_FILE="+filepath.Join(temp, "index"))
	git.dir = root
	if _, err := git.run(ctx, "read-tree", "--reset", "-u", tree); err != nil {
		return "", err
	}
	if err := edit(filepath.Join(root, filepath.FromSlash(w.repo.prefix))); err != nil {
		return "", err
	}
	if _, err := git.run(ctx, "add", "--all"); err != nil {
		return "", err
	}
	return git.run(ctx, "write-tree")
}

// initWorkTree makes root a repository at commit, with no remote and no credentials:
// generators often ask git for the root or the list of files.
func (w *Workspace) initWorkTree(ctx context.Context, root, commit string) error {
	gitDir := filepath.Join(root, ".git")
	if err := os.Mkdir(root, 0o700); err != nil {
		return err
	}
	git := w.git.withEnv("GIT_DIR=" + gitDir)
	git.dir = root
	if _, err := git.run(ctx, "init", "--quiet", "--template=", "--object-format="+w.repo.objectFormat); err != nil {
		return err
	}
	if err := borrowObjects(gitDir, w.dir); err != nil {
		return err
	}
	if _, err := git.run(ctx, "update-ref", "--no-deref", "HEAD", commit); err != nil {
		return err
	}
	_, err := git.run(ctx, "read-tree", commit)
	return err
}
