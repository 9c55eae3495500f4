package git

import (
	"fmt"
	"io/fs"
	"os/exec"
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
