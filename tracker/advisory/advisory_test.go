package advisory

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// osv writes a record. Each entry is "MODULE RANGE [| CUSTOM RANGE]", where +V introduces, -V fixes and =V is the last affected.
func osv(id, more string, entries ...string) string {
	ranges := func(text string) string {
		kinds := map[byte]string{'+': "introduced", '-': "fixed", '=': "last_affected"}
		events := lists.Map(strings.Fields(text), func(event string) string { return fmt.Sprintf(`{%q: %q}`, kinds[event[0]], event[1:]) })
		return `[{"type": "SEMVER", "events": [` + strings.Join(events, ",") + `]}]`
	}
	affected := lists.Map(entries, func(entry string) string {
		module, rest, _ := strings.Cut(entry, " ")
		own, custom, _ := strings.Cut(rest, "|")
		return fmt.Sprintf(`{"package": {"ecosystem": "Go", "name": %q}, "ranges": %s, "ecosystem_specific": {"custom_ranges": %s}}`, module, ranges(own), ranges(custom))
	})
	return fmt.Sprintf(`{%s"id": %q, "affected": [%s]}`, more, id, strings.Join(affected, ","))
}

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func component(kind manifests.Kind, upstream, tag string) *model.Component {
	return &model.Component{Kind: kind, Current: tag, Keys: []model.Key{{Upstream: upstream}}, Pins: []manifests.Pin{{Kind: kind, Upstream: upstream, Tag: tag}}}
}

func assess(t *testing.T, s *Source, c *model.Component, tags ...string) *model.Exposure {
	return s.Assess(t.Context(), c, func() Versions { return Versions{Tags: tags} })
}

func outcome(e *model.Exposure) string {
	switch {
	case e.Unchecked != "":
		return "unchecked"
	case len(e.Advisories) > 0:
		return cmp.Or(e.Advisories[0].Fixed, "unfixed")
	case len(e.Undecided) > 0:
		return "undecided"
	}
	return "clear"
}

const tool = "github.com/acme/tool"

func TestVerdicts(t *testing.T) {
	const unreviewed = `"database_specific": {"review_status": "UNREVIEWED"},`
	for _, c := range []struct {
		name, more string
		entries    []string
		want       string // TAG:OUTCOME, where a version is the fix
	}{
		{"a range for each line", "", []string{" +0 -1.2.8 +1.3.0-rc.1 -1.3.3 +1.4.0-rc.1 -1.4.0-rc.3"},
			"v1.1.0:1.2.8 v1.2.8:clear v1.3.0-rc.1:1.3.3 v1.3.2:1.3.3 v1.3.3:clear v1.4.0-rc.2:1.4.0-rc.3 v1.4.0:clear v1.3:1.3.3 latest:unchecked"},
		{"events out of order", "", []string{" -1.3.3 +1.3.0 -1.2.8 +1.2.0"}, "1.1.0:clear 1.2.1:1.2.8 1.2.9:clear 1.3.0:1.3.3"},
		{"a later major begins at its own first version", "", []string{" +0 -1.7.27", "/v2 +0 -2.0.4"}, "1.7.26:1.7.27 1.7.27:clear 2.0.3:2.0.4 2.0.4:clear 3.0.0:clear"},
		{"an open module beside a flaw that came later", "", []string{" +0", "/v2 +2.1.0 -2.1.9"}, "1.7.30:clear 2.0.9:clear 2.1.0:2.1.9 2.1.9:clear"},
		{"an open module beside a flaw from the start", "", []string{" +0", "/v3 +0 -3.18.5"}, "1.0.0:undecided 2.17.0:undecided 3.18.4:3.18.5 3.18.5:clear 4.0.0:clear"},
		{"ranges outside an open module", "", []string{" +0 | +0 -1.11.5 +1.12.0-beta.0 -1.12.1"}, "1.11.4:1.11.5 1.11.5:clear 1.12.0:1.12.1 1.12.1:clear"},
		{"ranges outside add to the module's", "", []string{"/v3 +3.5.0 -3.5.30 | +0 -3.4.44"}, "3.4.43:3.4.44 3.4.44:clear 3.5.29:3.5.30 3.5.30:clear"},
		{"an open range beside the fix", "", []string{" +0 -29.2.0+incompatible | +19.03.0+incompatible"}, "29.1.0:29.2.0 29.2.0:clear"},
		{"a commit for a fix", "", []string{" +0 -0.0.0-20260319175635-5183b7d86137"}, "1.14.0:undecided"},
		{"a word for a fix", "", []string{" +0 -edge-24.6.2"}, "1.14.0:undecided"},
		{"no fix", "", []string{" +1.3.0"}, "1.2.0:clear 1.3.0:unfixed 2.0.0:undecided"},
		{"no fix in the newest line", "", []string{" +0 -1.2.8 +1.3.0"}, "1.2.7:1.2.8 1.2.8:clear 1.3.1:unfixed"},
		{"an end that nobody mapped", unreviewed, []string{" +1.3.0"}, "1.2.0:clear 1.3.0:undecided"},
		{"the last affected", "", []string{" +1.0.0 =1.2.0"}, "1.2.0:unfixed 1.2.1:clear"},
		{"withdrawn", `"withdrawn": "0001-01-01T00:00:00Z",`, []string{" +0 -9.0.0"}, "1.2.0:clear"},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := AtPath(folder(t, map[string]string{
				"record.json": osv("GO-1", c.more, lists.Map(c.entries, func(entry string) string { return tool + entry })...),
				"old.json":    osv("GO-2", "", tool+" +0 -0.0.1", "github.com/acme/library +0 -9.0.0"),
			}))
			for pair := range strings.FieldsSeq(c.want) {
				tag, want, _ := strings.Cut(pair, ":")
				if got := outcome(assess(t, source, component(manifests.Release, tool, tag))); got != want {
					t.Errorf("%s: got %s, want %s", tag, got, want)
				}
			}
		})
	}
}

