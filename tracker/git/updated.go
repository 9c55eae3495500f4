package git

import (
	"bytes"
	"context"
	"fmt"
	"strings"
)

const (
	// maxUpdates bounds the merges that are followed from a branch's tip.
	maxUpdates = 100
	// clockSkew is how much earlier than its parent a commit may be dated, in seconds.
	clockSkew = 24 * 60 * 60
)

// Branch is one commit of a Remote.
type Branch struct {
	Remote Remote
	Tip    string
}

// Updated recognises a branch that holds a sealed commit, commits of the base and
// nothing else, as after a forge's "Update branch". A rebase replaces the sealed
// commit with a copy, so the caller passes the ID of the original as pushed.
//
// It returns the sealed commit, and the commit of the base that the branch now
// builds on. That is empty for a branch with anything else in it.
func (w *Workspace) Updated(ctx context.Context, branch, base Branch, pushed string) (sealed Commit, onto string, err error) {
	first, onto, err := w.belowMerges(ctx, branch)
	if err != nil || onto == "" {
		return Commit{}, "", err
	}
	if sealed = first; !sealed.Sealed {
		if !strings.Contains(first.Message, sealTrailer) {
			return Commit{}, "", nil
		}
		// A forge may have garbage-collected the old commit, and then nothing can be proved.
		if sealed, err = w.fetchCommit(ctx, branch.Remote, pushed); err != nil || !sealed.Sealed || strings.TrimSpace(sealed.Message) != strings.TrimSpace(first.Message) {
			return Commit{}, "", ctx.Err()
		}
	}
	proved, err := w.replays(ctx, sealed, onto, branch.Tip)
	if proved && err == nil {
		proved, err = w.hasInHistory(ctx, base, onto)
	}
	if !proved || err != nil {
		return Commit{}, "", err
	}
	return sealed, onto, nil
}

// belowMerges follows first parents to a commit that is no merge. It also returns
// the tip's last parent, which is the base's side.
func (w *Workspace) belowMerges(ctx context.Context, branch Branch) (first Commit, onto string, err error) {
	id := branch.Tip
	for range maxUpdates {
		if first, err = w.fetchCommit(ctx, branch.Remote, id); err != nil || len(first.Parents) == 0 || len(first.Parents) > 2 {
			break
		}
		if onto == "" {
			onto = first.Parents[len(first.Parents)-1]
		}
		if id = first.Parents[0]; len(first.Parents) == 1 {
			return first, onto, nil
		}
	}
	return Commit{}, "", err
}

// fetchCommit reads a commit, after fetching it and its parents if need be.
func (w *Workspace) fetchCommit(ctx context.Context, remote Remote, id string) (Commit, error) {
	w.mu.Lock()
	_, fetched := w.upstream[id]
	w.mu.Unlock()
	if !fetched {
		if err := w.Fetch(ctx, remote, id); err != nil {
			return Commit{}, err
		}
	}
	commits, err := w.Commits(ctx, id)
	if err != nil {
		return Commit{}, err
	}
	return commits[0], nil
}

// replays reports whether result is what git makes of a commit's changes on top of onto.
func (w *Workspace) replays(ctx context.Context, c Commit, onto, result string) (bool, error) {
	changes, err := diff(ctx, w.git, []string{c.ID + " " + c.Parents[0], result + " " + onto})
	if err != nil {
		return false, err
	}
	tree, err := w.RootTree(ctx, onto)
	if err != nil {
		return false, err
	}
	defer func() { _ = tree.Close() }()
	made := map[string]fileChange{}
	for _, change := range changes[result] {
		made[change.Path] = change
	}
	for _, wanted := range changes[c.ID] {
		got, changed := made[wanted.Path]
		if e := tree.files[wanted.Path]; !changed && e != nil {
			got = fileChange{Old: e.id, New: e.id}
		}
		if same, err := w.replaysFile(ctx, tree.objects, wanted, got); !same || err != nil {
			return false, err
		}
		delete(made, wanted.Path)
	}
	return len(made) == 0, nil
}

func (w *Workspace) replaysFile(ctx context.Context, objects *objectReader, wanted, got fileChange) (bool, error) {
	switch {
	case got.NewMode != "" && got.NewMode != wanted.NewMode:
		return false, nil
	case got.Old == wanted.Old || got.Old == wanted.New:
		return got.New == wanted.New, nil
	case got.Old == "" || got.New == "" || wanted.Old == "" || wanted.New == "":
		return false, nil
	}
	merged, clean, err := w.merge(ctx, objects, got.Old, wanted)
	if !clean {
		return false, err
	}
	content, err := objects.read(got.New)
	return bytes.Equal(content, merged), err
}

// hasInHistory fetches no more of the branch than is younger than the commit.
func (w *Workspace) hasInHistory(ctx context.Context, branch Branch, id string) (bool, error) {
	commits, err := w.Commits(ctx, id, branch.Tip)
	if err != nil || id == branch.Tip {
		return err == nil, err
	}
	since := max(1, min(commits[0].committed, commits[1].committed)-clockSkew)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.fetch(ctx, branch.Remote, fmt.Sprintf("--shallow-since=@%d +0000", since), []string{branch.Tip}); err != nil {
		return false, err
	}
	_, err = w.git.run(ctx, "merge-base", "--is-ancestor", id, branch.Tip)
	if exitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}
