package evidence

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
)

// images is a registry's content, by tag and by digest. Unlike registrytest's, they have layers.
type images map[string]v1.Descriptor

func (i images) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if object, exists := i[path.Base(r.URL.Path)]; exists {
		w.Header().Set("Content-Type", string(object.MediaType))
		_, _ = w.Write(object.Data)
	} else if r.URL.Path != "/v2/" {
		http.Error(w, `{"errors":[{"code":"MANIFEST_UNKNOWN"}]}`, http.StatusNotFound)
	}
}

// store takes bytes, or a document to encode.
func (i images) store(t *testing.T, mediaType types.MediaType, content any) v1.Descriptor {
	data, raw := content.([]byte)
	if !raw {
		var err error
		data, err = json.Marshal(content)
		check(t, err)
	}
	digest, size, err := v1.SHA256(bytes.NewReader(data))
	check(t, err)
	i[digest.String()] = v1.Descriptor{MediaType: mediaType, Digest: digest, Data: data}
	return v1.Descriptor{MediaType: mediaType, Digest: digest, Size: size}
}

// addAlpine tags an index of one image, which has the packages, each written NAME=VERSION.
func (i images) addAlpine(t *testing.T, tag, release, arch, packages string) {
	t.Helper()
	var installed strings.Builder
	for pkg := range strings.FieldsSeq(packages) {
		pkg, version, _ := strings.Cut(pkg, "=")
		fmt.Fprintf(&installed, "P:%s\nV:%s\no:%[1]s\n\n", pkg, version)
	}
	var layer bytes.Buffer
	files := tar.NewWriter(&layer)
	for name, text := range map[string]string{
		"etc/alpine-release": release + "\n", "etc/os-release": "ID=alpine\nVERSION_ID=" + release + "\n", "lib/apk/db/installed": installed.String(),
	} {
		check(t, files.WriteHeader(&tar.Header{Name: name, Size: int64(len(text)), Mode: 0o644}))
		_, err := io.WriteString(files, text)
		check(t, err)
	}
	check(t, files.Close())
	blob := i.store(t, types.OCIUncompressedLayer, layer.Bytes())
	config := i.store(t, types.OCIConfigJSON, v1.ConfigFile{OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers", DiffIDs: []v1.Hash{blob.Digest}}})
	manifest := i.store(t, types.OCIManifestSchema1, v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Config: config, Layers: []v1.Descriptor{blob}})
	manifest.Platform = &v1.Platform{OS: "linux", Architecture: arch}
	index := i.store(t, types.OCIImageIndex, v1.IndexManifest{SchemaVersion: 2, MediaType: types.OCIImageIndex, Manifests: []v1.Descriptor{manifest}})
	i[tag] = i[index.Digest.String()]
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRealTrivy(t *testing.T) {
	if os.Getenv("BUMPER_TEST_TRIVY") == "" {
		t.Skip("it needs trivy, and bbolt for its database: .ci/run sets BUMPER_TEST_TRIVY")
	}
	cache := t.TempDir()
	if output, err := exec.Command("go", "-C", "testdata/trivydb", "run", ".", cache).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	const old, fixed = "libssl3=3.1.1-r0 libcrypto3=3.1.1-r0 musl=1.2.4-r0", "libssl3=3.1.2-r0 libcrypto3=3.1.2-r0 musl=1.2.4-r0 curl=8.5.0-r0"
	content := images{}
	content.addAlpine(t, "old", "3.19.0", "amd64", old)
	content.addAlpine(t, "new", "3.19.1", "amd64", fixed)
	content.addAlpine(t, "clean", "3.19.1", "amd64", "musl=1.2.5-r0")
	content.addAlpine(t, "old-arm", "3.19.0", "arm64", old)
	content.addAlpine(t, "new-arm", "3.19.1", "arm64", fixed)
	content.addAlpine(t, "unknown", "3.99.0", "amd64", old)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodConnect:
			t.Errorf("trivy asked its proxy for %s", r.Host)
			w.WriteHeader(http.StatusForbidden)
		case strings.HasSuffix(r.URL.Path, "/limited"):
			http.Error(w, `{"errors":[{"code":"TOOMANYREQUESTS","message":"pull limit"}]}`, http.StatusTooManyRequests)
		case strings.HasSuffix(r.URL.Path, "/broken"):
			w.WriteHeader(http.StatusNotImplemented)
		default:
			content.ServeHTTP(w, r)
		}
	}))
	defer server.Close()
	client, err := registry.New(registry.Options{Mirrors: map[string]string{"*": server.URL}})
	check(t, err)
	environ := []string{
		"HOME=" + t.TempDir(), "HTTPS_PROXY=" + server.URL, "TRIVY_CACHE_DIR=" + cache, "TRIVY_OFFLINE_SCAN=true",
		"TRIVY_SKIP_DB_UPDATE=true", "TRIVY_SKIP_JAVA_DB_UPDATE=true", "TRIVY_SKIP_CHECK_UPDATE=true", "TRIVY_SKIP_VEX_REPO_UPDATE=true",
		"TRIVY_SKIP_VERSION_CHECK=true", "TRIVY_DISABLE_TELEMETRY=true",
	}
	const difference = "[{CVE-2099-0001 critical [libcrypto3 libssl3]}] [{CVE-2099-0003 low [curl]}]"
	for title, test := range map[string]struct {
		from, to, arch, variable, want string
		incomplete                     bool
	}{
		"a fix":                {from: "old", to: "new", want: difference},
		"no finding left":      {from: "old", to: "clean", want: "{CVE-2099-0002 medium [musl]}] []"},
		"only arm64":           {from: "old-arm", to: "new-arm", arch: "arm64", want: difference},
		"an unknown release":   {from: "old", to: "unknown", want: "does not know this release"},
		"settings for reports": {from: "old", to: "new", variable: "TRIVY_FORMAT=table TRIVY_OUTPUT=report TRIVY_EXIT_CODE=1 TRIVY_EXIT_ON_EOL=1", want: difference},
		"no such tag":          {from: "absent", to: "new", want: "MANIFEST_UNKNOWN"},
		"a rate limit":         {from: "limited", to: "new", want: "TOOMANYREQUESTS", incomplete: true},
		"a server's error":     {from: "broken", to: "new", want: "501", incomplete: true},
		"no database":          {from: "old", to: "new", variable: "TRIVY_CACHE_DIR=" + t.TempDir(), want: "first run"},
		"no download":          {from: "old", to: "new", variable: "TRIVY_SKIP_DB_UPDATE=false TRIVY_DB_REPOSITORY=127.0.0.1:1/db:2 TRIVY_CACHE_DIR=" + t.TempDir(), want: "refused", incomplete: true},
	} {
		t.Run(title, func(t *testing.T) {
			scanner, err := NewScanner("trivy", append(environ, strings.Fields(test.variable)...), client.Locate)
			check(t, err)
			bump := bumpOf(manifests.Image, "example.com/app", test.from, test.to)
			bump.Upstreams[0].To = registry.Image{Digest: content[test.to].Digest.String(), Platforms: []string{"linux/" + cmp.Or(test.arch, "amd64")}}
			e := (&Collector{Scanner: scanner}).Collect(t.Context(), bump)
			if got := fmt.Sprint(e.Scan, e.Causes); !strings.Contains(got, test.want) || e.Incomplete != test.incomplete {
				t.Errorf("got %s, incomplete %t; want %q", got, e.Incomplete, test.want)
			}
		})
	}
}