func TestTies(t *testing.T) {
	source := AtPath(folder(t, map[string]string{"all.json": "[" + strings.Join([]string{
		osv("GO-1", "", "go.etcd.io/etcd/server/v3 +0 -3.5.28"), osv("GO-2", "", "k8s.io/kubernetes +0 -1.31.5"),
		osv("GO-3", "", "github.com/prometheus/prometheus +0 -0.311.3"), osv("GO-4", "", "github.com/Acme/Tool +0 -2.0.0"),
	}, ",") + "]"}))
	kubectl, prefixed := component(manifests.Release, "github.com/kubernetes/kubernetes", "v1.31.4"), component(manifests.Release, tool, "v1.0.0")
	kubectl.Pins[0].Apart, prefixed.Pins[0].TagPrefix = true, "chart-"
	for c, want := range map[*model.Component]string{
		component(manifests.Image, "registry.k8s.io/etcd", "3.5.27-0"):                 "3.5.28",
		component(manifests.Image, "registry.k8s.io/etcd", "3.5.28-0"):                 "clear",
		component(manifests.Image, "registry.k8s.io/etcd-arm64", "3.5.27-0"):           "3.5.28",
		component(manifests.Image, "mirror.example.com/quay/coreos/etcd", "v3.5.27"):   "3.5.28",
		component(manifests.Image, "docker.io/bitnami/etcd", "3.5.28-debian-12-r1"):    "clear",
		component(manifests.Image, "docker.io/bitnami/etcd", "3.5"):                    "unchecked",
		component(manifests.Image, "ghcr.io/acme/etcd", "1.0.0"):                       "unchecked",
		component(manifests.Chart, "registry-1.docker.io/bitnamicharts/etcd", "3.5.0"): "unchecked",
		component(manifests.Image, "docker.io/rancher/k3s", "v1.31.4-k3s1"):            "1.31.5",
		component(manifests.Release, "github.com/k3s-io/k3s", "v1.31.5+k3s1"):          "clear",
		component(manifests.Release, "github.com/opencontainers/runc", "v1.0.0"):       "clear",
		component(manifests.Release, "github.com/prometheus/prometheus", "v3.0.0"):     "unchecked",
		component(manifests.Release, "github.com/ACME/tool", "v1.0.0"):                 "2.0.0",
		component(manifests.Release, "github.com/acme/written-in-c", "v1.0.0"):         "unchecked",
		component(manifests.Chart, "https://coredns.github.io/helm/coredns", "1.0.0"):  "unchecked",
		kubectl: "unchecked", prefixed: "unchecked",
	} {
		if got := outcome(assess(t, source, c)); got != want {
			t.Errorf("%s %s: got %s, want %s", c.Keys[0].Upstream, c.Current, got, want)
		}
	}
}

func TestCatalogIsWellFormed(t *testing.T) {
	for _, p := range catalog() {
		for _, name := range slices.Concat(p.Modules, p.Git, p.Images, p.Charts) {
			if name != strings.ToLower(name) || !doublestar.ValidatePattern(name) || !strings.HasPrefix(p.Source, "GO-") {
				t.Errorf("%s must be a glob in lower case, with a record for its source", name)
			}
		}
	}
}

func TestFixes(t *testing.T) {
	source := AtPath(folder(t, map[string]string{
		"1.json": osv("GO-1", "", tool+" +0 -1.2.8 +1.3.0 -1.3.3"), "2.json": osv("GO-2", "", tool+" +0 -1.3.6"),
	}))
	tags := []string{"v1.1.9", "v1.2.7", "v1.2.8", "v1.2.9", "v1.3.0", "v1.3.3", "v1.3.6", "v1.3.7", "v2.0.0"}
	for _, c := range []struct {
		pin  string
		tags []string
		want string
	}{
		{"v1.3.0", tags, "{v1.3.6 2 false} {v1.3.6 2 false}"},
		{"v1.2.7", tags, "{v1.2.8 1 false} {v1.3.6 2 false}"},
		{"v1.1.9", tags, "{ 0 false} {v1.3.6 2 false}"},
		{"v1.3.3", tags[:6], "{1.3.6 1 true} {1.3.6 1 true}"},
		{"v1.3.3", nil, "{1.3.6 1 false} {1.3.6 1 false}"},
	} {
		e := assess(t, source, component(manifests.Release, tool, c.pin), c.tags...)
		if got := fmt.Sprint(e.LineFix, e.Fix); got != c.want {
			t.Errorf("%s among %v: got %s, want %s", c.pin, c.tags, got, c.want)
		}
	}
}

