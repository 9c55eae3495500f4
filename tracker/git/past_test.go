package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestPastGoesBackToTheFirstCommit(t *testing.T) {
	const commits = historyPage + 5
	f := newFolder(t, map[string]string{"a": "first"})
	var stream strings.Builder
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter a <a@example.com> %d +0000\ndata 0\n", i+1)
		if i == 0 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&stream, "M 644 inline a\ndata 4\n%04d\n", i)
	}
	load := exec.CommandContext(t.Context(), "git", "-C", f.dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	f.ok(load.Run())

	for clone, want := range map[folder][2]string{f: {fmt.Sprint(commits + 1), "first"}, f.clone("--depth=3"): {"3", fmt.Sprint(commits - 3)}} {
		repo, _ := clone.open("")
		var states []string
		for tree, err := range repo.Past(t.Context(), []string{"a"}) {
			f.ok(err)
			content, err := fs.ReadFile(tree, "a")
			f.ok(err)
			states = append(states, string(content))
		}
		f.equal("states, and the oldest", [2]string{fmt.Sprint(len(states)), states[len(states)-1]}, want)
	}
}

func TestRevisionsFetchWhatAShallowCloneLacks(t *testing.T) {
	const commits = 3 * firstDepth
	f := newFolder(t, map[string]string{"in/a": "first", "in/b": "first"})
	var stream strings.Builder
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter a <a@example.com> %d +0000\ndata 0\n", i+1)
		if i == 0 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&stream, "M 644 inline in/%s\ndata 4\n%04d\n", map[bool]string{true: "a", false: "b"}[i%90 == 0], i)
	}
	load := exec.CommandContext(t.Context(), "git", "-C", f.dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	f.ok(load.Run())

	for _, filters := range []bool{true, false} {
		f.git("config", "uploadpack.allowFilter", fmt.Sprint(filters))
		clone := f.clone("--depth=1")
		head := clone.commit(map[string]string{"in/a": "local"})
		before := clone.fingerprint()
		_, w := clone.open("in")
		var states []string
		for revision, err := range w.Revisions(t.Context(), f.remote(), head, []string{"a"}) {
			f.ok(err)
			content, err := revision.ReadFile("a")
			f.ok(err)
			changed, err := revision.Changed()
			f.ok(err)
			states = append(states, fmt.Sprint(string(content), changed))
			if _, err := revision.ReadFile("c"); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("a file that is not there gives %v", err)
			}
			if string(content) == "0090" {
				f.equal("its time", revision.Time.Unix(), 91)
			}
		}
		f.equal("states", states, []string{"local[a]", "0180[a]", "0090[a]", "0000[a]", "first[a b]"})
		f.equal("the clone", clone.fingerprint(), before)
		fetched, _ := filepath.Glob(filepath.Join(w.dir, "sha1-*"))
		objects, err := w.runnerIn(fetched[0]).run(t.Context(), "cat-file", "--batch-all-objects", "--batch-check")
		f.ok(err)
		f.equal("only the blobs that were read are there", strings.Count(objects, "blob") == 4, filters)
	}
}

func TestRevisionsReportAHistoryOutOfReach(t *testing.T) {
	f := newFolder(t, map[string]string{"a": "1"})
	f.commit(map[string]string{"a": "2"})
	clone := f.clone("--depth=1")
	_, w := clone.open("")
	for _, remote := range []Remote{{URL: "file://" + t.TempDir()}, clone.remote()} {
		var failure error
		for _, failure = range w.Revisions(t.Context(), remote, clone.head(), []string{"a"}) {
			f.equal("failed", failure != nil, true)
		}
		f.equal("failed", failure != nil, true)
	}
}

func TestReadRemoteFile(t *testing.T) {
	other := newFolder(t, map[string]string{"a/b": "old"})
	old := other.head()
	other.git("tag", "--annotate", "--message=One", "v1")
	other.commit(map[string]string{"a/b": "new", "large": strings.Repeat("x", 11)})
	other.git("config", "uploadpack.allowFilter", "true")
	_, w := newFolder(t, nil).open("")
	for rev, want := range map[string]string{"": "new", "main": "new", "v1": "old", old: "old"} {
		content, err := w.ReadRemoteFile(t.Context(), other.remote(), rev, "a/b", 10)
		other.ok(err)
		other.equal(rev, string(content), want)
	}
	for _, bad := range [][2]string{{"", "a"}, {"", "c"}, {"", "large"}, {"", "../a"}, {"v2", "a/b"}, {"main:x", "a/b"}} {
		if _, err := w.ReadRemoteFile(t.Context(), other.remote(), bad[0], bad[1], 10); err == nil {
			t.Errorf("%q was read", bad)
		}
	}
}

func TestBeside(t *testing.T) {
	for _, test := range [][3]string{
		{"https://example.com/gitea/Us/App.git", "us/app", "https://example.com/gitea/a/b/c.git"},
		{"https://bot:secret@example.com/us/team/app/", "", "https://bot:secret@example.com/a/b/c.git"},
		{"git@example.com:us/team/app.git", "", "git@example.com:a/b/c.git"},
		{"ssh://git@example.com:2222/us/app.git", "renamed/app", "ssh://git@example.com:2222/a/b/c.git"},
		{"file:///srv/git/us/app.git", "", "file:///srv/git/a/b/c.git"},
		{"/srv/git/us/app", "", "/srv/git/a/b/c.git"},
	} {
		if got := (Remote{URL: test[0]}).Beside(test[1], "a/b/c").URL; got != test[2] {
			t.Errorf("beside %s is %s, want %s", test[0], got, test[2])
		}
	}
}
