package inventory_test

import (
	"context"
	"crypto/md5" //nolint:gosec // a kind of sum that trees have
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/inventory"
)

const (
	oldVersion, newVersion = "1.2.3", "1.3.0"
	project                = "github.com/example/shim"
)

// web has the files of releases, by URL.
type web struct {
	manifests.Upstream
	files map[string]string
	// statesDigests is as on GitHub for newer assets.
	statesDigests bool
	failure       error
}

func assetURL(version, name string) string {
	return "https://" + project + "/releases/download/v" + version + "/" + name
}

func contentOf(version, architecture string) string {
	return "\x00shim " + version + " " + architecture
}

func newWeb() *web {
	w := &web{files: map[string]string{}}
	for _, version := range []string{oldVersion, newVersion} {
		for _, architecture := range []string{"amd64", "arm64"} {
			for _, url := range []string{
				assetURL(version, "shim-"+architecture), assetURL(version, "shim_"+version+"_"+architecture+".tgz"),
				"https://files.example/" + version + "/darwin/" + architecture + "/shim",
			} {
				w.files[url] = contentOf(version, architecture)
			}
		}
		w.files["https://"+project+"/archive/refs/tags/v"+version+".tar.gz"] = contentOf(version, "source")
	}
	return w
}

func (w *web) publishList(version, name string, hash func(content string) string) {
	for _, architecture := range []string{"amd64", "arm64"} {
		w.files[assetURL(version, name)] += hash(contentOf(version, architecture)) + "  shim-" + architecture + "\n"
	}
}