func TestAChartIsJudgedByItsApplication(t *testing.T) {
	source := AtPath(folder(t, map[string]string{"1.json": osv("GO-1", "", "k8s.io/ingress-nginx +0 | +0 -1.12.1")}))
	e := source.Assess(t.Context(), component(manifests.Chart, "https://kubernetes.github.io/ingress-nginx/ingress-nginx", "4.12.0"), func() Versions {
		installs := map[string]string{"4.12.0": "1.12.0", "4.12.1": "1.12.0", "4.12.2": "1.12.1", "4.12.3": "1.12.1"}
		return Versions{Tags: slices.Sorted(maps.Keys(installs)), AppVersions: installs}
	})
	if got := fmt.Sprintln(e.Release, e.LineFix, e.Advisories[0].FixedBy, e.Advisories[0].NamedFixes); got != "1.12.0 {4.12.2 1 false} [4.12.2 4.12.3] [4.12.2]\n" {
		t.Error(got)
	}
}

func TestBadRecordsAreNamedAndSkipped(t *testing.T) {
	good := osv("GO-1", `"aliases": ["<b>", "GHSA-1", "CVE-2000-1"], "summary": "Two\nlines",`, tool+" +0 -2.0.0")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(osv("GO-2", "", tool+" +0 -2.0.0"))
	source := AtPath(folder(t, map[string]string{
		"ID/good.JSON": "\ufeff" + good + "\r\n", "ID/again.json": good, "ID/wide.json": wide, "index/db.json": "{}", "README": "Records.",
		"github.json": osv("GHSA-1", "", tool+" +0 -3.0.0"), "npm.json": strings.ReplaceAll(osv("NPM-1", "", tool+" +0"), `"Go"`, `"npm"`),
		"cut.json": good[:40], "huge.json": strings.Repeat(" ", maxRecord) + good, "id.json": osv("[a](b)", "", tool+" +0"), "empty.json": "",
	}))
	e := assess(t, source, component(manifests.Release, tool, "v1.0.0"))
	if got := fmt.Sprintln(model.NamesOf(e.Advisories), e.Advisories[0].Aliases, e.Advisories[0].Summary, len(e.Advisories)); got != "[CVE-2000-1 GO-2] [GHSA-1 CVE-2000-1] Two lines 2\n" {
		t.Error(got)
	}
	if got := fmt.Sprint(lists.Map(source.Warnings(), func(warning string) string { return strings.Fields(warning)[2] })); got != "[cut.json empty.json huge.json id.json]" {
		t.Errorf("%s in %q", got, source.Warnings())
	}
}

func TestSources(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := errors.Join(writer.AddFS(fstest.MapFS{"ID/GO-1.json": {Data: []byte(osv("GO-1", "", tool+" +0 -2.0.0"))}}), writer.Close()); err != nil {
		t.Fatal(err)
	}
	var asked []string
	atURL := func(address, content string) *Source {
		parsed, _ := url.Parse(address)
		return AtURL(parsed, func(_ context.Context, address *url.URL) ([]byte, error) {
			asked = append(asked, address.Path)
			return []byte(content), nil
		})
	}
	dir := folder(t, map[string]string{"all.zip": archive.String(), "empty/README": ""})
	for i, c := range []struct {
		source        *Source
		want, warning string
	}{
		{AtPath(filepath.Join(dir, "all.zip")), "2.0.0", ""},
		{atURL("https://example.com/go", archive.String()), "2.0.0", ""},
		{atURL("https://user:secret@example.com/all.zip?token=secret", "<html>Log in</html>"), "unchecked", "https://example.com/all.zip: zip: not a valid"},
		{AtPath(filepath.Join(dir, "empty")), "unchecked", "no OSV record"},
		{AtPath(filepath.Join(dir, "absent")), "unchecked", "no such folder"},
	} {
		if assess(t, c.source, component(manifests.Image, "example.com/private", "1.0.0")); len(c.source.Warnings()) > 0 {
			t.Errorf("source %d was read for a pin that no record can be about", i)
		}
		assess(t, c.source, component(manifests.Release, tool, "v1.0.1"))
		got, warnings := outcome(assess(t, c.source, component(manifests.Release, tool, "v1.0.0"))), strings.Join(c.source.Warnings(), "\n")
		if got != c.want || !strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
			t.Errorf("source %d: got %s and %q", i, got, warnings)
		}
	}
	if fmt.Sprint(asked) != "[/go/vulndb.zip /all.zip]" {
		t.Errorf("asked for %v", asked)
	}
}
