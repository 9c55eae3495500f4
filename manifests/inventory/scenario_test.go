package inventory_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/inventory"
)

var update = flag.Bool("update", false, "rewrite the want sections of the scenarios")

// A scenario is a tree, commands in its comment, and their output under "want":
//
//	scan
//	verify
//	values
//	move IMAGE[,IMAGE…] FROM TO [digest] [pin] [raise] [checks] [home=NAME]
type scenario struct {
	path    string
	archive *txtar.Archive
}

var newDigest = "sha256:" + strings.Repeat("b", 64)

func scenarios(tb testing.TB) []scenario {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no scenarios: %v", err)
	}
	var all []scenario
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, scenario{path, archive})
	}
	return all
}

func (s scenario) want() *txtar.File { return &s.archive.Files[len(s.archive.Files)-1] }

// tree returns the scenario's files, each passed through save.
func (s scenario) tree(save func(string) string) fstest.MapFS {
	tree := fstest.MapFS{}
	for _, file := range s.archive.Files[:len(s.archive.Files)-1] {
		text := strings.ReplaceAll(string(file.Data), "OLDSUM", strings.Repeat("a", 64))
		tree[file.Name] = &fstest.MapFile{Data: []byte(save(text))}
	}
	return tree
}

func asIs(text string) string { return text }

func (s scenario) run(t *testing.T, tree fstest.MapFS) string {
	t.Helper()
	inv := scan(t, tree)
	var out []string
	for command := range strings.Lines(string(s.archive.Comment)) {
		switch args := strings.Fields(command); {
		case len(args) == 0 || args[0] == "#":
		case args[0] == "scan":
			out = append(out, describePins(inv)...)
		case args[0] == "verify":
			out = append(out, describeFaults(t, inv)...)
		case args[0] == "values":
			out = append(out, describeInstallations(t, inv)...)
		case args[0] == "move":
			out = append(append(out, "> "+strings.Join(args, " ")), describeMove(t, inv, args[1:])...)
		default:
			t.Fatalf("unknown command %q", command)
		}
	}
	return strings.NewReplacer(strings.Repeat("a", 64), "OLDSUM", strings.Repeat("b", 64), "NEWSUM").Replace(strings.Join(out, "\n") + "\n")
}

func scan(tb testing.TB, tree fstest.MapFS) *inventory.Inventory {
	tb.Helper()
	inv, err := inventory.Scan(tb.Context(), tree, inventory.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return inv
}

func describePins(inv *inventory.Inventory) []string {
	var out []string
	for _, pin := range inv.Pins {
		line := fmt.Sprintf("%s:%d %s %s", pin.File, pin.Line, pin.Kind, pin.Upstream)
		for _, field := range [][2]string{
			{" ", pin.Tag}, {" of ", pin.Range}, {" @", pin.Digest}, {" | via ", pin.Variable}, {" | within ", pin.Constraint},
			{" | unresolved: ", pin.Unresolved}, {" | skip: ", pin.Skip}, {" | after ", pin.TagPrefix},
		} {
			if field[1] != "" {
				line += field[0] + field[1]
			}
		}
		if pin.Guessed {
			line += " | guessed"
		}
		out = append(out, line)
	}
	for _, version := range inv.Untracked {
		out = append(out, fmt.Sprintf("%s:%d untracked %s %s %s", version.File, version.Line, version.Name, version.Version, version.Pattern))
	}
	for _, problem := range inv.Unread {
		out = append(out, "unread "+problem.File)
	}
	for _, problem := range inv.Problems {
		out = append(out, fmt.Sprintf("problem %s:%d %v", problem.File, problem.Line, problem.Err))
	}
	return out
}

func describeFaults(t *testing.T, inv *inventory.Inventory) []string {
	t.Helper()
	faults, warnings, err := inv.Verify(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var out []string
	for i, found := range slices.Concat(faults, warnings) {
		label := "fault"
		if i >= len(faults) {
			label = "warning"
		}
		out = append(out, fmt.Sprintf("%s %s:%d %s %s", label, found.File, found.Line, found.Name, found.Message))
	}
	return out
}

func moveOf(inv *inventory.Inventory, images []string, from, to string) inventory.Move {
	move := inventory.Move{Tag: to, Digests: map[string]string{}, Renames: map[string]string{}}
	for _, pin := range inv.Pins {
		if slices.Contains(images, pin.Upstream) && pin.Tag == from && pin.Unresolved == "" && (pin.Skip == "" || strings.HasSuffix(pin.Skip, "repository builds")) {
			move.Pins = append(move.Pins, pin)
		}
	}
	return move
}

func trace(tb testing.TB, inv *inventory.Inventory, moves ...inventory.Move) []manifests.Change {
	tb.Helper()
	changes, err := inv.Trace(tb.Context(), moves)
	if err != nil {
		tb.Fatal(err)
	}
	return changes
}

func describeMove(t *testing.T, inv *inventory.Inventory, args []string) []string {
	t.Helper()
	images := strings.Split(args[0], ",")
	move := moveOf(inv, images, args[1], args[2])
	if len(move.Pins) == 0 {
		t.Fatalf("no pin for %q", args)
	}
	for _, option := range args[3:] {
		if home, found := strings.CutPrefix(option, "home="); found {
			move.Renames[images[0]] = home
		}
		if option == "digest" {
			move.Digests[images[0]] = newDigest
		}
		move.PinDigests = move.PinDigests || option == "pin"
		if option == "raise" || option == "checks" {
			move.ChartVersions = &inventory.ChartVersions{Always: option == "raise"}
		}
	}
	change := trace(t, inv, move)[0]
	if _, err := inv.Rewrite(change); err != nil {
		return []string{"error " + err.Error()}
	}
	var out []string
	for _, edit := range change.Edits {
		out = append(out, fmt.Sprintf("edit %s:%d %s → %s (%s)", edit.File, edit.Line, edit.Old, edit.New, edit.Reason))
	}
	for _, mention := range change.Mentions {
		out = append(out, fmt.Sprintf("mention %s:%d (%s)", mention.File, mention.Line, mention.Reason))
	}
	for _, note := range change.Notes {
		out = append(out, "note "+note)
	}
	return out
}

func TestScenarios(t *testing.T) {
	for _, s := range scenarios(t) {
		t.Run(strings.TrimPrefix(filepath.ToSlash(s.path), "testdata/"), func(t *testing.T) {
			got := s.run(t, s.tree(asIs))
			if *update {
				s.want().Data = []byte(got)
				if err := os.WriteFile(s.path, txtar.Format(s.archive), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(strings.Split(string(s.want().Data), "\n"), strings.Split(got, "\n")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
