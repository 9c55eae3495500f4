package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// askingForCredentials records each request, and refuses it.
type askingForCredentials struct {
	mu   sync.Mutex
	sent []*http.Request
}

func (s *askingForCredentials) RoundTrip(req *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sent = append(s.sent, req)
	reply := httptest.NewRecorder()
	reply.Header().Set("WWW-Authenticate", `Basic realm="private"`)
	reply.WriteHeader(http.StatusUnauthorized)
	response := reply.Result()
	response.Request = req
	return response, nil
}

func TestGuessesAreBoundedAnonymousAndPublic(t *testing.T) {
	versions := "GAUGE_IMAGE_TAG=1.2.3\nINNER_VERSION=1.2.3\nSECRET_VERSION=1.2.3\n"
	links := "quay.io/acme/gauge registry.corp.internal/acme/inner git@github.com/acme/secret\n"
	var manyVersions, manyLinks strings.Builder
	for i := range 300 {
		fmt.Fprintf(&manyVersions, "TOOL%d_VERSION=1.2.3\n", i)
		fmt.Fprintf(&manyLinks, "https://github.com/acme/tool%d\n", i)
	}
	dir, docker := t.TempDir(), t.TempDir()
	for name, text := range map[string]string{
		filepath.Join(dir, "versions.env"):   versions + manyVersions.String(),
		filepath.Join(dir, "README.md"):      links + manyLinks.String(),
		filepath.Join(docker, "config.json"): `{"auths": {"quay.io": {"username": "user", "password": "word"}}}`,
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("DOCKER_CONFIG", docker)
	env := map[string]string{"GITHUB_TOKEN": "token", "BUMPER_CACHE_DIR": t.TempDir()}
	var network askingForCredentials
	var stderr strings.Builder
	a := &app{stdout: io.Discard, stderr: &stderr, getenv: func(name string) string { return env[name] }, now: time.Now, transport: &network}
	if code := a.run(t.Context(), []string{"-C", dir, "check"}); code != exitDone {
		t.Fatalf("exit code %d\n%s", code, &stderr)
	}
	asked := map[string]int{}
	for _, req := range network.sent {
		asked[req.URL.Host]++
		if req.Header.Get("Authorization") != "" || strings.Contains(req.URL.Path, "secret") {
			t.Errorf("%s is private, or was sent credentials", req.URL)
		}
	}
	if len(asked) != 2 || asked["quay.io"] == 0 || asked["github.com"] != 99 {
		t.Errorf("asked %v, want quay.io and 99 repositories of github.com", asked)
	}
}
