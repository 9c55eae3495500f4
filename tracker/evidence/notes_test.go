package evidence

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// lister has the same tags in every repository.
type lister struct {
	tags  string
	err   error
	asked []string
}

func (l *lister) Releases(_ context.Context, repository string, _ func([]notes.Release) bool) ([]notes.Release, error) {
	l.asked = append(l.asked, repository)
	var all []notes.Release
	for tag := range strings.FieldsSeq(l.tags) {
		all = append(all, notes.Release{Tag: tag, Body: "- Breaking change: the same in each, cve-2020-1234"})
	}
	return all, l.err
}

func bumpOf(kind manifests.Kind, name, from, to string) model.Bump {
	return model.Bump{Kind: kind, From: from, To: to, Upstreams: []model.BumpedUpstream{{Name: name}}}
}

func TestVersionsCrossed(t *testing.T) {
	const monorepo = "cluster-autoscaler-1.26.1 cluster-autoscaler-1.26.8 cluster-autoscaler-1.26.2 cluster-autoscaler-chart-1.26.5 addon-resizer-1.26.3 v1.26.4"
	for name, test := range map[string]struct {
		kind                    manifests.Kind
		image, prefix, from, to string
		tags, crossed, compare  string
		missing                 string
	}{
		"a v, by number":    {from: "1.2.8", to: "1.2.10", tags: "v1.2.10 v1.2.8 v1.2.11 v1.2.9", crossed: "v1.2.10 v1.2.9", compare: "v1.2.8...v1.2.10"},
		"no v":              {from: "v1.0", to: "v1.1", tags: "1.0.0 1.1.0", crossed: "1.1.0", compare: "1.0.0...1.1.0"},
		"rebuild counter":   {from: "3.4.9", to: "3.5.0-0", tags: "v3.4.9 v3.5.0-rc.0 v3.5.0", crossed: "v3.5.0", compare: "v3.4.9...v3.5.0"},
		"flavour":           {from: "1.1.0-debian-12-r3", to: "1.2.0-debian-12-r0", tags: "v1.1.0 v1.2.0", crossed: "v1.2.0", compare: "v1.1.0...v1.2.0"},
		"only a rebuild":    {from: "3.5.9-0", to: "3.5.9-1", tags: "v3.5.9", missing: "another build"},
		"counter upstream":  {from: "v1.28.1-k3s1", to: "v1.28.1-k3s2", tags: "v1.28.1+k3s1 v1.28.1-rc1+k3s2 v1.28.1+k3s2", crossed: "v1.28.1+k3s2", compare: "v1.28.1+k3s1...v1.28.1+k3s2"},
		"to the final":      {from: "2.0.0-rc.1", to: "2.0.0", tags: "v2.0.0-rc.1 v2.0.0-rc.2 v2.0.0", crossed: "v2.0.0", compare: "v2.0.0-rc.1...v2.0.0"},
		"between rcs":       {from: "2.0.0-rc.1-alpine", to: "2.0.0-rc.10-alpine", tags: "v2.0.0-rc.1 v2.0.0-rc.9 v2.0.0-rc.10 v2.0.0", crossed: "v2.0.0-rc.10 v2.0.0-rc.9", compare: "v2.0.0-rc.1...v2.0.0-rc.10"},
		"timestamps":        {from: "RELEASE.2023-12-01T10-00-00Z", to: "RELEASE.2024-02-01T09-00-00Z", tags: "RELEASE.2024-01-05T22-17-24Z RELEASE.2024-02-01T09-00-00Z RELEASE.2024-03-01T09-00-00Z", crossed: "RELEASE.2024-02-01T09-00-00Z RELEASE.2024-01-05T22-17-24Z", compare: "RELEASE.2023-12-01T10-00-00Z...RELEASE.2024-02-01T09-00-00Z"},
		"prefix configured": {prefix: "cluster-autoscaler-", from: "v1.26.1", to: "v1.26.8", tags: monorepo, crossed: "cluster-autoscaler-1.26.8 cluster-autoscaler-1.26.2", compare: "cluster-autoscaler-1.26.1...cluster-autoscaler-1.26.8"},
		"prefix from name":  {image: "cluster-autoscaler", from: "v1.26.2", to: "v1.26.8", tags: monorepo, crossed: "cluster-autoscaler-1.26.8", compare: "cluster-autoscaler-1.26.2...cluster-autoscaler-1.26.8"},
		"prefix with its v": {prefix: "k8s-controller-v", from: "1.0.0", to: "1.0.1", tags: "k8s-controller-v1.0.1", crossed: "k8s-controller-v1.0.1", compare: "k8s-controller-v1.0.0...k8s-controller-v1.0.1"},
		"release's prefix":  {kind: manifests.Release, from: "kustomize/v5.0.0", to: "kustomize/v5.1.0", tags: "api/v5.0.5 kustomize/v5.1.0", crossed: "kustomize/v5.1.0", compare: "kustomize/v5.0.0...kustomize/v5.1.0"},
		"chart's prefix":    {kind: manifests.Chart, from: "4.0.0", to: "4.1.0", tags: "helm-chart-4.1.0 v4.1.0 v4.0.0", crossed: "helm-chart-4.1.0", compare: "helm-chart-4.0.0...helm-chart-4.1.0"},
		"not the chart's":   {kind: manifests.Chart, from: "1.0.0", to: "1.2.0", tags: "v1.1.0 v1.2.0", missing: "no release for 1.2.0"},
		"unrelated numbers": {from: "1.0.0", to: "3.0.0", tags: "v2.0.0", missing: "no release for 3.0.0"},
		"newest is missing": {from: "1.0.0", to: "1.0.2", tags: "v1.0.0 v1.0.1", crossed: "v1.0.1", missing: "no release for 1.0.2"},
		"no version":        {from: "stable", to: "edge", tags: "v1", missing: "no release for edge"},
	} {
		bump := bumpOf(test.kind, "example.com/"+test.image, test.from, test.to)
		bump.Rule.ReleaseNotes.Repository, bump.Rule.ReleaseNotes.TagPrefix = "o/r", test.prefix
		e := (&Collector{Releases: &lister{tags: test.tags}}).Collect(t.Context(), bump)
		var tags []string
		for _, release := range e.Notes.Releases {
			tags = append(tags, release.Tag)
		}
		compare, missing := strings.TrimPrefix(e.Notes.CompareURL, "https://github.com/o/r/compare/"), strings.Join(e.Missing, "")
		if strings.Join(tags, " ") != test.crossed || compare != test.compare || !strings.Contains(missing, test.missing) || (missing == "") != (test.missing == "") {
			t.Errorf("%s: crossed %q, compare %q, missing %q", name, tags, compare, missing)
		}
		if len(tags) > 0 && (len(e.Notes.Alerts) != 1 || !slices.Equal(e.Notes.CVEs, []string{"CVE-2020-1234"}) || !e.Security()) {
			t.Errorf("%s: alerts %v, CVEs %v", name, e.Notes.Alerts, e.Notes.CVEs)
		}
	}
}

