package proposal

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/model"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

var update = flag.Bool("update", false, "rewrite the golden files and the generated docs")

func checkFile(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s is out of date; run the test with -update (-want +got):\n%s", path, diff)
	}
}

// files maps a path to its content.
type files map[string]string

func tryWriter(content files) (*Writer, error) {
	repo := fstest.MapFS{}
	for path, text := range content {
		repo[path] = &fstest.MapFile{Data: []byte(text)}
	}
	cfg, err := config.Load(repo)
	if err != nil {
		return nil, err
	}
	return New(cfg, Tree{Files: repo})
}

func newWriter(t testing.TB, content files) *Writer {
	t.Helper()
	w, err := tryWriter(content)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func write(t testing.TB, content files, req Request) Proposal {
	t.Helper()
	p, err := newWriter(t, content).Write(req)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// releases holds made-up notes by repository.
type releases map[string][]notes.Release

func (r releases) Releases(_ context.Context, repository string, _ func([]notes.Release) bool) ([]notes.Release, error) {
	if list, ok := r[repository]; ok {
		return list, nil
	}
	return nil, errors.New("rate limited until 12:34")
}

func upstream() releases {
	return releases{
		"etcd-io/etcd": {
			{Tag: "v3.1.13", Body: "Not crossed."},
			{Tag: "v3.1.12", Body: "## Breaking changes\r\n\r\n- `--max-txn-ops` is now enforced (#9281).\r\n\r\n## Fixes\r\n\r\n" +
				"- Fixes https://github.com/etcd-io/etcd/issues/9297, a lost watch event, by @someone.\r\n- Built with a Go that mends CVE-2018-6574.\r\n\r\n```sh\r\n/usr/local/bin/etcd --version\r\n```"},
			{Tag: "v3.1.11", Body: "No breaking changes. See the [changelog](https://example.com/etcd/3.1)."},
			{Tag: "v3.1.10", Body: "Not crossed."},
		},
		"example/charts":   {{Tag: "podinfo-6.5.0"}, {Tag: "podinfo-7.0.0", Body: "* feat!: drop the `legacy` values"}, {Tag: "v7.0.0", Body: "The application."}},
		"example/operator": {{Tag: "v0.7.0"}, {Tag: "v0.8.0", Body: "Adds a field."}},
	}
}

func researched(t testing.TB, collector *evidence.Collector, req Request) Request {
	t.Helper()
	req.Evidence = collector.Gather(t.Context(), req.Bumps)
	return req
}

func digest(digit string) string {
	return "sha256:" + strings.Repeat(digit, 64)
}

func built(digit string) registry.Image {
	return registry.Image{
		Digest: digest(digit), Platforms: []string{"linux/amd64", "linux/arm64"}, Size: 40e6,
		Created: time.Date(2018, 3, 8, 23, 0, 0, 0, time.UTC),
	}
}

// single is a patch bump with one edit, and one image for each name.
func single(name, from, to string, images ...string) Request {
	bump := model.Bump{Name: name, Kind: manifests.Image, From: from, To: to, Level: version.Patch}
	for _, image := range images {
		bump.Upstreams = append(bump.Upstreams, model.BumpedUpstream{Name: image, NewName: image, From: built("a"), To: built("b")})
	}
	edits := []manifests.Edit{{File: fmt.Sprintf("addons/%s.yaml", name), Line: 12, Reason: "the pin"}}
	return Request{Bumps: []model.Bump{bump}, Changes: []manifests.Change{{Edits: edits}}}
}

func together(group string, requests ...Request) Request {
	all := Request{Group: group}
	for _, req := range requests {
		all.Bumps, all.Changes = append(all.Bumps, req.Bumps...), append(all.Changes, req.Changes...)
	}
	return all
}

func etcdBump() Request {
	req := single("etcd", "3.1.10", "3.1.12", "k8s.gcr.io/etcd")
	bump, change := &req.Bumps[0], &req.Changes[0]
	bump.Rule.ReleaseNotes.Repository = "etcd-io/etcd"
	bump.Cautions = []string{"Take a snapshot before you upgrade."}
	bump.Remarks = []string{"etcd upgrades one minor at a time. This is step 1 of 3: 3.1.10 → 3.1.12 → 3.2.32 → 3.3.17."}
	bump.Upstreams[0].To.User, bump.Upstreams[0].To.Size = "65532", 43.2e6
	bump.PassedOver = []model.PassedOver{
		{Tag: "3.1.13", Reason: "younger than 3d", Until: time.Date(2018, 4, 1, 9, 0, 0, 0, time.UTC)},
		{Tag: "3.3.17", Reason: "etcd upgrades one minor at a time"},
	}
	change.Edits = append(change.Edits,
		manifests.Edit{File: "addons/etcd.yaml", Line: 5, Reason: "its version label"},
		manifests.Edit{File: "hack/lib/etcd.sh", Line: 19, Reason: "the variable ETCD_VERSION"})
	change.Mentions = []manifests.Mention{{File: "docs/upgrade.md", Line: 7, Text: "  Install etcd 3.1.10 first.", Reason: "prose", MayChange: true}, {File: "hack/lib/etcd.sh", Line: 3, Text: "# etcd 3.1.10", Reason: "a comment"}}
	return req
}

func chartBump() Request {
	req := single("podinfo", "6.5.0", "7.0.0", "https://charts.example/podinfo")
	bump := &req.Bumps[0]
	bump.Kind, bump.Level = manifests.Chart, version.Major
	bump.Upstreams[0].To = registry.Image{Labels: map[string]string{"org.opencontainers.image.source": "https://github.com/example/charts.git"}}
	req.Changes[0].Notes = []string{"Run helm dependency update to regenerate Chart.lock."}
	return req
}

func releaseBump() Request {
	req := single("operator", "v0.7.0", "v0.8.0", "github.com/example/operator")
	bump := &req.Bumps[0]
	bump.Kind, bump.Level = manifests.Release, version.Minor
	bump.Upstreams[0].From, bump.Upstreams[0].To = registry.Image{}, registry.Image{Uploaded: time.Date(2024, 5, 1, 0, 0, 0, 0, time.UTC)}
	return req
}

func digestBump() Request {
	req := single("nginx", "1.25", "1.25", "docker.io/library/nginx")
	req.Bumps[0].Level = version.Digest
	req.Bumps[0].Pins = []manifests.Pin{{Upstream: "docker.io/library/nginx", Tag: "1.25", Digest: digest("a")}}
	return req
}

func dnsBump() Request {
	req := single("kube-dns", "1.14.8", "1.14.13", "k8s.gcr.io/k8s-dns-kube-dns", "k8s.gcr.io/k8s-dns-sidecar")
	req.Bumps[0].Rule.ReleaseNotes.Repository = "kubernetes/dns"
	return req
}

func move(name, from, to, oldHome, newHome string) Request {
	req := single(name, from, to, oldHome)
	req.Bumps[0].Relocates, req.Bumps[0].Upstreams[0].NewName = true, newHome
	return req
}
