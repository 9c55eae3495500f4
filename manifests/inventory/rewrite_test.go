package inventory_test

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/bumper/bumper/manifests"
)

func treeOf(pathsAndTexts ...string) fstest.MapFS {
	tree := fstest.MapFS{}
	for pair := range slices.Chunk(pathsAndTexts, 2) {
		tree[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return tree
}

func rewritten(tb testing.TB, tree fstest.MapFS, inv *inventory.Inventory, moves ...inventory.Move) fstest.MapFS {
	tb.Helper()
	files, err := inv.Rewrite(trace(tb, inv, moves...)...)
	if err != nil {
		tb.Fatal(err)
	}
	tree = maps.Clone(tree)
	for _, file := range files {
		tree[file.Path] = &fstest.MapFile{Data: file.New}
	}
	return tree
}

func texts(tree fstest.MapFS) map[string]string {
	all := map[string]string{}
	for path, file := range tree {
		all[path] = string(file.Data)
	}
	return all
}

func TestSettingATagAndSettingItBackRestoresTheBytes(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	all, digits := scenarios(t), regexp.MustCompile(`\d+`)
	rapid.Check(t, func(rt *rapid.T) {
		tree := rapid.SampledFrom(all).Draw(rt, "scenario").tree(asIs)
		inv := scan(t, tree)
		pin := rapid.SampledFrom(inv.Pins).Draw(rt, "pin")
		if pin.Skip+pin.Unresolved+pin.Digest != "" || !digits.MatchString(pin.Tag) {
			rt.Skip("not a movable pin")
		}
		tag := digits.ReplaceAllStringFunc(pin.Tag, func(old string) string {
			return fmt.Sprint(rapid.IntRange(700, 999).Draw(rt, "number")) + strings.Repeat("0", max(0, len(old)-3)) // a date stays as long
		})
		forth := moveOf(inv, []string{pin.Upstream}, pin.Tag, tag)
		if trace(t, inv, forth)[0].Err != nil {
			rt.Skip("another pin of the image has a digest")
		}
		moved := rewritten(t, tree, inv, forth)
		if cmp.Equal(texts(tree), texts(moved)) {
			rt.Fatalf("setting %s changed nothing", tag)
		}
		inv = scan(t, moved)
		restored := rewritten(t, moved, inv, moveOf(inv, []string{pin.Upstream}, tag, pin.Tag))
		unquoted := cmp.Comparer(func(a, b string) bool { return strings.ReplaceAll(a, `"`, "") == strings.ReplaceAll(b, `"`, "") })
		if diff := cmp.Diff(texts(tree), texts(restored), unquoted); diff != "" {
			rt.Fatalf("by way of %s (-before +after):\n%s", tag, diff)
		}
	})
}

func TestAFileThatChangedAfterTheScanIsRefused(t *testing.T) {
	for name, now := range map[string]string{"shifted": "# new\nimage: example/app:1.0.0\n", "emptied": "", "binary": "\x00"} {
		tree := treeOf("pod.yaml", "image: example/app:1.0.0\n")
		inv := scan(t, tree)
		changes := trace(t, inv, inventory.Move{Pins: inv.Pins, Tag: "1.1.0"})
		tree["pod.yaml"].Data = []byte(now)
		if _, err := inv.Rewrite(changes...); err == nil || !strings.HasSuffix(err.Error(), "run bumper again") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnEditThatWouldNotReadAsThePinIsRefused(t *testing.T) {
	// Inside other text, a word needs a dotted number to be taken for an image.
	inv := scan(t, treeOf("pod.yaml", "args: [--run=example.com/app:1.0.0]\n"))
	_, err := inv.Rewrite(trace(t, inv, inventory.Move{Pins: inv.Pins, Tag: "stable"})...)
	if want := "pod.yaml:1: after the edit this would not read as example.com/app stable; edit it by hand"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestTextThatIsNoTagIsNeverWritten(t *testing.T) {
	inv := scan(t, treeOf("pod.yaml", "image: example/app:1.0.0\n"))
	for _, tag := range []string{"", "1.1\nprivileged: true", `1.1"`, "-1", "$(id)"} {
		if change := trace(t, inv, inventory.Move{Pins: inv.Pins, Tag: tag})[0]; change.Err == nil || len(change.Edits) > 0 {
			t.Errorf("%q: got %+v", tag, change)
		}
	}
}

func TestALineThatTwoComponentsClaimIsLeftWhenTheyPartWays(t *testing.T) {
	tree := treeOf("a.yaml", "image: redis:7.0.4\n", "b.yaml", "image: bitnami/redis:7.0.4\n", "up.sh", "REDIS_VERSION=7.0.4\n")
	inv := scan(t, tree)
	for other, want := range map[string]string{"7.0.5": "REDIS_VERSION=7.0.5\n", "7.2.0": "REDIS_VERSION=7.0.4\n"} {
		after := rewritten(t, tree, inv, inventory.Move{Pins: inv.Pins[:1], Tag: "7.0.5"}, inventory.Move{Pins: inv.Pins[1:], Tag: other})
		if got := string(after["up.sh"].Data); got != want {
			t.Errorf("with the other at %s: got %q, want %q", other, got, want)
		}
	}
}

func TestTwoStepsOfOneComponentAreTracedApart(t *testing.T) {
	inv := scan(t, treeOf("a.yaml", "image: redis:7.0.4\n", "up.sh", "REDIS_VERSION=7.0.4\n"))
	changes := trace(t, inv, inventory.Move{Pins: inv.Pins, Tag: "7.2.0"}, inventory.Move{Pins: inv.Pins, Tag: "8.0.0"})
	if len(changes[0].Edits) != 2 || len(changes[1].Edits) != 2 {
		t.Errorf("got %+v", changes)
	}
	if _, err := inv.Rewrite(changes...); err == nil || !strings.Contains(err.Error(), "a.yaml:1: two components need different versions") {
		t.Errorf("making both: got %v", err)
	}
}

func TestTheUsersSelectionOverrulesTheRules(t *testing.T) {
	tree := treeOf("a.yaml", "image: redis:7.0.4\n", "docs/a.md", "Needs 7.0.4.\nWas 7.0.4.\n",
		"old/up.sh", "REDIS_VERSION=7.0.4\n", "production/up.sh", "REDIS_VERSION=7.0.4\n")
	inv := scan(t, tree)
	got := rewritten(t, tree, inv, inventory.Move{
		Pins: inv.Pins, Tag: "7.2.0",
		Include: []manifests.Lines{{Paths: []string{"docs/*.md"}, Pattern: regexp.MustCompile(`^Needs`)}},
		Exclude: []manifests.Lines{{Paths: []string{"old"}}},
		Within:  func(file string) bool { return !strings.HasPrefix(file, "production/") },
	})
	want := texts(tree)
	want["a.yaml"], want["docs/a.md"] = "image: redis:7.2.0\n", "Needs 7.2.0.\nWas 7.0.4.\n"
	if diff := cmp.Diff(want, texts(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestACrowdOfMentionsIsOneEntry(t *testing.T) {
	inv := scan(t, treeOf("a.yaml", "image: redis:7.0.4\n", "redis_test.go", strings.Repeat("\twant := \"7.0.4\"\n", 30)))
	got := trace(t, inv, inventory.Move{Pins: inv.Pins, Tag: "7.2.0"})[0].Mentions
	want := []manifests.Mention{{File: "redis_test.go", Line: 1, Text: `want := "7.0.4"`, Reason: "test data, as on 29 more lines of the file"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