func TestNotesThatFail(t *testing.T) {
	const some, none = "[Release notes: there may be more, which could not be fetched from o/r.]", "[Release notes: could not be fetched from o/r.]"
	for _, test := range []struct {
		err           error
		tags, missing string
		quoted        int
		incomplete    bool
	}{
		{registry.ErrRateLimited, "v1.3 v1.2", some, 1, true},
		{registry.ErrUnreachable, "v1.3", none, 0, true},
		{context.Canceled, "", none, 0, true},
		{registry.ErrNotFound, "", none, 0, false},
		{registry.ErrDenied, "v1.2", some, 1, false},
		{nil, "", "[Release notes: o/r has no release for 1.2.]", 0, false},
	} {
		bump, releases := bumpOf(manifests.Image, "ghcr.io/o/r", "1.0", "1.2"), &lister{tags: test.tags, err: test.err}
		collector := Collector{Releases: releases}
		e := collector.Collect(t.Context(), bump)
		if fmt.Sprint(e.Missing) != test.missing || len(e.Notes.Releases) != test.quoted || e.Incomplete != test.incomplete {
			t.Errorf("%v: %+v", test.err, e)
		}
		releases.tags, releases.err = "v1.2 v1.1 v1.0", nil
		e = collector.Collect(t.Context(), bump)
		if len(e.Notes.Releases) != 2 || e.Missing != nil || e.Incomplete {
			t.Errorf("after %v: %+v", test.err, e)
		}
	}
}

