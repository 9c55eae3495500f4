package scan

import (
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/source"
)

var update = flag.Bool("update", false, "rewrite the want sections of the cases")

// A case is a tree, with its claims and their verdicts in a last file called want.
type testCase struct {
	path    string
	archive *txtar.Archive
}

func casesIn(t *testing.T, globs ...string) (all []testCase) {
	t.Helper()
	for _, glob := range globs {
		paths, err := filepath.Glob(glob)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no cases in %s: %v", glob, err)
		}
		for _, path := range paths {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, testCase{path, archive})
		}
	}
	return all
}

func (c testCase) want() *txtar.File { return &c.archive.Files[len(c.archive.Files)-1] }

func asIs(text string) string { return text }

// run returns a line for each claim. Each file is passed through save.
func (c testCase) run(t *testing.T, all []extract.Extractor, save func(string) string) string {
	t.Helper()
	files := fstest.MapFS{}
	for _, file := range c.archive.Files[:len(c.archive.Files)-1] {
		files[file.Name] = &fstest.MapFile{Data: []byte(save(string(file.Data)))}
	}
	pattern := manifests.Pattern{Paths: []string{"*.pinned"}, Regexp: regexp.MustCompile(`at (?P<version>[\d.]+)`), Kind: manifests.Image, Upstream: "ghcr.io/acme/app"}
	tree := source.Of(files, slices.Sorted(maps.Keys(files)))
	result, err := find(t.Context(), tree, Options{Patterns: []manifests.Pattern{pattern}}, all)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	add := func(c *claim.Claim, verdict ...string) {
		words := slices.Concat([]string{c.File.Position(c.Offset), "[" + c.By.Name + "]", c.Upstream, c.Tag, c.Range, c.Constraint, "→"}, verdict)
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " ")+"\n")
	}
	for _, pin := range result.Pins {
		add(&pin, string(pin.Kind), pin.Unresolved.String(), pin.Skip.String())
	}
	for _, follower := range slices.Concat(result.Followers, result.Companions) {
		add(follower.Claim, "follows", follower.Of)
	}
	for _, version := range result.Untracked {
		add(&version, "untracked")
	}
	for _, version := range result.Aside {
		add(version, "aside:", version.Skip.String())
	}
	for _, loser := range result.Losers {
		add(loser.Claim, "loses:", loser.Why.String())
	}
	return strings.Join(lines, "")
}

func TestCases(t *testing.T) {
	ways := map[string]func(string) string{
		"as is":            asIs,
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"byte order mark":  func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for _, c := range casesIn(t, "../extract/*/testdata/*.txtar", "testdata/*.txtar") {
		if *update {
			c.want().Data = []byte(c.run(t, extractors(), asIs))
			if err := os.WriteFile(c.path, txtar.Format(c.archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for way, save := range ways {
			if diff := cmp.Diff(string(c.want().Data), c.run(t, extractors(), save)); diff != "" {
				t.Errorf("%s, saved %s (-want +got):\n%s", c.path, way, diff)
			}
		}
	}
}

func TestEachFolderIsListedAndHasCases(t *testing.T) {
	folders, err := os.ReadDir("../extract")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		name := folder.Name()
		if !folder.IsDir() {
			continue
		}
		if !slices.ContainsFunc(extractors(), func(e extract.Extractor) bool { return e.Name == name }) {
			t.Errorf("extractors.go does not list an extractor called %s", name)
		}
		others := slices.DeleteFunc(extractors(), func(e extract.Extractor) bool { return e.Name == name })
		needsIt := func(c testCase) bool { return c.run(t, others, asIs) != string(c.want().Data) }
		if !slices.ContainsFunc(casesIn(t, "../extract/"+name+"/testdata/*.txtar"), needsIt) {
			t.Errorf("the cases of %s pass without it", name)
		}
	}
}

func TestOrderOfExtractorsDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(20, 1))
	for _, c := range casesIn(t, "../extract/*/testdata/*.txtar", "testdata/*.txtar", "../../inventory/testdata/scan/*.txtar") {
		want := c.run(t, extractors(), asIs)
		for range 3 {
			shuffled := extractors()
			random.Shuffle(len(shuffled), func(i, k int) { shuffled[i], shuffled[k] = shuffled[k], shuffled[i] })
			if diff := cmp.Diff(want, c.run(t, shuffled, asIs)); diff != "" {
				t.Fatalf("%s (-listed +shuffled):\n%s", c.path, diff)
			}
		}
	}
}
