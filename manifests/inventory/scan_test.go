package inventory_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
)

func TestLinksAreNotFollowed(t *testing.T) {
	outside, root := t.TempDir(), t.TempDir()
	for _, dir := range []string{outside, root} {
		if err := os.WriteFile(filepath.Join(dir, "pod.yaml"), []byte("image: example/app:1.0\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, target := range map[string]string{"folder": outside, "file.yaml": filepath.Join(outside, "pod.yaml"), "loop": root} {
		if err := os.Symlink(target, filepath.Join(root, name)); err != nil {
			t.Skip("cannot make links here:", err)
		}
	}
	inv, err := inventory.Scan(t.Context(), os.DirFS(root), inventory.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"pod.yaml:1 image docker.io/example/app 1.0"}, describePins(inv)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

type brokenFS struct{ fs.FS }

func (b brokenFS) Open(name string) (fs.File, error) {
	if strings.HasPrefix(name, "broken") {
		return nil, fs.ErrPermission
	}
	return b.FS.Open(name)
}

func TestWhatCannotBeReadIsAProblemAndTheRestIsScanned(t *testing.T) {
	tree := treeOf(
		"good.yaml", "image: example/app:1.0\n",
		"broken.yaml", "", "broken/pod.yaml", "",
		"binary.yaml", "\x00image: example/binary:1.0\n",
		"excluded/pod.yaml", "image: example/excluded:1.0\n",
		"deep.json", "{\"image\":\n"+strings.Repeat("[", 100_000),
		"deep.yaml", "image:\n\n"+strings.Repeat("- ", 100_000),
		"long.json", `{"image": [`+strings.Repeat("1,", 2_100_000),
		"huge.yaml", strings.Repeat(" ", 32<<20+1),
	)
	var early atomic.Int32
	inv, err := inventory.Scan(t.Context(), brokenFS{tree}, inventory.Options{
		Exclude: []string{"excluded/"}, Found: func(manifests.Pin) { early.Add(1) },
	})
	if err != nil {
		t.Fatal(err)
	}
	const tooDeep = "past the limit of 500 levels of nesting; split the file, or list it under exclude in .bumper.yaml"
	want := []string{
		"good.yaml:1 image docker.io/example/app 1.0",
		"problem broken:0 permission denied",
		"problem broken.yaml:0 permission denied",
		"problem deep.json:2 " + tooDeep,
		"problem deep.yaml:3 " + tooDeep,
		"problem huge.yaml:0 larger than the limit of 32 MiB; split it, or list it under exclude in .bumper.yaml",
		"problem long.json:1 past the limit of 2000000 keys and items; split the file, or list it under exclude in .bumper.yaml",
	}
	if diff := cmp.Diff(want, describePins(inv)); diff != "" || early.Load() != 1 {
		t.Errorf("%d early pins (-want +got):\n%s", early.Load(), diff)
	}
}

func TestAliasesAreNotExpanded(t *testing.T) {
	text := "a0: &a0 {image: example/app:1.0}\n"
	for i := 1; i <= 64; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d\n  <<: [*a%d, *a%[2]d, *a%[2]d]\n  image: *a%[1]d\n", i, i-1)
	}
	if got := describePins(scan(t, treeOf("bomb.yaml", text))); len(got) != 1 {
		t.Errorf("got %q, want the one pin", got)
	}
}

func TestACancelledScanStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := inventory.Scan(ctx, treeOf("pod.yaml", "image: example/app:1.0\n"), inventory.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzScanAndMove holds for any text that a pin stands on a line of its file, and
// that an edit replaces exactly the bytes that it names.
func FuzzScanAndMove(f *testing.F) {
	for _, s := range scenarios(f) {
		for path, file := range s.tree(asIs) {
			f.Add(filepath.Base(path), string(file.Data))
		}
	}
	f.Add("nameless.yaml", "{chart: oci://, version: 1}")
	f.Fuzz(func(t *testing.T, name, text string) {
		if !fs.ValidPath(name) || name == "." || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			t.Skip("not a file whose offsets count its bytes")
		}
		inv := scan(t, treeOf(name, text))
		if _, _, err := inv.Verify(t.Context()); err != nil {
			t.Fatal(err)
		}
		for _, pin := range inv.Pins {
			if lines := strings.Count(text, "\n") + strings.Count(text, "\r") + 1; pin.Line < 1 || pin.Line > lines {
				t.Fatalf("%+v is outside the file", pin)
			}
			change := trace(t, inv, inventory.Move{Pins: []manifests.Pin{pin}, Tag: "v77.88.99"})[0]
			for _, edit := range change.Edits {
				if !strings.HasPrefix(text[edit.Offset:], edit.Old) {
					t.Fatalf("%+v does not match the file", edit)
				}
			}
			_, _ = inv.Rewrite(change) // it may refuse, but not crash
		}
	})
}

func BenchmarkScanAndTrace(b *testing.B) {
	for _, files := range []int{2_000, 20_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			root := b.TempDir()
			if err := os.CopyFS(root, deployments(files)); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				inv, err := inventory.Scan(b.Context(), os.DirFS(root), inventory.Options{})
				if err != nil {
					b.Fatal(err)
				}
				byImage := map[string][]manifests.Pin{}
				for _, pin := range inv.Pins {
					byImage[pin.Upstream] = append(byImage[pin.Upstream], pin)
				}
				var moves []inventory.Move
				for _, pins := range byImage {
					moves = append(moves, inventory.Move{Pins: pins, Tag: "2.0.0"})
				}
				if edited, err := inv.Rewrite(trace(b, inv, moves...)...); err != nil || len(edited) != files {
					b.Fatalf("edited %d files: %v", len(edited), err)
				}
			}
		})
	}
}