func TestTheSourceIsFound(t *testing.T) {
	const source = "org.opencontainers.image.source"
	for _, test := range []struct{ image, label, value, want string }{
		{"a/b", source, "https://github.com/o/r.js.git#main:dir", "https://github.com/o/r.js"},
		{"a/b", source, "https://github.com/o/r/tree/main/app", "https://github.com/o/r"},
		{"a/b", "org.label-schema.vcs-url", "git@github.com:o/r.git", "https://github.com/o/r"},
		{"ghcr.io/o/r/controller", "", "", "https://github.com/o/r"},
		{"ghcr.io/o/r", source, "https://gitlab.example/o/r", "https://gitlab.example/o/r"},
		{"a/b", source, "https://github.com.example/o/r", "https://github.com.example/o/r"},
		{"a/b", source, "github.com/o/../../user", ""},
	} {
		bump := bumpOf(manifests.Image, test.image, "1", "2")
		bump.Upstreams[0].To.Labels = map[string]string{test.label: test.value}
		releases := &lister{}
		collector := Collector{Releases: releases}
		got := collector.Collect(t.Context(), bump).Notes.SourceURL
		var once []string
		if repository, ok := strings.CutPrefix(test.want, "https://github.com/"); ok {
			once = []string{repository}
		}
		if got != test.want || !slices.Equal(releases.asked, once) {
			t.Errorf("%v: source %q, asked for %q", test, got, releases.asked)
		}
	}
}

func TestAlerts(t *testing.T) {
	for notes, want := range map[string]string{
		"## ⚠ BREAKING CHANGES\n* a\n  goes on\n### API\n* b\n## Fixes\n* c":                         "a goes on|b",
		"## Urgent Upgrade Notes\r\n### (No, really)\r\n- a\r\n## Other\r\n- b":                      "a",
		"Breaking changes\n---\n\na\n\nFixes\n---\n\nb":                                              "a",
		"**Breaking changes:**\n- a\n\n**Fixes**\n- b":                                               "a",
		"- [CHANGE] x\n- ACTION REQUIRED: a\n- feat(api)!: b\n- [breaking] c\n- BREAKING d":          "ACTION REQUIRED: a|feat(api)!: b|[breaking] c|BREAKING d",
		"> [!WARNING]\n> This is a backwards-incompatible release.":                                  "[!WARNING] This is a backwards-incompatible release.",
		"## Breaking changes\nNone.\n## Non-breaking changes\n- a\n- Breaking changes: none":         "",
		"No breaking changes, and no action required.\n\n- Stop circuit breaking from flapping":      "",
		"<!-- List breaking changes here -->\n```\n# breaking change\n```\ntext":                     "",
		"## Breaking changes\n- The default of `tls` is now: none\n- The flag is no action any more": "The default of `tls` is now: none|The flag is no action any more",
	} {
		if got := strings.Join(findAlerts(notes), "|"); got != want {
			t.Errorf("%q gives %q, want %q", notes, got, want)
		}
	}
}

