package registry_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
)

var (
	march = time.Date(2025, time.March, 1, 0, 0, 0, 0, time.UTC)
	april = march.AddDate(0, 1, 0)
)

func inspect(t *testing.T, client *registry.Client, name, reference string) registry.Image {
	t.Helper()
	image, err := client.Inspect(t.Context(), name, reference)
	if err != nil {
		t.Errorf("inspect %s %s: %v", name, reference, err)
	}
	return image
}

func wantImage(t *testing.T, got, want registry.Image) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("image (-want +got):\n%s", diff)
	}
}

func TestInspect(t *testing.T) {
	server := registrytest.New(registrytest.Catalog{app: {{
		Name: "1.0", Created: march, Uploaded: april, Size: 4096,
		Platforms: []string{"linux/arm64/v8", "unknown/unknown", "windows/amd64", "windows/amd64", "linux/arm", "linux/amd64"},
		Labels:    map[string]string{"a": "b"}, User: "65532",
		Entrypoint: []string{"/app"}, Cmd: []string{"serve"}, Ports: []string{"80/tcp", "443/tcp"},
	}, {Name: "1.1", Missing: true}}})
	want := registry.Image{
		Digest: server.Digest(app, "1.0"), Created: march, Uploaded: april, Size: 4096,
		Platforms: []string{"linux/amd64", "linux/arm/v7", "linux/arm64", "windows/amd64"},
		Labels:    map[string]string{"a": "b"}, User: "65532",
		Entrypoint: []string{"/app"}, Cmd: []string{"serve"}, Ports: []string{"443/tcp", "80/tcp"},
	}
	client := mirroredBy(t, server, registry.Options{})
	wantTags(t, client, app, "1.0", "1.1")
	wantImage(t, inspect(t, client, app, "1.0"), want)
	wantImage(t, inspect(t, client, app, want.Digest), want)
	_, err := client.Inspect(t.Context(), app, "1.1")
	wantError(t, err, registry.ErrNotFound, "MANIFEST_UNKNOWN")
	_, err = client.Digest(t.Context(), app, "1.1")
	wantError(t, err, registry.ErrNotFound, "404")
}

// documents serves texts by tag or digest, with no headers.
type documents map[string]string

func digestOf(text string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text))) }

// add stores a text and returns the fields of its descriptor.
func (d documents) add(mediaType, text string) string {
	d[digestOf(text)] = text
	return fmt.Sprintf(`"mediaType": %q, "digest": %q`, mediaType, digestOf(text))
}

// image stores a configuration and returns a manifest for it.
func (d documents) image(config string) string {
	return `{"schemaVersion": 2, "config": {` + d.add("application/vnd.docker.container.image.v1+json", config) + `}}`
}

func (d documents) client(t *testing.T) *registry.Client {
	return newClient(t, registry.Options{Transport: internet(func(w http.ResponseWriter, r *http.Request) {
		if text, ok := d[path.Base(r.URL.Path)]; ok {
			_, _ = fmt.Fprint(w, text)
		} else {
			http.NotFound(w, r)
		}
	})})
}

func TestInspectReadsEachKindOfManifest(t *testing.T) {
	const config = `{"os": "linux", "architecture": "s390x", "created": "2025-03-01T01:00:00+01:00", "history": [{"created": ""}]}`
	const created = "org.opencontainers.image.created"
	stamp := map[string]string{created: "2025-04-01T00:00:00Z"}
	annotations := fmt.Sprintf(`"annotations": {%q: %q}`, created, stamp[created])
	s390x := []string{"linux/s390x"}
	docs := documents{}
	index := func(entries ...string) string {
		return `{"schemaVersion": 2, "manifests": [{` + strings.Join(entries, "}, {") + `}]}`
	}
	for name, test := range map[string]struct {
		manifest string
		want     registry.Image
	}{
		"single":   {docs.image(config), registry.Image{Platforms: s390x, Created: march}},
		"schema 1": {fmt.Sprintf(`{"schemaVersion": 1, "history": [{"v1Compatibility": %q}]}`, config), registry.Image{Platforms: s390x, Created: march}},
		"nested": {index(docs.add("", index(docs.add("", docs.image(config))))),
			registry.Image{Platforms: s390x, Created: march}},
		"attested": {index(
			docs.add("", "{}")+`, "annotations": {"vnd.docker.reference.type": "attestation-manifest"}`,
			docs.add("", docs.image(config))+`, "platform": {"os": "linux", "architecture": "s390x"}`,
		), registry.Image{Platforms: s390x, Created: march}},
		"amd64 is read": {index(
			docs.add("", docs.image(config))+`, "platform": {"os": "linux", "architecture": "s390x"}`,
			docs.add("", docs.image(`{"config": {"User": "app"}}`))+`, "platform": {"os": "linux", "architecture": "amd64"}`,
		), registry.Image{Platforms: []string{"linux/amd64", "linux/s390x"}, User: "app"}},
		"epoch":      {docs.image(`{"created": "1970-01-01T00:00:00Z"}`), registry.Image{}},
		"buildpacks": {docs.image(`{"created": "1980-01-01T00:00:01Z"}`), registry.Image{}},
		"inherited date": {docs.image(fmt.Sprintf(`{"config": {"Labels": {%q: %q}}}`, created, stamp[created])),
			registry.Image{Labels: stamp}},
		"chart": {`{"schemaVersion": 2, "config": {"mediaType": "application/vnd.cncf.helm.config.v1+json"}, ` + annotations + `}`,
			registry.Image{Created: april, Labels: stamp}},
	} {
		t.Run(name, func(t *testing.T) {
			docs["1.0"], test.want.Digest = test.manifest, digestOf(test.manifest)
			wantImage(t, inspect(t, docs.client(t), app, "1.0"), test.want)
		})
	}
}

