//go:build unix

package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
)

// files has contents by name.
type files map[string]string

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func expectText(t *testing.T, got error, part string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), part) {
		t.Errorf("%q lacks %q", got, part)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// oldFiles makes a folder of files that say "old", and edits that make them say text.
func oldFiles(t *testing.T, text string, names ...string) (dir string, edits []manifests.File) {
	dir = t.TempDir()
	for _, name := range names {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("old"), 0o600))
		edits = append(edits, manifests.File{Path: name, Old: []byte("old"), New: []byte(text)})
	}
	return dir, edits
}

func contentsOf(t *testing.T, dir string) files {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	contents := files{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		contents[entry.Name()] = string(data)
	}
	return contents
}

func TestWriteKeepsModesAndLeavesNothingElse(t *testing.T) {
	dir, edits := oldFiles(t, "new", "-run é.sh", "b")
	must(t, os.Chmod(filepath.Join(dir, "-run é.sh"), 0o775))
	must(t, os.WriteFile(filepath.Join(dir, stagedName("b")), []byte("left by a killed run"), 0o400))
	must(t, Write(dir, append(edits, manifests.File{Path: "created", New: []byte("new")})))
	expect(t, contentsOf(t, dir), files{"-run é.sh": "new", "b": "new", "created": "new"})
	for name, want := range map[string]fs.FileMode{"-run é.sh": 0o775, "b": 0o600} {
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		expect(t, info.Mode(), want)
	}
}

func TestOnlyRootWritesAReadOnlyFile(t *testing.T) {
	dir, edits := oldFiles(t, "new", "a", "b")
	must(t, os.Chmod(filepath.Join(dir, "b"), 0o444))
	if err := Write(dir, edits); os.Geteuid() == 0 {
		must(t, err)
		expect(t, contentsOf(t, dir), files{"a": "new", "b": "new"})
	} else {
		expectText(t, err, "read-only")
		expect(t, contentsOf(t, dir), files{"a": "old", "b": "old"})
	}
}

func TestWriteIsAllOrNothing(t *testing.T) {
	for want, spoil := range map[string]func(t *testing.T, file string, edit *manifests.File){
		"changed since it was scanned": func(t *testing.T, file string, _ *manifests.File) {
			must(t, os.WriteFile(file, []byte("theirs"), 0o600))
		},
		"run bumper again": func(_ *testing.T, _ string, edit *manifests.File) { edit.Old = nil },
		"no such file":     func(t *testing.T, file string, _ *manifests.File) { must(t, os.Remove(file)) },
		"does not write through links": func(t *testing.T, file string, _ *manifests.File) {
			must(t, errors.Join(os.Remove(file), os.Symlink("a", file)))
		},
		"escapes": func(t *testing.T, file string, edit *manifests.File) {
			outside, _ := oldFiles(t, "", "c")
			must(t, os.Symlink(outside, file+"-link"))
			edit.Path = "b-link/c"
		},
		// A limit on the size of files stands for a full disk.
		"file too large": func(t *testing.T, _ string, edit *manifests.File) {
			var limit syscall.Rlimit
			must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
			t.Cleanup(func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) })
			must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
			edit.New = make([]byte, 2<<20)
		},
	} {
		t.Run(want, func(t *testing.T) {
			dir, edits := oldFiles(t, "new", "a", "b", "c")
			spoil(t, filepath.Join(dir, "b"), &edits[1])
			before := contentsOf(t, dir)
			expectText(t, Write(dir, edits), want)
			expect(t, contentsOf(t, dir), before)
		})
	}
}

// killedAfter leaves dir as a Write does that is killed after some renames.
func killedAfter(t *testing.T, renames int) (dir string) {
	dir, edits := oldFiles(t, "new", "a", "b")
	edits = append([]manifests.File{{Path: "created", New: []byte("new")}}, edits...)
	must(t, whileLocked(dir, func(root *os.Root) error {
		err := prepare(root, edits)
		for _, file := range edits[:renames] {
			err = errors.Join(err, root.Rename(stagedName(file.Path), file.Path))
		}
		return err
	}))
	return dir
}

