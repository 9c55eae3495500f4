package report

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bumper/bumper/manifests"
)

func TestGitAppliesTheDiff(t *testing.T) {
	contents := map[string]string{
		"plain.yaml":           "a\nimage: x:1.0\nb\n",
		"crlf.yaml":            "a\r\nimage: x:1.0\r\nb\r\n",
		"bom.yaml":             "\ufeffimage: x:1.0\n",
		"last line.yaml":       "a\nimage: x:1.0",
		"größe/-unended.yaml":  "image: x:1.0\nb",
		"latin-1.yaml":         "# gr\xf6\xdfe\nimage: x:1.0 # \xe9\n",
		"dashes.yaml":          "-- x:1.0\n---\n",
		"far apart 2024-01-01": "x:1.0\n" + strings.Repeat("same\n", 20) + "x:1.0\n",
		"neighbours.yaml":      "a\nx:1.0\nx:1.0",
		"spread.yaml":          strings.Repeat("x:1.0\n"+strings.Repeat("same\n", 5)+"x:1.0\n"+strings.Repeat("same\n", 9), 80),
		"many.yaml":            strings.Repeat("x:1.0\nx:1.1\nsame\n", 300),
	}
	if runtime.GOOS != "windows" {
		contents["a\"b\\c\td\ne.yaml"] = "image: x:1.0\n"
	}
	dir := t.TempDir()
	files := []manifests.File{{Path: "new.yaml", New: []byte("holds: []\n")}}
	for name, content := range contents {
		files = append(files, manifests.File{Path: name, Old: []byte(content), New: []byte(strings.ReplaceAll(content, "1.0", "1.1"))})
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}

	git := exec.Command("git", "apply")
	git.Dir, git.Stdin = dir, strings.NewReader(Diff(files))
	git.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	if output, err := git.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s", err, output)
	}
	for _, file := range files {
		if got, err := os.ReadFile(filepath.Join(dir, file.Path)); string(got) != string(file.New) {
			t.Errorf("%q holds %q (%v), want %q", file.Path, got, err, file.New)
		}
	}
}

func TestDiffShowsOnlyTheChangedLines(t *testing.T) {
	const pods = 500
	old := strings.Repeat("kind: Pod\nimage: x:1.0\nargs: [x:1.0]\n---\n", pods)
	diff := Diff([]manifests.File{{Path: "a.yaml", Old: []byte(old), New: []byte(strings.ReplaceAll(old, "1.0", "1.1"))}})
	const change = " kind: Pod\n-image: x:1.0\n-args: [x:1.0]\n+image: x:1.1\n+args: [x:1.1]\n ---\n"
	if got := strings.Count(diff, change); got != pods {
		t.Errorf("the diff shows %d of %d changes as they were made", got, pods)
	}
}

func TestDiffIsTheLibrarysWhereLinesComeAndGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var old, changed string
		for i := range random.IntN(40) {
			line := fmt.Sprintln("line", i)
			old, changed = old+line, changed+cmp.Or(map[int]string{0: "-", 1: line + "added\n", 2: "other\n"}[random.IntN(20)], line)
		}
		if changed = strings.ReplaceAll(changed, "-", ""); random.IntN(4) == 0 {
			old, changed = strings.TrimSuffix(old, "\n"), strings.TrimSuffix(changed, "\n")
		}
		got := Diff([]manifests.File{{Path: "f", Old: []byte(old), New: []byte(changed)}})
		if want := udiff.Unified("a/f", "b/f", old, changed); got != want && len(slices.Collect(strings.Lines(old))) != len(slices.Collect(strings.Lines(changed))) {
			t.Fatalf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func BenchmarkDiff(b *testing.B) {
	for _, pods := range []int{3_000, 30_000} {
		old := strings.Repeat("kind: Pod\nimage: x:1.0\n"+strings.Repeat("same: line\n", 10), pods)
		files := []manifests.File{{Path: "a.yaml", Old: []byte(old), New: []byte(strings.ReplaceAll(old, "1.0", "1.1"))}}
		b.Run(fmt.Sprint(pods, " changes"), func(b *testing.B) {
			for b.Loop() {
				Diff(files)
			}
		})
	}
}