func TestInspectRefusesWrongDocuments(t *testing.T) {
	docs := documents{"html": "<html>", "empty": `{"schemaVersion": 2, "manifests": []}`}
	docs["altered"] = docs.image(`{"os": "linux"}`)
	docs[digestOf(`{"os": "linux"}`)] = `{"os": "plan9"}`
	docs[digestOf("other")] = docs["altered"]
	for reference, words := range map[string]string{
		"html": "other than a manifest", "altered": "other than the content of", digestOf("other"): "other than the content of",
	} {
		_, err := docs.client(t).Inspect(t.Context(), app, reference)
		wantError(t, err, registry.ErrUnreachable, words)
	}
	_, err := docs.client(t).Inspect(t.Context(), app, "empty")
	wantError(t, err, registry.ErrNotFound, "leads to no image")
}

func TestDigestDownloadsOnlyWhenHeadDoesNotTell(t *testing.T) {
	for name, head := range map[string]http.HandlerFunc{"served": nil, "no header": answer(200, ""), "refused": answer(405, "")} {
		server := appRegistry("1.0")
		client := mirroredBy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodHead && head != nil {
				head(w, r)
			} else {
				server.ServeHTTP(w, r)
			}
		}), registry.Options{})
		digest, err := client.Digest(t.Context(), app, "1.0")
		requests := server.Requests()
		if err != nil || digest != server.Digest(app, "1.0") || len(requests) != 1 || (count(requests, "HEAD") == 1) != (head == nil) {
			t.Errorf("%s: got %q, %v after %q", name, digest, err, requests)
		}
	}
}

func TestUploadTimesFromDockerHub(t *testing.T) {
	server := registrytest.New(registrytest.Catalog{"library/nginx": registrytest.Tags("1.27")})
	pushed := func(digest string) http.HandlerFunc {
		return answer(200, `{"tag_last_pushed": "2025-04-01T00:00:00.000000Z", "digest": `+digest+`}`)
	}
	for name, test := range map[string]struct {
		hub     http.HandlerFunc
		mirrors map[string]string
		want    time.Time
	}{
		"same image":  {pushed(`"` + server.Digest("library/nginx", "1.27") + `"`), nil, april},
		"no digest":   {pushed("null"), nil, april},
		"other image": {pushed(`"sha256:0"`), nil, time.Time{}},
		"failing":     {answer(500, ""), nil, time.Time{}},
		"mirrored":    {pushed("null"), map[string]string{"docker.io": "mirror.example"}, time.Time{}},
	} {
		client := newClient(t, registry.Options{Mirrors: test.mirrors, Transport: internet(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.String() == "https://hub.docker.com/v2/repositories/library/nginx/tags/1.27" {
				test.hub(w, r)
			} else {
				server.ServeHTTP(w, r)
			}
		})})
		if got := inspect(t, client, "nginx", "1.27").Uploaded; !got.Equal(test.want) {
			t.Errorf("%s: uploaded at %v, want %v", name, got, test.want)
		}
	}
}

func TestTheDigestOfATagIsTheOneThatTheRegistryStates(t *testing.T) {
	stated := digestOf("another document")
	serving := func(manifest string) *registry.Client {
		return newClient(t, registry.Options{Transport: internet(answer(200, manifest, "Content-Type", "application/json", "Docker-Content-Digest", stated))})
	}
	t.Run("a signed schema 1 manifest does not hash to it", func(t *testing.T) {
		if got := inspect(t, serving(`{"schemaVersion": 1, "signatures": []}`), app, "1.0").Digest; got != stated {
			t.Errorf("got %s, want %s", got, stated)
		}
	})
	t.Run("any other manifest must", func(t *testing.T) {
		_, err := serving(`{"schemaVersion": 2}`).Inspect(t.Context(), app, "1.0")
		wantError(t, err, registry.ErrUnreachable, "other than the content of")
	})
	t.Run("a HEAD with no length is enough", func(t *testing.T) {
		if got, err := serving("").Digest(t.Context(), app, "1.0"); got != stated || err != nil {
			t.Errorf("got %s, %v, want %s", got, err, stated)
		}
	})
}