func sha256Of(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

func (w *web) Release(_ context.Context, _, _, tag string) (manifests.Assets, error) {
	version := strings.TrimPrefix(tag, "v")
	release := manifests.Assets{Tag: "v" + version, Assets: map[string]string{}}
	for url, content := range w.files {
		if name := path.Base(url); url == assetURL(version, name) {
			if release.Assets[name] = ""; w.statesDigests {
				release.Assets[name] = "sha256:" + sha256Of(content)
			}
		}
	}
	return release, nil
}

func (w *web) Commit(_ context.Context, _, _, tag string) (string, error) {
	return sha256Of(strings.TrimPrefix(tag, "v"))[:40], nil
}

func (w *web) Read(_ context.Context, url string) ([]byte, error) {
	if content, exists := w.files[url]; exists {
		return []byte(content), w.failure
	}
	return nil, fs.ErrNotExist
}

func (w *web) Sums(ctx context.Context, url string) (manifests.Sums, error) {
	content, err := w.Read(ctx, url)
	if err != nil {
		return manifests.Sums{}, err
	}
	values := strings.Fields(fmt.Sprintf("%x %x %x", sha256.Sum256(content), sha512.Sum512(content), md5.Sum(content))) //nolint:gosec // see the import
	return manifests.Sums{Values: values, IsText: content[0] != 0}, nil
}

// placeholder is <WHAT>, which moves, or <WHAT@VERSION>, which stays. WHAT is v, commit, or a file with a form, as amd64:sri.
var placeholder = regexp.MustCompile(`<(\w+)(?::(\w+))?(?:@([\w.+-]+))?>`)

// expand writes a layout at one version. A line that starts with + is only in the new one.
func expand(layout, version string) string {
	var text strings.Builder
	for line := range strings.Lines(layout) {
		if rest, isAdded := strings.CutPrefix(line, "+"); !isAdded || version == newVersion {
			text.WriteString(rest)
		}
	}
	return placeholder.ReplaceAllStringFunc(text.String(), func(found string) string {
		match, at := placeholder.FindStringSubmatch(found), version
		if match[3] != "" {
			at = strings.Replace(match[3], "old", oldVersion, 1)
		}
		content := []byte(contentOf(at, match[1]))
		short, long := sha256.Sum256(content), sha512.Sum512(content)
		switch match[1] + match[2] {
		case "v":
			return at
		case "commit":
			return sha256Of(at)[:40]
		}
		return map[string]string{
			"": fmt.Sprintf("%x", short), "upper": fmt.Sprintf("%X", short), "long": fmt.Sprintf("%x", long), "md5": fmt.Sprintf("%x", md5.Sum(content)), //nolint:gosec // see the import
			"sri": "sha256-" + base64.StdEncoding.EncodeToString(short[:]), "longsri": "sha512-" + base64.StdEncoding.EncodeToString(long[:]), "nix": nixBase32(short[:]),
		}[match[2]]
	})
}

// nixBase32 reads five bits at a time, from the last byte's highest.
func nixBase32(sum []byte) string {
	var text []byte
	for bit := 255; bit >= 0; bit -= 5 {
		digit := int(sum[bit/8]) >> (bit % 8)
		if bit/8+1 < len(sum) {
			digit |= int(sum[bit/8+1]) << (8 - bit%8)
		}
		text = append(text, "0123456789abcdfghijklmnpqrsvwxyz"[digit&31])
	}
	return string(text)
}

func filesAt(layout, version string) map[string]string {
	files := map[string]string{}
	for _, file := range txtar.Parse([]byte(expand(layout, version))).Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

// bumpShim moves the project's pins, and returns the files afterwards. Without a web it is offline.
func bumpShim(t *testing.T, files map[string]string, w *web) (map[string]string, manifests.Change) {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	inv, move := scan(t, tree), inventory.Move{Tag: "v" + newVersion, Finish: &inventory.Finishing{}}
	move.Exclude = []manifests.Lines{{Paths: []string{"excluded/**"}}}
	for _, pin := range inv.Pins {
		if pin.Upstream == project && strings.HasSuffix(pin.Tag, oldVersion) && pin.Skip == "" && !strings.HasPrefix(pin.File, "held/") {
			move.Pins, move.Tag = append(move.Pins, pin), strings.Replace(pin.Tag, oldVersion, newVersion, 1)
		}
	}
	if len(move.Pins) == 0 {
		t.Fatalf("no pin in %q", files)
	}
	if w != nil {
		move.Finish.Upstream = w
	}
	change, after := trace(t, inv, move)[0], maps.Clone(files)
	rewritten, err := inv.Rewrite(change)
	if err != nil && change.Err == nil {
		t.Fatal(err)
	}
	for _, file := range rewritten {
		after[file.Path] = string(file.New)
	}
	return after, change
}

// The layouts in testdata/sums.txt each start with "== NAME", which may end in the outcomes online and offline.
func layouts(t *testing.T) map[string]string {
	t.Helper()
	content, err := os.ReadFile("testdata/sums.txt")
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, section := range strings.Split(strings.ReplaceAll("\n"+string(content), "\r\n", "\n"), "\n== ")[1:] {
		name, layout, _ := strings.Cut(section, "\n")
		all[name] = strings.ReplaceAll(layout, "RELEASES", "https://"+project+"/releases/download") + "\n"
	}
	return all
}

func TestSumsInOrdinaryLayouts(t *testing.T) {
	for name, layout := range layouts(t) {
		t.Run(name, func(t *testing.T) {
			after, change := bumpShim(t, filesAt(layout, oldVersion), newWeb())
			if diff := cmp.Diff(filesAt(layout, newVersion), after); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if len(change.Unfinished) > 0 != strings.Contains(name, "(unfinished)") {
				t.Errorf("unfinished: %v", change.Unfinished)
			}
			_, change = bumpShim(t, filesAt(layout, oldVersion), nil)
			if len(change.Unfinished) == 0 != strings.Contains(name, "(finished offline)") {
				t.Errorf("unfinished offline: %v", change.Unfinished)
			}
		})
	}
}

const installer = "-- get.sh --\nSHIM_SHA256=<amd64>\ncurl -LO https://" + project + "/releases/download/v<v>/shim-amd64\n"

func TestWhereANewSumComesFrom(t *testing.T) {
	otherHash := func(content string) string { return sha256Of("other" + content) }
	asset := assetURL(newVersion, "shim-amd64")
	for name, c := range map[string]struct {
		prepare func(*web)
		want    string
	}{
		"the host's digest": {func(w *web) { w.statesDigests, w.failure = true, errors.New("not to be downloaded") }, "as the release states it"},
		"the list that was right": {func(w *web) {
			for _, version := range []string{oldVersion, newVersion} {
				w.publishList(version, "B3SUMS", otherHash)
				w.publishList(version, "SHA256SUMS", sha256Of)
			}
		}, "from SHA256SUMS"},
		"a list that is new":    {func(w *web) { w.publishList(newVersion, "SHA256SUMS", otherHash) }, "computed from the download"},
		"a list that has gone":  {func(w *web) { w.publishList(oldVersion, "SHA256SUMS", sha256Of) }, "computed from the download"},
		"a file that has gone":  {func(w *web) { delete(w.files, asset) }, "cannot be downloaded"},
		"text for a program":    {func(w *web) { w.files[asset] = `{"error": "no such file"}` }, "is text, and the old file was not"},
		"a download that fails": {func(w *web) { w.failure = errors.New("reset") }, "a download failed"},
	} {
		w := newWeb()
		c.prepare(w)
		after, change := bumpShim(t, filesAt(installer, oldVersion), w)
		isRenewed, isLeft := maps.Equal(after, filesAt(installer, newVersion)), strings.Contains(after["get.sh"], expand("<amd64>", oldVersion))
		isDone := change.Err == nil && len(change.Unfinished) == 0
		if said := fmt.Sprint(change.Edits, change.Unfinished, change.Err); !strings.Contains(said, c.want) || isDone != isRenewed || isDone == isLeft {
			t.Errorf("%s: %s\n%s", name, said, after["get.sh"])
		}
	}
}

// Sums are scattered over a tree under any name, in any form, and the web has any mix of digests, lists and gaps.
func TestNoOldSumIsLeftInSilence(t *testing.T) {
	random := rand.New(rand.NewPCG(19, 1)) //nolint:gosec // seeded
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	finished := 0
	for round := range 300 {
		files := map[string]string{"get.sh": "SHIM_VERSION=v<v>\ncurl -LO https://" + project + "/releases/download/$SHIM_VERSION/shim-$ARCH\n"}
		for range 1 + random.IntN(4) {
			name := pick("get.sh", "Makefile", "group_vars/all.yml", "a/b/c/pins.go", "SHA256SUMS", "deps.json", "tools.bzl", "ci/checksums.txt", "notes.md")
			sum := "<" + pick("amd64", "arm64") + pick("", "", "", ":upper", ":long", ":sri", ":longsri") + ">"
			files[name] += strings.Repeat(pick("\n", "# a remark\n"), random.IntN(12)) + fmt.Sprintf(pick(
				"SHIM_SHA256=%s\n", "expected: %s\n", "  x := \"%s\" // since glibc 2.28.1\n", "%s  shim-amd64\n", "want = '%s'\r\n", "sum=%[1]s again=%[1]s\n"), sum)
		}
		if random.IntN(3) == 0 {
			files["table.yml"] = "sums:\n  <v@old>: <amd64@old>\n  1.0.0: <amd64@1.0.0>\n"
		}
		if random.IntN(8) == 0 {
			files[pick("tools.lock", "testdata/want.txt", "legacy.cfg")] = pick("md5 = <amd64:md5>\n", "shim <v> <arm64>\n")
		}
		w := newWeb()
		w.statesDigests = random.IntN(3) == 0
		for _, version := range []string{oldVersion, newVersion} {
			if random.IntN(2) == 0 {
				w.publishList(version, "SHA256SUMS", sha256Of)
			}
		}
		if random.IntN(8) == 0 {
			delete(w.files, assetURL(newVersion, "shim-arm64"))
		}
		before := map[string]string{}
		for name, text := range files {
			before[name] = expand(text, oldVersion)
		}
		after, change := bumpShim(t, before, w)
		if len(change.Unfinished) > 0 {
			continue
		}
		finished++
		if table, has := files["table.yml"]; has {
			files["table.yml"] = strings.Replace(table, "\n", "\n  <v>: <amd64>\n", 1)
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if want := expand(files[name], newVersion); after[name] != want {
				t.Fatalf("round %d is called finished, but %s is\n%s\nand not\n%s", round, name, after[name], want)
			}
		}
	}
	if finished < 200 {
		t.Errorf("only %d of 300 bumps were finished", finished)
	}
}