func TestChangesInTheImage(t *testing.T) {
	const base = "org.opencontainers.image.base.name"
	old := registry.Image{Size: 10e6, Ports: []string{"80/tcp"}, Entrypoint: []string{"sh", "-c", "a b"}, Labels: map[string]string{base: "alpine:3.18"}}
	changed := registry.Image{Size: 12e6, User: "101", Ports: []string{"8080/tcp"}, Labels: map[string]string{base: "alpine:3.19"}}
	want := []Difference{
		{"User", "root", "101"}, {"Entrypoint", `sh -c "a b"`, "none"}, {"Ports", "80/tcp", "8080/tcp"},
		{"Base image", "alpine:3.18", "alpine:3.19"}, {"Size", "10.0 MB", "12.0 MB"},
	}
	if got := Differences(old, changed); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := Hazards(old, changed); len(got) != 3 || !strings.Contains(got[0], "user 101, not root") {
		t.Errorf("got %q", got)
	}
	if got := Hazards(changed, old); !strings.Contains(got[0], "runAsNonRoot") {
		t.Errorf("got %q", got)
	}
	same := old
	same.User, same.Size = "0", old.Size+1
	for _, other := range []registry.Image{same, {Digest: "sha256:unread"}} {
		if len(Differences(old, other))+len(Hazards(old, other)) > 0 {
			t.Errorf("%+v is said to differ", other)
		}
	}
}

func FuzzNotes(f *testing.F) {
	f.Add("1.2.3-rc.1-alpine", "v1.3", "app-v1.3.0", "## Breaking\n- a")
	f.Fuzz(func(t *testing.T, from, to, tag, body string) {
		var n Notes
		bump := bumpOf(manifests.Image, "app", from, to)
		n.fill(bump, bump.Rule.ReleaseNotes, []notes.Release{{Tag: tag, Body: body}, {Tag: from}})
		if slices.ContainsFunc(n.Releases, func(r Release) bool { return r.Tag == from }) && from != tag {
			t.Errorf("the bump from %q to %q crosses its own start", from, to)
		}
	})
}

func TestAnApplicationsNotesAreNotItsCharts(t *testing.T) {
	for _, test := range []struct{ source, appVersion, tags, want string }{
		{"o/app", "3.0.0", "v1.0.0 v1.1.0 v3.0.0", ""},
		{"o/app", "v1.1.0", "v1.0.0 v1.1.0", "v1.1.0"},
		{"o/app", "3.0.0", "v1.0.0 v1.1.0 helm-chart-1.1.0", "helm-chart-1.1.0"},
		{"o/app-helm", "3.0.0", "v1.0.0 v1.1.0", "v1.1.0"},
	} {
		bump := bumpOf(manifests.Chart, "https://charts.example/app", "1.0.0", "1.1.0")
		bump.Upstreams[0].To.Labels = map[string]string{"org.opencontainers.image.source": gitHub + test.source}
		bump.Upstreams[0].To.Chart.AppVersion = test.appVersion
		var got string
		for _, release := range (&Collector{Releases: &lister{tags: test.tags}}).Collect(t.Context(), bump).Notes.Releases {
			got += release.Tag
		}
		if got != test.want {
			t.Errorf("%+v: got the notes of %q", test, got)
		}
	}
}

func TestEnoughNotes(t *testing.T) {
	for _, test := range []struct {
		from, to, newest string
		want             bool
	}{
		{"1.2.3", "1.2.5", "v1.2.5 v1.2.4 v1.2.3", true},
		{"1.2.3", "1.2.5", "v1.2.5 v1.2.4", false},
		{"1.2.3", "1.2.5", "v1.2.4 v1.2.3", false},
		{"1.2.3", "1.3.1", "v1.3.1 v1.2.3", false}, // 1.3.0 came before 1.2.3
		{"1.2.3", "1.3.1", "v1.3.1 v1.2.3 v1.3.0 v1.2.0", true},
		{"1.2.3", "2.1.0", "v2.1.0 v1.2.3 v1.2.0", false},
		{"1.2.3", "2.1.0", "v2.1.0 v1.2.3 v2.0.0 v1.0.0", true},
	} {
		newest, _ := (&lister{tags: test.newest}).Releases(t.Context(), "o/r", nil)
		if got := covers(newest, bumpOf(manifests.Image, "ghcr.io/o/r", test.from, test.to), config.ReleaseNotes{Repository: "o/r"}); got != test.want {
			t.Errorf("%v: got %v", test, got)
		}
	}
}
