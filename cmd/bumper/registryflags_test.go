package main

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// switchboard stands in for the network: it notes each host with the
// credential that it got, and knows no repository.
type switchboard struct {
	mu    sync.Mutex
	hosts map[string]string
}

func (s *switchboard) RoundTrip(req *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hosts[req.URL.Host] += req.Header.Get("Authorization")
	return &http.Response{StatusCode: http.StatusNotFound, Header: http.Header{}, Body: http.NoBody, Request: req}, nil
}

func TestWhereLookupsAndTheTokenGo(t *testing.T) {
	const kustomization = `resources:
  - https://github.com/example/operator/releases/download/v1.0.0/install.yaml
images:
  - {name: quay.io/shop/web, newTag: 1.0.0}
helmCharts:
  - {name: db, repo: https://charts.example.com, version: 1.0.0}
`
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	for name, test := range map[string]struct {
		origin, mirror string
		want           map[string]string
	}{
		"each to its own host": {
			origin: "https://github.com/example/cluster",
			want:   map[string]string{"github.com": "", "api.github.com": "Bearer secret", "quay.io": "", "charts.example.com": ""},
		},
		"another server's token stays home": {
			origin: "https://github.example.com/example/cluster",
			want:   map[string]string{"github.com": "", "api.github.com": "", "quay.io": "", "charts.example.com": ""},
		},
		"all to the mirror": {
			origin: "https://github.com/example/cluster", mirror: "*=mirror.example.com",
			want: map[string]string{"mirror.example.com": ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(kustomization), 0o600); err != nil {
				t.Fatal(err)
			}
			for _, args := range []string{"init", "remote add origin " + test.origin} {
				git := exec.Command("git", strings.Fields(args)...)
				git.Dir, git.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
				if output, err := git.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
			}
			network := &switchboard{hosts: map[string]string{}}
			env := map[string]string{"GITHUB_TOKEN": "secret", "BUMPER_MIRROR": test.mirror, "BUMPER_CACHE_DIR": t.TempDir()}
			a := &app{stdout: io.Discard, stderr: io.Discard, getenv: func(name string) string { return env[name] }, now: time.Now, transport: network}
			if code := a.run(t.Context(), []string{"-C", dir, "check"}); code != exitFailed {
				t.Errorf("exit code %d", code)
			}
			if diff := cmp.Diff(test.want, network.hosts); diff != "" {
				t.Errorf("credentials by host (-want +got):\n%s", diff)
			}
		})
	}
}
