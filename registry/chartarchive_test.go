package registry_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/bumper/bumper/registry"
)

const packed = "the bytes of a chart"

func indexWith(address, content string) string {
	return fmt.Sprintf("entries:\n  etcd:\n  - version: 1.0.0\n    digest: %s\n    urls: [%q]\n", strings.TrimPrefix(digestOf(content), "sha256:"), address)
}

// site serves texts by host and path.
func site(pages map[string]string) internet {
	return func(w http.ResponseWriter, r *http.Request) {
		if text, ok := pages[r.URL.Host+r.URL.Path]; ok {
			fmt.Fprint(w, text)
		} else {
			http.NotFound(w, r)
		}
	}
}

func wantArchive(t *testing.T, client *registry.Client, chart, version, want string) {
	t.Helper()
	if got, err := client.Charts().Archive(t.Context(), chart, version); err != nil || string(got) != want {
		t.Errorf("got the archive %q, %v", got, err)
	}
}

func TestArchivesAreWhereTheIndexSays(t *testing.T) {
	for _, c := range []struct{ mirror, address, served string }{
		{"", "etcd-1.0.0.tgz", "charts.example/stable/etcd-1.0.0.tgz"},
		{"", "../all/etcd.tgz", "charts.example/all/etcd.tgz"},
		{"", "/etcd.tgz", "charts.example/etcd.tgz"},
		{"", "https://files.example/v1/etcd.tgz", "files.example/v1/etcd.tgz"},
		{"mirror.example", "etcd.tgz", "mirror.example/charts.example/stable/etcd.tgz"},
		{"mirror.example", "https://files.example/etcd.tgz", "mirror.example/files.example/etcd.tgz"},
		{"mirror.example", "https://mirror.example/kept/etcd.tgz", "mirror.example/kept/etcd.tgz"},
	} {
		index := indexWith(c.address, packed)
		opts := registry.Options{Transport: site(map[string]string{
			"charts.example/stable/index.yaml": index, "mirror.example/charts.example/stable/index.yaml": index, c.served: packed,
		})}
		if c.mirror != "" {
			opts.Mirrors = map[string]string{"*": c.mirror}
		}
		wantArchive(t, newClient(t, opts), etcdChart, "1.0.0", packed)
	}
}

func TestArchivesInARegistry(t *testing.T) {
	docs := documents{"index.yaml": indexWith("oci://quay.io/team/app:1.0.0_1", packed)}
	docs["1.0.0_1"] = `{"schemaVersion": 2, "layers": [{` + docs.add("application/vnd.cncf.helm.chart.provenance.v1.prov", "signed") +
		`}, {` + docs.add("application/vnd.cncf.helm.chart.content.v1.tar+gzip", packed) + `}]}`
	docs["2.0.0"] = docs.image("{}")
	wantArchive(t, docs.client(t), app, "1.0.0+1", packed)
	wantArchive(t, docs.client(t), etcdChart, "1.0.0", packed)
	_, err := docs.client(t).Charts().Archive(t.Context(), app, "2.0.0")
	wantError(t, err, registry.ErrNotFound, "not a Helm chart")
	docs[digestOf(packed)] = "other bytes"
	_, err = docs.client(t).Charts().Archive(t.Context(), app, "1.0.0+1")
	wantError(t, err, registry.ErrUnreachable, "other than the content of")
}

func TestArchivesThatAreRefused(t *testing.T) {
	huge := strings.Repeat("x", 8<<20+1)
	for words, c := range map[string]struct{ index, served string }{
		"other than the content of": {indexWith("a.tgz", packed), "other bytes"},
		"limit of 8 MiB":            {indexWith("a.tgz", huge), huge},
		"the web address":           {indexWith("file:///a.tgz", packed), packed},
		"--insecure-registry":       {indexWith("http://charts.example/stable/a.tgz", packed), packed},
		"no address":                {"entries:\n  etcd:\n  - version: 1.0.0\n", packed},
	} {
		client := newClient(t, registry.Options{Transport: site(map[string]string{"charts.example/stable/index.yaml": c.index, "charts.example/stable/a.tgz": c.served})})
		_, err := client.Charts().Archive(t.Context(), etcdChart, "1.0.0")
		wantError(t, err, nil, words)
	}
}

func TestAnIndexLendsItsPasswordToNoOtherHost(t *testing.T) {
	for address, allowed := range map[string]bool{"a.tgz": true, "https://files.example/stable/a.tgz": false} {
		private := requireBasic(http.HandlerFunc(site(map[string]string{
			"charts.example/stable/index.yaml": indexWith(address, packed), "charts.example/stable/a.tgz": packed, "files.example/stable/a.tgz": packed,
		})))
		client := newClient(t, registry.Options{Keychain: loginFor("charts.example", botLogin), Transport: private})
		if _, err := client.Charts().Archive(t.Context(), etcdChart, "1.0.0"); allowed != (err == nil) {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestAnArchiveStaysPackedAndIsCached(t *testing.T) {
	var archive bytes.Buffer
	packer := gzip.NewWriter(&archive)
	fmt.Fprint(packer, packed)
	packer.Close()
	downloads := 0
	opts := registry.Options{CacheDir: t.TempDir()}
	for range 2 {
		wantArchive(t, mirroredBy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "index.yaml") {
				answer(200, indexWith("a.tgz", archive.String()))(w, r)
				return
			}
			downloads++
			answer(200, archive.String(), "Content-Encoding", "gzip")(w, r)
		}), opts), etcdChart, "1.0.0", archive.String())
	}
	if downloads != 1 {
		t.Errorf("got %d downloads", downloads)
	}
}
