package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestTreeIsAFileSystem(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"top": "secret", "in/a b/é.yaml": "1\r\n", "in/-x": "2", "in/a.txt": "", "in/a/b": "3"})
	f.ok(os.Symlink("a b", filepath.Join(f.dir, "in/link")))
	f.commit(nil)
	repo, _ := f.open("in")
	tree, err := repo.Tree(t.Context(), "HEAD")
	f.ok(err)
	f.ok(fstest.TestFS(tree, "a b/é.yaml", "-x", "a.txt", "a/b"))
	content, err := fs.ReadFile(tree, "link/é.yaml")
	f.ok(err)
	f.equal("through a link", string(content), "1\r\n")
	f.ok(tree.Close())

	for name, target := range map[string]string{"up": "../top", "absolute": filepath.Join(f.dir, "top"), "loop": "loop"} {
		f.ok(os.Symlink(target, filepath.Join(f.dir, "in", name)))
	}
	tree, err = repo.Tree(t.Context(), f.commit(nil))
	f.ok(err)
	defer tree.Close()
	for _, name := range []string{"up", "absolute", "loop", "../top"} {
		if content, err := fs.ReadFile(tree, name); err == nil {
			t.Errorf("%s reads as %q", name, content)
		}
	}
}

func TestATreeFromBeforeItsFolder(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"other": "1"})
	start := f.head()
	f.commit(map[string]string{"in/a.yaml": "1"})
	repo, _ := f.open("in")
	tree, err := repo.Tree(t.Context(), start)
	f.ok(err)
	defer tree.Close()
	entries, err := fs.ReadDir(tree, ".")
	f.ok(err)
	f.equal("before the directory was there", len(entries), 0)
}

func TestMistakesHaveTheirErrors(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"a": "1"})
	repo, _ := f.open("")
	for _, rev := range []string{"v9", "--all", "^HEAD", "HEAD:a", ""} {
		if _, err := repo.Resolve(t.Context(), rev); !errors.Is(err, ErrUnknownRevision) {
			t.Errorf("%q: %v", rev, err)
		}
	}
	if _, err := repo.RemoteURL(t.Context(), "origin"); !errors.Is(err, ErrNoRemote) {
		t.Error(err)
	}
	if _, err := Open(t.Context(), t.TempDir()); !errors.Is(err, ErrNotRepository) {
		t.Error(err)
	}
	f.git("checkout", "--quiet", "--detach")
	branch, err := repo.Branch(t.Context())
	f.ok(err)
	f.equal("a detached HEAD's branch", branch, "")
}
