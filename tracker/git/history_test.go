package git

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests/history"
)

// withHistory has so many commits, of which every 90th changes in/a and the others in/b.
func withHistory(t *testing.T, commits int) folder {
	f := newFolder(t, map[string]string{"in/a": "tag: 0\n", "in/b": "tag: 0\n"})
	var stream strings.Builder
	for i := 1; i <= commits; i++ {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter a <a@example.com> %d +0000\ndata 0\n", i)
		if i == 1 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		content := fmt.Sprintf("tag: %d\n", i)
		fmt.Fprintf(&stream, "M 644 inline in/%s\ndata %d\n%s\n", map[bool]string{true: "a", false: "b"}[i%90 == 0], len(content), content)
	}
	load := exec.CommandContext(t.Context(), "git", "-C", f.dir, "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	f.ok(load.Run())
	f.git("reset", "--quiet", "--hard")
	f.git("config", "uploadpack.allowFilter", "true")
	return f
}

func (f folder) history(remote Remote, cacheDir string) *History {
	repo, _ := f.open("in")
	workTree := os.DirFS(filepath.Join(f.dir, "in"))
	return &History{Repo: repo, Tip: f.head(), WorkTree: workTree, CacheDir: cacheDir, Remote: func(context.Context) Remote { return remote }}
}

// trailOfA gives the earlier texts of the line in in/a, and how its history ends.
func (f folder) trailOfA(h *History, fetch bool) (texts []string) {
	f.Helper()
	log, err := h.Read(f.Context(), history.Query{Files: []string{"a"}, Fetch: fetch})
	f.ok(err)
	trail := log.Trail("a", 1)
	for _, step := range trail.Steps {
		texts = append(texts, strings.TrimPrefix(step.Old, "tag: "))
	}
	switch {
	case log.Missing != nil:
		return append(texts, "missing")
	case trail.Origin != nil && trail.Origin.IsUnread:
		return append(texts, "unread")
	}
	return texts
}

func TestEveryKindOfCloneHasTheSameHistory(t *testing.T) {
	t.Parallel()
	f := withHistory(t, 3*firstFetch)
	for _, test := range [][3]string{
		{"--no-tags", "true", "[180 90 0]"},
		{"--depth=1", "true", "[180 missing]"},
		{"--depth=1", "false", "[180 missing]"},
		{"--depth=20", "true", "[180 90 missing]"},
		{"--filter=blob:none", "true", "[180 unread]"},
		{"--filter=tree:0", "true", "[180 missing]"},
	} {
		f.git("config", "uploadpack.allowFilter", test[1])
		clone := f.clone(test[0])
		clone.commit(map[string]string{"in/a": "tag: 200\n"})
		before := clone.fingerprint()
		f.equal(test[0]+" by itself", clone.trailOfA(clone.history(f.remote(), ""), false), test[2])
		f.equal(test[0], clone.trailOfA(clone.history(f.remote(), ""), true), "[180 90 0]")
		f.equal("the clone", clone.fingerprint(), before)
	}
}

func TestHistoryOutOfReach(t *testing.T) {
	t.Parallel()
	clone := withHistory(t, 1).clone("--depth=1")
	for _, remote := range []Remote{{}, {URL: "file://" + t.TempDir()}, clone.remote()} {
		clone.equal(remote.URL, clone.trailOfA(clone.history(remote, ""), true), "[missing]")
	}
}

func TestHistoryIsCached(t *testing.T) {
	t.Parallel()
	f, cache := withHistory(t, 100), t.TempDir()
	clone := f.clone("--depth=1")
	f.equal("cold", clone.trailOfA(clone.history(f.remote(), cache), true), "[0]")
	f.equal("warm, with no remote", clone.trailOfA(clone.history(Remote{}, cache), true), "[0]")
	log, err := clone.history(f.remote(), cache).Read(t.Context(), history.Query{Files: []string{"b"}, Fetch: true})
	f.ok(err)
	f.equal("another file of cached commits", len(log.Trail("b", 1).Steps), 99)

	files, _ := filepath.Glob(filepath.Join(cache, "*", "*"))
	content, err := os.ReadFile(files[0])
	f.ok(err)
	content[len(content)/2]++
	for _, damaged := range [][]byte{content, content[:len(content)/3], nil} {
		f.ok(os.WriteFile(files[0], damaged, 0o600))
		f.equal("damaged", clone.trailOfA(clone.history(f.remote(), cache), true), "[0]")
	}
}

func TestACachedHistorySeesTheWorkTreeChange(t *testing.T) {
	t.Parallel()
	f, cache := withHistory(t, 100), t.TempDir()
	trail := func() []string { return f.trailOfA(f.history(Remote{}, cache), false) }
	f.equal("unchanged", trail(), "[0]")
	f.write("in/a", "tag: 91\n")
	f.equal("edited", trail(), "[90 0]")
	f.commit(map[string]string{"in/a": "tag: 92\n"})
	f.write("in/a", "tag: 90\n")
	f.equal("as it was at an earlier tip", trail(), "[92 90 0]")
}

func TestHistoryIsBoundedAndCanBeDeepened(t *testing.T) {
	t.Parallel()
	f := withHistory(t, history.DefaultDepth+5)
	var oldest []int
	for log, err := range history.Reader(f.history(Remote{}, "").Read).Deepening(t.Context(), history.Query{Files: []string{"a"}}) {
		f.ok(err)
		oldest = append(oldest, log.Oldest.Distance)
	}
	f.equal("the oldest commits", oldest, []int{history.DefaultDepth, history.DefaultDepth + 6})
}

func TestHistoryDescribesCommits(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"in/a": "tag: 1\n", "old": ""})
	f.git("switch", "--quiet", "--create", "work")
	f.git("mv", "old", "in/new")
	f.write("in/a", "tag: 2\n")
	f.git("commit", "--quiet", "--all", "--signoff", "--author=Some Bot <bot@example.com>", "--message=Bump a\n\nWhy.")
	f.git("switch", "--quiet", "main")
	f.git("merge", "--quiet", "--no-ff", "--message=Merge", "work")
	f.write("in/a", "# first\r\ntag: 3\r\n")
	log, err := f.history(Remote{}, "").Read(t.Context(), history.Query{Files: []string{"a"}})
	f.ok(err)
	bumps := log.Trail("a", 2).Bumps("3")
	f.equal("not committed", []any{len(bumps), bumps[0].Commit.ID, bumps[0].From}, "[2  2]")
	c := bumps[1].Commit
	f.equal("the merge", []any{c.ID, c.IsMerge, c.Author, c.Subject, c.SignedOff, c.Changed, c.Added, c.Removed, c.Paths},
		"["+f.head()+" true Some Bot Bump a true 3 1 1 [a new]]")
}
