package tracker

import (
	"maps"
	"strings"
	"testing"
)

var (
	digestA = "sha256:" + strings.Repeat("a", 64)
	digestB = "sha256:" + strings.Repeat("b", 64)
)

func TestSetOffline(t *testing.T) {
	tree := files{
		"etcd.yaml":       pod("k8s.gcr.io/etcd:3.2.16", "gcr.io/google_containers/etcd-amd64:3.2.16", "k8s.gcr.io/etcd-empty-dir-cleanup:3.2.16"),
		"dns.yaml":        pod("k8s.gcr.io/k8s-dns-dnsmasq-nanny-amd64:1.14.8", "k8s.gcr.io/k8s-dns-sidecar-amd64:1.14.8"),
		"lines.yaml":      pod("kope/resizer:1.7", "kope/resizer:1.8", "kope/resizer:2.1"),
		"digest.yaml":     pod("a.io/x/app:1.0@" + digestA),
		"caches.yaml":     pod("a.io/one/cache:1.0", "a.io/two/cache:2.0", "busybox"),
		"testdata/a.yaml": pod("k8s.gcr.io/etcd:3.2.16", "a.io/fixture:1.0"),
	}
	dns := files{"dns.yaml": strings.ReplaceAll(tree["dns.yaml"], "1.14.8", "1.14.9")}
	for _, test := range []struct {
		name, to, from string
		changed        files
		says           string
	}{
		{name: "dnsmasq", to: "1.14.9", changed: dns},
		{name: "kube-dns", to: "1.14.9", changed: dns},
		{name: "gcr.io/google-containers/k8s-dns-sidecar-amd64", to: "1.14.9", from: "v1.14.8", changed: dns},
		{name: "dnsmasq", to: "1.14.8"},
		{name: "dnsmasq", to: "1.14.8", from: "1.14.7"},
		{name: "dnsmasq", to: "1.14.9", from: "1.14.7", says: "not pinned at 1.14.7"},
		{name: "etcd", to: "3.1.11", says: "from 3.2 to 3.1 is unsafe", changed: files{"etcd.yaml": strings.Replace(tree["etcd.yaml"], "3.2.16", "3.1.11", 2)}},
		{name: "kope/resizer", to: "1.9", changed: files{"lines.yaml": pod("kope/resizer:1.9", "kope/resizer:1.9", "kope/resizer:2.1")}},
		{name: "resizer", to: "v3-stable", from: "1.8", changed: files{"lines.yaml": pod("kope/resizer:1.7", "kope/resizer:v3-stable", "kope/resizer:2.1")}},
		{name: "resizer-1.7", to: "1.9", changed: files{"lines.yaml": pod("kope/resizer:1.9", "kope/resizer:1.8", "kope/resizer:2.1")}},
		{name: "resizer", to: "3.0", says: "with --from"},
		{name: "app", to: "1.1", says: "give 1.1@sha256:"},
		{name: "app", to: "1.1@" + digestB, changed: files{"digest.yaml": pod("a.io/x/app:1.1@" + digestB)}},
		{name: "app", to: "1.0"},
		{name: "app", to: "1.1\nkind: Secret", says: "is not a tag"},
		{name: "fixture", to: "1.1", changed: files{"testdata/a.yaml": pod("k8s.gcr.io/etcd:3.2.16", "a.io/fixture:1.1")}},
		{name: "cache", to: "1.1", says: "can mean one-cache"},
		{name: "busybox", to: "1.36", says: "caches.yaml:7: docker.io/library/busybox has no tag"},
		{name: "ectd", to: "1", says: `the nearest is "etcd"`},
	} {
		t.Run(test.name+" "+test.to, func(t *testing.T) {
			plan := mustScan(t, tree, Options{})
			bumps, err := plan.Set(t.Context(), test.name, test.to, test.from, nil)
			if err != nil && test.says == "" {
				t.Fatal(err)
			}
			want, said := maps.Clone(tree), []any{err}
			maps.Copy(want, test.changed)
			for _, bump := range bumps {
				said = append(said, bump.Cautions)
			}
			expectText(t, said, test.says)
			expect(t, applied(t, tree, plan, bumps), want)
			expect(t, len(bumps) > 0, test.changed != nil)
		})
	}
}

func TestSetOnline(t *testing.T) {
	const app = "a.io/x/mail"
	options, served := catalog{app: "1.0 1.1!amd64"}.serve(t)
	tree := files{"a.yaml": pod(app + ":1.0@" + served.Digest(app, "1.0"))}
	plan := mustScan(t, tree, options)

	bumps, err := plan.Set(t.Context(), "mail", "1.1", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, applied(t, tree, plan, bumps), files{"a.yaml": pod(app + ":1.1@" + served.Digest(app, "1.1"))})
	expectText(t, bumps[0].Cautions, "drops the platform linux/arm64")

	_, err = plan.Set(t.Context(), "mail", "1.2", "", nil)
	expectText(t, err, "a.io/x/mail has no tag 1.2")
}
