package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pod(name, tag, label string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Pod\nmetadata:\n  name: %[1]s\n  labels:\n    version: %[3]s\nspec:\n  containers:\n  - image: ghcr.io/acme/%[1]s:%[2]s\n", name, tag, label)
}

// history makes the repository acme/site below host, with one bump for each verdict, and returns their list.
func history(t *testing.T, host string) string {
	dir := filepath.Join(host, "acme/site")
	must(t, commitFiles(t.Context(), dir, map[string]string{
		"shop.yaml": pod("shop", "1.1.0", "1.1.0"), "docs/shop.yaml": "image: ghcr.io/acme/shop:1.1.0\n",
		"cart.yaml": pod("cart", "2.1.0", "2.1.0"), "limits.conf": "threshold 2.1.0\n", "docs/limits.md": "The threshold is 2.1.0.\n",
		"bank.yaml": pod("bank", "3.1.0", "3.1.0"), "docs/bank.yaml": "image: ghcr.io/acme/bank:3.1.0\n",
		"mail.conf": "level 4.1.0\n",
	}))
	list := "repository\tcommit\tfrom\tto\tnames\r\n"
	for i, c := range []struct {
		name  string
		files map[string]string
	}{
		{"shop", map[string]string{"shop.yaml": pod("shop", "1.2.0", "1.2.0"), "docs/shop.yaml": "image: ghcr.io/acme/shop:1.2.0\n"}},
		{"cart", map[string]string{"cart.yaml": pod("cart", "2.2.0", "2.2.0"), "limits.conf": "threshold 2.2.0\n", "docs/limits.md": "The threshold is 2.2.0.\n"}},
		{"bank", map[string]string{"bank.yaml": pod("bank", "3.2.0", "3.1.0")}},
		{"mail", map[string]string{"mail.conf": "level 4.2.0\n"}},
	} {
		must(t, commitFiles(t.Context(), dir, c.files))
		commit, err := git(t.Context(), dir, "rev-parse", "HEAD")
		must(t, err)
		list += fmt.Sprintf("acme/site\t%.12s\t%d.1.0\t%[2]d.2.0\tacme/%s\r\n", commit, i+1, c.name)
	}
	return list
}

func TestHarness(t *testing.T) {
	home := t.TempDir()
	bumper := filepath.Join(home, "bumper.exe")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", bumper, "../bumper").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(home, "cache"))
	host, cases := filepath.Join(home, "host"), filepath.Join(home, "cases.tsv")
	list := history(t, host)
	check := func(list string, args []string, want ...string) {
		t.Helper()
		var out strings.Builder
		must(t, os.WriteFile(cases, []byte(list), 0o600))
		must(t, run(t.Context(), append(args, "-v", "-bumper", bumper, "-cases", cases, "-host", host, "-clones", filepath.Join(home, "clones")), &out))
		for _, line := range want {
			if !strings.Contains(out.String(), line) {
				t.Errorf("%s does not print %q:\n%s", args, line, &out)
			}
		}
	}
	check(list, []string{"merged"}, "all: 4 cases: 1 (25%) exact, 1 (25%) partial, 1 (25%) wrong, 1 (25%) unseen",
		`limits.conf:1: missed "threshold 2.1.0"`, `bank.yaml:6: wrong "version: 3.2.0"`, "in 1 (50%) of 2 cases; one that they left is edited in 1\n")

	head, err := git(t.Context(), filepath.Join(host, "acme/site"), "rev-parse", "HEAD")
	must(t, err)
	verdicts := strings.ReplaceAll("header\n@shop.yaml\t9\twanted\tx\n@bank.yaml\t9\tunwanted\theld\n@mail.conf\t1\twanted\tx\n@docs/bank.yaml\t1\tunwanted\tx\n",
		"@", "acme/site\t"+strings.TrimSpace(head)+"\t")
	check(verdicts, []string{"wanted"}, "all: 1 (50%) of 2 wanted pins are proposed; 1 (50%) of 2 proposed pins are unwanted", "bank.yaml:9: proposed is true: held")

	must(t, os.RemoveAll(host)) // from here on the clone must do
	list = strings.ReplaceAll(list, "\tacme/", "\tghcr.io/acme/")
	check(list, []string{"replay"}, "all: 4 cases: 1 (25%) exact, 2 (50%) partial, 1 (25%) wrong", `bank.yaml:6: wrong "version: 3.2.0"`)
	check(list, []string{"replay", "-literal"}, "all: 4 cases: 1 (25%) exact, 3 (75%) partial, 0 (0%) wrong", `shop.yaml:6: missed "version: 1.1.0"`)
	t.Run("tree", func(t *testing.T) { testTree(t, bumper) })
}

func testTree(t *testing.T, bumper string) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	dir := filepath.Join(t.TempDir(), "tree")
	printed, out := io.Pipe()
	defer printed.Close()
	go func() {
		out.CloseWithError(run(ctx, []string{"tree", "-dir", dir, "-manifests", "30", "-images", "25", "-serve", "-latency", "0"}, out))
	}()
	command, err := bufio.NewReader(printed).ReadString('\n')
	must(t, err)
	answer, err := exec.Command(bumper, "-C", dir, "check", "-o", "json", "--mirror", strings.Split(command, "'")[1]).Output()
	must(t, err)
	var check struct {
		Components []struct{ Updates []struct{ Level string } }
	}
	must(t, json.Unmarshal(answer, &check))
	levels := map[string]int{}
	for _, c := range check.Components {
		for _, update := range c.Updates {
			levels[update.Level]++
		}
	}
	if levels["major"] != 25 || levels["minor"] != 5 {
		t.Errorf("got the updates %v, want a major for each image and a minor for one in five", levels)
	}
}

func TestTokenize(t *testing.T) {
	hash := strings.Repeat("a1", 20)
	for line, want := range map[string][]string{
		"k3s: v1.30.2+k3s1 # 1.2-rc.1-3": {"1.30.2+k3s1", "1.2-rc.1-3"},
		"nginx:1.25-alpine3.19 8.1-2b":   {"1.25", "3.19", "8.1"},
		"@" + hash + " x" + hash + " 7":  {hash},
	} {
		if _, got := tokenize(line); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	if got := substitute("1.2 v1.2-a 11.2 1.20 1.2.3 0.1.2 1.2.", step{"1.2", "X"}); got != "X vX-a 11.2 1.20 1.2.3 0.1.2 X." {
		t.Errorf("got %s", got)
	}
}

func TestLists(t *testing.T) {
	for benchmark, want := range map[string]int{"merged": 201, "replay": 103, "wanted": 252} {
		if cases, err := readRows(benchmark, "", ""); err != nil || len(cases) != want {
			t.Errorf("%s has %d cases, and the manual says %d: %v", benchmark, len(cases), want, err)
		}
	}
	file := filepath.Join(t.TempDir(), "cases.tsv")
	must(t, os.WriteFile(file, []byte("header\nacme/site\t--all\t1\t2\tshop\n"), 0o600))
	if _, err := readRows("merged", file, ""); err == nil || !strings.Contains(err.Error(), "cases.tsv:2: ") {
		t.Errorf("got %v for a row without a hash", err)
	}
}
