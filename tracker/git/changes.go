package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// fileChange is one file of the difference between two commits.
type fileChange struct {
	Path     string
	Old, New string // objects; empty where the file does not exist
	NewMode  string // empty unless the mode changes
}

// Conflicts tells, by ID, which commits change lines that base has changed in
// another way. It needs no history beyond what Fetch gets, and starts a process
// only for a file that both sides changed.
func (w *Workspace) Conflicts(ctx context.Context, base string, commits ...string) (map[string]bool, error) {
	changes, err := w.changes(ctx, commits)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	tree, err := w.RootTree(ctx, base)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tree.Close() }()
	conflicts := map[string]bool{}
	for _, id := range commits {
		for _, change := range changes[id] {
			if conflicts[id], err = w.fileConflicts(ctx, tree, change); err != nil {
				return nil, err
			} else if conflicts[id] {
				break
			}
		}
	}
	return conflicts, nil
}

// Files lists what a commit changed from its first parent. Files outside the
// Repo's directory begin with "../".
func (w *Workspace) Files(ctx context.Context, commit string) ([]string, error) {
	changes, err := w.changes(ctx, []string{commit})
	var files []string
	for _, change := range changes[commit] {
		name, _ := filepath.Rel(w.repo.prefix, change.Path) // both are relative to the root
		files = append(files, filepath.ToSlash(name))
	}
	return files, err
}

func (w *Workspace) changes(ctx context.Context, ids []string) (map[string][]fileChange, error) {
	commits, err := w.Commits(ctx, ids...)
	if err != nil || len(commits) == 0 {
		return nil, err
	}
	// Naming the parent overrides a shallow boundary, and picks one side of a merge.
	pairs := make([]string, len(commits))
	for i, c := range commits {
		pairs[i] = strings.Join(append([]string{c.ID}, c.Parents[:min(1, len(c.Parents))]...), " ")
	}
	return diff(ctx, w.git, pairs)
}

// diff takes "COMMIT EARLIER" pairs, and returns what each COMMIT changed. With an error,
// it returns those that git got through.
func diff(ctx context.Context, git runner, pairs []string) (map[string][]fileChange, error) {
	out, err := git.pipe(ctx, lines(pairs), "diff-tree", "--stdin", "-r", "-z", "--root", "--no-renames")
	changes := map[string][]fileChange{}
	var commit string
	for records := strings.Split(string(out), "\x00"); len(records) > 1; records = records[1:] {
		facts, isFile := strings.CutPrefix(records[0], ":")
		if !isFile {
			commit = records[0]
			continue
		}
		records = records[1:]
		fields := strings.Fields(facts) // two modes, two objects, status
		change := fileChange{Path: records[0]}
		if fields[0] != modeAbsent {
			change.Old = fields[2]
		}
		if fields[1] != modeAbsent {
			change.New = fields[3]
		}
		if fields[0] != fields[1] {
			change.NewMode = fields[1]
		}
		changes[commit] = append(changes[commit], change)
	}
	return changes, err
}

func (w *Workspace) fileConflicts(ctx context.Context, base *Tree, change fileChange) (bool, error) {
	var current string
	e := base.files[change.Path]
	if e != nil {
		current = e.id
	}
	switch {
	case current == change.New, current == change.Old:
		return false, nil
	case e == nil || !e.Mode().IsRegular() || change.Old == "" || change.New == "":
		return true, nil
	}
	_, clean, err := w.merge(ctx, base.objects, current, change)
	return !clean, err
}

// merge makes a change to the object current, as git's three-way merge does.
func (w *Workspace) merge(ctx context.Context, objects *objectReader, current string, change fileChange) (merged []byte, clean bool, err error) {
	var sides [3][]byte
	for i, id := range []string{current, change.Old, change.New} {
		if sides[i], err = objects.read(id); err != nil {
			return nil, false, err
		}
	}
	return MergeFile(ctx, sides[0], sides[1], sides[2])
}

// MergeFile makes the changes from base to theirs in ours. A result that is not clean has conflict
// markers. It needs no repository.
func MergeFile(ctx context.Context, ours, base, theirs []byte) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "bumper-merge-")
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the result does not depend on it
	for name, content := range map[string][]byte{"ours": ours, "base": base, "theirs": theirs} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			return nil, false, err
		}
	}
	merged, err = newRunner(dir).pipe(ctx, nil, "merge-file", "--stdout", "--quiet", "ours", "base", "theirs")
	if exitCode(err) > 0 { // the number of conflicts, or 255 for a binary file
		return merged, false, nil
	}
	return merged, err == nil, err
}
