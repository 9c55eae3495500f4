package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/advisory"
)

// hostRecorder stands in for the network, and answers 404 without a socket.
type hostRecorder struct {
	sync.Mutex
	asked []string
}

func (h *hostRecorder) RoundTrip(req *http.Request) (*http.Response, error) {
	h.Lock()
	defer h.Unlock()
	if !strings.HasPrefix(req.URL.Path, "/v2/") {
		h.asked = append(h.asked, req.URL.String())
	}
	return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody, Request: req}, nil
}

func TestWhereAdvisoriesAreAskedFor(t *testing.T) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	const tied, private = "registry.k8s.io/etcd:3.5.1-0", "registry.corp.net/secret:1.0.0"
	for _, c := range []struct{ image, flags, want string }{
		{tied, "", advisory.DefaultURL},
		{private, "", ""},
		{tied, "--advisories off", ""},
		{tied, "--mirror *=mirror.corp.net", "https://mirror.corp.net/vuln.go.dev/vulndb.zip"},
		{tied, "--mirror registry.k8s.io=mirror.corp.net", ""},
		{tied, "--mirror registry.k8s.io=mirror.corp.net --advisories https://vuln.go.dev", advisory.DefaultURL},
	} {
		dir, network := t.TempDir(), &hostRecorder{}
		if err := os.WriteFile(filepath.Join(dir, "pod.yaml"), []byte("kind: Pod\nspec:\n  containers:\n    - image: "+c.image+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		a := &app{stdout: io.Discard, stderr: io.Discard, getenv: func(string) string { return "" }, now: time.Now, transport: network, dir: dir}
		a.run(t.Context(), append([]string{"check", "--cache-dir", t.TempDir()}, strings.Fields(c.flags)...))
		if got := strings.Join(network.asked, " "); got != c.want {
			t.Errorf("%s with %q: asked for %q, want %q", c.image, c.flags, got, c.want)
		}
	}
}
