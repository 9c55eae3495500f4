package registry_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	inmemory "github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
)

// The library that cosign is built on pushes the signatures, and keeps the referrers' tag where there is no API.
func TestSignedFindsEachKindOfSignature(t *testing.T) {
	for _, hasAPI := range []bool{true, false} {
		repository := serve(t, inmemory.New(inmemory.WithReferrersSupport(hasAPI), inmemory.Logger(log.New(io.Discard, "", 0)))) + "/app"
		push := func(reference string, image v1.Image) {
			if err := remote.Write(must(name.ParseReference(repository+reference)), image); err != nil {
				t.Fatal(err)
			}
		}
		want := map[string]bool{}
		for kind, isSignature := range map[string]bool{
			"none": false, "tag": true, "application/spdx+json": false,
			"application/vnd.dev.sigstore.bundle.v0.3+json": true, "application/vnd.cncf.notary.signature": true,
		} {
			image := builtFor(kind)
			digest := must(image.Digest()).String()
			want[digest] = isSignature
			push(fmt.Sprint(":", len(want)), image)
			if kind == "tag" {
				push(":"+strings.Replace(digest, ":", "-", 1)+".sig", empty.Image)
			} else if kind != "none" {
				artifact := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.MediaType(kind))
				artifact = mutate.Subject(artifact, *must(partial.Descriptor(image))).(v1.Image)
				push("@"+must(artifact.Digest()).String(), artifact)
			}
		}
		listed, unlisted := newClient(t, registry.Options{}), newClient(t, registry.Options{})
		must(listed.Tags(t.Context(), repository))
		for _, client := range []*registry.Client{listed, unlisted} {
			for digest, isSigned := range want {
				if got, err := client.Signed(t.Context(), repository, digest); got != isSigned || err != nil {
					t.Errorf("referrers API %v, listed %v, %s: got %v, %v", hasAPI, client == listed, digest, got, err)
				}
			}
		}
	}
}

func TestSignedAsksARegistryWithoutReferrersOnce(t *testing.T) {
	for status, isAnswer := range map[int]bool{http.StatusNotFound: true, http.StatusBadRequest: true, http.StatusForbidden: true, http.StatusBadGateway: false} {
		images, asked := appRegistry("1", "2", "3", "4"), map[string]bool{}
		images.Push(app, registrytest.Tag{Name: "signed", Signed: true})
		var mu sync.Mutex
		client := mirroredBy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.URL.Path, "/referrers/") {
				images.ServeHTTP(w, r)
				return
			}
			mu.Lock()
			defer mu.Unlock()
			asked[r.URL.Path] = true
			w.WriteHeader(status)
		}), registry.Options{})
		must(client.Tags(t.Context(), app))
		images.Requests()
		if !must(client.Signed(t.Context(), app, images.Digest(app, "signed"))) || len(images.Requests())+len(asked) > 0 {
			t.Error("a signature in the list of tags must be seen without a request")
		}
		var all sync.WaitGroup
		for _, tag := range []string{"1", "2", "3", "4"} {
			all.Go(func() {
				if isSigned, err := client.Signed(t.Context(), app, images.Digest(app, tag)); isSigned || (err == nil) != isAnswer {
					t.Errorf("status %d: got %v, %v", status, isSigned, err)
				}
			})
		}
		if all.Wait(); len(asked) != 1 {
			t.Errorf("status %d: asked for %v", status, asked)
		}
	}
}

func TestSignedReadsTheTypeOfAReferrerThatIsListedWithout(t *testing.T) {
	const bundle = `{"schemaVersion": 2, "artifactType": "application/vnd.dev.sigstore.bundle.v0.3+json"}`
	digest, _, _ := v1.SHA256(strings.NewReader(bundle))
	client := mirroredBy(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.Contains(r.URL.Path, "/referrers/"):
			fmt.Fprintf(w, `{"schemaVersion": 2, "manifests": [{"digest": %q, "artifactType": "application/vnd.oci.empty.v1+json"}]}`, digest)
		case strings.HasSuffix(r.URL.Path, digest.String()):
			fmt.Fprint(w, bundle)
		default:
			http.NotFound(w, r)
		}
	}), registry.Options{})
	if !must(client.Signed(t.Context(), app, "sha256:"+strings.Repeat("0", 64))) {
		t.Error("the signature is not seen")
	}
}