func TestRecoverLeavesAllOrNothing(t *testing.T) {
	before, after := files{"a": "old", "b": "old"}, files{"created": "new", "a": "new", "b": "new"}
	for renames, want := range []struct {
		restored []string
		contents files
	}{{nil, before}, {[]string{"created"}, before}, {[]string{"created", "a"}, before}, {nil, after}} {
		dir := killedAfter(t, renames)
		restored, err := Recover(dir)
		must(t, err)
		expect(t, restored, want.restored)
		expect(t, contentsOf(t, dir), want.contents)
	}
}

func TestRecoverKeepsWhatAPersonDidSince(t *testing.T) {
	for name, test := range map[string]struct {
		file, text string
		want       files
		warns      bool
	}{
		"put a file back":          {"a", "old", files{"a": "old", "b": "old"}, false},
		"finished the edit":        {"b", "new", files{"created": "new", "a": "new", "b": "new"}, false},
		"edited an untouched file": {"b", "theirs", files{"a": "old", "b": "theirs"}, false},
		"edited a replaced file":   {"a", "theirs", files{"a": "theirs", "b": "old"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := killedAfter(t, 2)
			must(t, os.WriteFile(filepath.Join(dir, test.file), []byte(test.text), 0o600))
			_, err := Recover(dir)
			expect(t, err != nil, test.warns)
			expect(t, contentsOf(t, dir), test.want)
		})
	}
}

func TestWriteDoesNotBuildOnHalfAnEdit(t *testing.T) {
	dir := killedAfter(t, 2)
	expectText(t, Write(dir, []manifests.File{{Path: "a", Old: []byte("new"), New: []byte("newer")}}), "run bumper again")
	expect(t, contentsOf(t, dir), files{"a": "old", "b": "old"})
}

func TestAJournalAloneChangesNoFile(t *testing.T) {
	dir := killedAfter(t, 2)
	must(t, errors.Join(os.Remove(filepath.Join(dir, backupName("a"))), os.Remove(filepath.Join(dir, backupName("created")))))
	_, err := Recover(dir)
	must(t, err)
	expect(t, contentsOf(t, dir), files{"created": "new", "a": "new", "b": "old"})
}

func TestOneOfSeveralRunsAtOnceWins(t *testing.T) {
	dir, _ := oldFiles(t, "", "a", "b", "c")
	var wg sync.WaitGroup
	winners := make(chan string, 8)
	for run := range cap(winners) {
		text := fmt.Sprint("run ", run)
		_, edits := oldFiles(t, text, "a", "b", "c")
		wg.Go(func() {
			if Write(dir, edits) == nil {
				winners <- text
			}
		})
	}
	wg.Wait()
	if len(winners) != 1 {
		t.Fatalf("%d runs wrote", len(winners))
	}
	winner := <-winners
	expect(t, contentsOf(t, dir), files{"a": winner, "b": winner, "c": winner})
}

func TestWriteAFileWithTheLongestName(t *testing.T) {
	dir, name := t.TempDir(), strings.Repeat("n", 250)+".yaml"
	for _, file := range []manifests.File{{Path: name, New: []byte("1")}, {Path: name, Old: []byte("1"), New: []byte("2")}} {
		if err := Write(dir, []manifests.File{file}); err != nil {
			t.Fatal(err)
		}
	}
	content, err := os.ReadFile(filepath.Join(dir, name))
	left, _ := os.ReadDir(dir)
	expect(t, fmt.Sprint(string(content), " ", err, len(left)), "2 <nil> 1")
}

func TestARemovalIsMadeOrUndoneWithTheRest(t *testing.T) {
	dir, edits := oldFiles(t, "new", "a", "b")
	edits[0].Removed = true
	must(t, whileLocked(dir, func(root *os.Root) error { return errors.Join(prepare(root, edits), root.Remove("a")) }))
	restored, err := Recover(dir)
	must(t, err)
	expect(t, restored, []string{"a"})
	expect(t, contentsOf(t, dir), files{"a": "old", "b": "old"})
	must(t, Write(dir, edits))
	expect(t, contentsOf(t, dir), files{"b": "new"})
}