// deployments pins one image for every four files, at fifty versions in all.
func deployments(files int) fstest.MapFS {
	const manifest = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app%[1]d
  labels:
    app.kubernetes.io/version: 1.%[3]d.0
spec:
  template:
    spec:
      containers:
        - name: main
          image: ghcr.io/example/component%[2]d:1.%[3]d.0
          args: ["--port=8080"]
`
	tree := fstest.MapFS{}
	for i := range files {
		image := i % (files / 4)
		tree[fmt.Sprintf("team%d/app%d.yaml", i%5, i)] = &fstest.MapFile{Data: fmt.Appendf(nil, manifest, i, image, image%50)}
	}
	return tree
}

func TestLimitsNeitherEditNorHideAPin(t *testing.T) {
	long := strings.Repeat("x", 20_000)
	tree := fstest.MapFS{
		"long.yaml": {Data: []byte("- {image: quay.io/x/a:1.0.0, args: [" + long + "]} # bumper: ignore\n" +
			"- {image: quay.io/x/b:1.0.0, args: [" + long + `]} # {"$imagepolicy": "ns:b"}` + "\n")},
		"long.sh":  {Data: []byte("VERSION=1.0.0 " + long + " # bumper: image=quay.io/x/c\n")},
		"large.sh": {Data: []byte(strings.Repeat("true\n", 600_000) + "VERSION=1.0.0 # bumper: image=quay.io/x/d\n")},
		"dump.sql": {Data: bytes.Repeat([]byte("select 1;\n"), 3_400_000)},
	}
	inv := scan(t, tree)
	want := []string{
		"large.sh:600001 image quay.io/x/d 1.0.0",
		"long.sh:1 image quay.io/x/c 1.0.0",
		"long.yaml:1 image quay.io/x/a 1.0.0 | skip: ignored by a comment",
		"long.yaml:2 image quay.io/x/b 1.0.0 | skip: Flux image automation writes it",
		"unread dump.sql",
	}
	if diff := cmp.Diff(want, describePins(inv)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
