package git

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Signs reports whether git's commit.gpgSign is on, which Commit obeys.
func (w *Workspace) Signs() bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(w.git.setting("commit.gpgsign")))
}

// commitTree writes a commit. It has to ask for a signature itself, and does so from
// the top of the user's work tree, where git looks for a key or a program with a relative path.
func (w *Workspace) commitTree(ctx context.Context, git runner, tree, parent, message string) (string, error) {
	args := []string{"commit-tree", "-p", parent, tree}
	if w.Signs() {
		args = append(args, "-S")
		git.dir = w.repo.git.dir + string(filepath.Separator) + strings.Repeat("../", strings.Count(w.repo.prefix, "/"))
	}
	out, err := git.pipe(ctx, strings.NewReader(message), args...)
	if w.Signs() && exitCode(err) > 0 {
		err = fmt.Errorf("%w; commit.gpgSign is on, so check gpg.format and user.signingKey, and that the key needs no passphrase typed", err)
	}
	return strings.TrimSpace(string(out)), err
}

// Patch is all that it takes to make a commit again elsewhere.
type Patch struct {
	Message            string
	Parent, ParentTree string
	Changes            []Change
}

// Change is one entry of a tree that differs from the parent's.
type Change struct {
	Path    string // from the repository's root
	Mode    string
	ID      string // empty for an entry that is deleted
	Content []byte
}

// Remake has a server make its own copy of a sealed commit, as one does that signs
// it, and returns the copy's ID. The copy is fetched, and must have the same seal.
// No branch moves: that is for Push, with its lease.
func (w *Workspace) Remake(ctx context.Context, remote Remote, id string, remake func(Patch) (string, error)) (string, error) {
	patch, err := w.patch(ctx, id)
	if err != nil {
		return "", err
	}
	copyID, err := remake(patch)
	if err != nil {
		return "", err
	}
	made, err := w.fetchCommit(ctx, remote, copyID)
	if err != nil {
		return "", err
	}
	if !made.Sealed || strings.TrimSpace(made.Message) != strings.TrimSpace(patch.Message) {
		return "", fmt.Errorf("the server's commit %s is not the one that it was asked for; sign with git's commit.gpgSign instead", copyID)
	}
	return copyID, nil
}

func (w *Workspace) patch(ctx context.Context, id string) (Patch, error) {
	objects, err := newObjectReader(ctx, w.git)
	if err != nil {
		return Patch{}, err
	}
	defer func() { _ = objects.close() }()
	raw, err := objects.read(id)
	c := parseCommit(id, string(raw))
	if err != nil || !c.Sealed {
		return Patch{}, cmp.Or(err, fmt.Errorf("the commit %s is not bumper's", id))
	}
	parent, parentErr := objects.read(c.Parents[0])
	before, listErr := w.list(ctx, c.Parents[0])
	changes, diffErr := diff(ctx, w.git, []string{id + " " + c.Parents[0]})
	if err := cmp.Or(parentErr, listErr, diffErr); err != nil {
		return Patch{}, err
	}
	patch := Patch{Message: c.Message, Parent: c.Parents[0], ParentTree: parseCommit("", string(parent)).tree}
	for _, file := range changes[id] {
		change := Change{Path: file.Path, Mode: file.NewMode, ID: file.New}
		if file.NewMode == "" || file.New == "" {
			change.Mode = before[file.Path].mode
		}
		if change.ID != "" && change.Mode != modeSubmodule {
			if change.Content, err = objects.read(change.ID); err != nil {
				return Patch{}, err
			}
		}
		patch.Changes = append(patch.Changes, change)
	}
	return patch, nil
}
