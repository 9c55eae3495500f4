package fleet

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func readList(t *testing.T, text string) ([]string, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "repos")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadList(file, "https://github.com")
}

func TestListAsPeopleSaveIt(t *testing.T) {
	powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a/b\r\nc/d.e\r\n")
	for name, text := range map[string]string{
		"plain":     "a/b\nc/d.e",
		"Notepad":   "\ufeffa/b\r\nc/d.e\r\n",
		"UTF-16":    powerShell,
		"CR":        "a/b\rc/d.e\r",
		"comments":  "# ours\n\n\ta/b  # first\n\u00a0c/d.e\t\n",
		"quoted":    "\"a/b\",\n'c/d.e'\n",
		"YAML list": "- a/b\n- \"c/d.e\"\n",
		"addresses": "https://GitHub.com/a/b/\ngit@github.com:c/d.e.git\n",
		"pasted":    "github.com/a/b\nc/d.e.git\n",
	} {
		if got, err := readList(t, text); err != nil || !slices.Equal(got, []string{"a/b", "c/d.e"}) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestListOfSubgroups(t *testing.T) {
	for entry, want := range map[string]string{
		"a/b/c":                                "[a/b/c] <nil>",
		"a.b/c/d.git":                          "[a.b/c/d] <nil>",
		"Example.com/lab/a/b/c":                "[a/b/c] <nil>",
		"https://example.com/lab/a/b/c/":       "[a/b/c] <nil>",
		"git@example.com:a/b/c.git":            "[a/b/c] <nil>",
		"https://example.com/lab/a/b/-/issues": "repos:1: not a repository",
		"https://gitlab.com/a/b/c":             "repos:1: a/b/c is on https://gitlab.com",
	} {
		file := filepath.Join(t.TempDir(), "repos")
		if err := os.WriteFile(file, []byte(entry), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(ReadNestedList(file, "https://example.com/lab")); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", entry, got, want)
		}
	}
}

func TestListMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"a/b\r\nc\r\n":                         "repos:2: not a repository",
		"a/b c/d":                              "repos:1: not a repository",
		"a/..":                                 "repos:1: not a repository",
		"https://me:secret@gitlab.com/a/b":     "repos:1: a/b is on https://gitlab.com, but this run is for https://github.com",
		"https://github.com/a/b/tree/main":     "repos:1: the address goes on",
		"# nothing\n":                          "lists no repository",
		strings.Repeat("a/b\n", maxListSize/3): "limit of 4 MiB",
	} {
		if _, err := readList(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func shard(t *testing.T, index, count int) (s Shard) {
	t.Helper()
	if err := s.Set(fmt.Sprintf("%d/%d", index, count)); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestShardsCoverTheFleetOnce(t *testing.T) {
	for _, first := range []int{0, 1} {
		owners := map[string]int{}
		for index := first; index < first+4; index++ {
			size := 0
			for n := range 400 {
				if name := fmt.Sprint("org/repo-", n); shard(t, index, 4).contains(name) {
					owners[name]++
					size++
				}
			}
			if size < 70 || size > 130 {
				t.Errorf("shard %d/4 has %d of 400", index, size)
			}
		}
		for n := range 400 {
			if name := fmt.Sprint("org/repo-", n); owners[name] != 1 {
				t.Errorf("counting from %d, %s is in %d shards", first, name, owners[name])
			}
		}
	}
}

// Machines with different releases of bumper must agree.
func TestShardOfANameIsFixed(t *testing.T) {
	for name, index := range map[string]int{"kubernetes/kubernetes": 398, "Kubernetes/Kops": 895} {
		if !shard(t, index, 1000).contains(name) {
			t.Errorf("%s has left shard %d", name, index)
		}
	}
	for _, text := range []string{"", "1", "5/4", "0/0", "-1/4", "$(INDEX)/4"} {
		if new(Shard).Set(text) == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
