package main

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// appServer stands in for the network. On github.com the App is installed for
// the accounts "first" and "example".
type appServer struct {
	mu   sync.Mutex
	sent []string // "host credential", for each lookup of releases and whatever else has a credential
}

func (s *appServer) RoundTrip(req *http.Request) (*http.Response, error) {
	w, credential := httptest.NewRecorder(), strings.TrimPrefix(req.Header.Get("Authorization"), "Bearer ")
	asApp := req.URL.Host == "api.github.com" && strings.Count(credential, ".") == 2
	reply, known := map[string]string{
		"/app/installations":                 `[{"account":{"login":"suspended"},"suspended_at":"2026-01-01T00:00:00Z"},{"account":{"login":"first"}}]`,
		"/users/first/installation":          `{"id":1}`,
		"/orgs/example/installation":         `{"id":2}`,
		"/app/installations/1/access_tokens": `{"token":"of-first","expires_at":"2999-01-01T00:00:00Z"}`,
		"/app/installations/2/access_tokens": `{"token":"of-example","expires_at":"2999-01-01T00:00:00Z"}`,
	}[req.URL.Path]
	isLookup := strings.HasSuffix(req.URL.Path, "/releases")
	switch {
	case isLookup:
		fmt.Fprint(w, `[{"tag_name":"v1.0.0"}]`)
	case asApp && known:
		fmt.Fprint(w, reply)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
	if isLookup || !asApp && credential != "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.sent = append(s.sent, strings.TrimSpace(req.URL.Host+" "+credential))
	}
	return w.Result(), nil
}

func TestAnAppReadsReleasesWithItsInstallationToken(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	keyText := string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}))
	dir := t.TempDir()
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	const kustomization = "resources:\n  - https://github.com/upstream/operator/releases/download/v1.0.0/install.yaml\n"
	if err := os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(kustomization), 0o600); err != nil {
		t.Fatal(err)
	}
	git("init")
	git("add", ".")
	git("commit", "--message", "Start")
	for _, test := range []struct{ origin, args, key, want string }{
		{"github.com/example", "check", keyText, "api.github.com of-example"},
		{"github.com/example", "pr --forge local", keyText, "api.github.com of-example"},
		{"github.com/other", "pr --forge local --repo example/cluster", keyText, "api.github.com of-example"},
		{"github.com/other", "check", keyText, "api.github.com of-first"},
		{"github.com/example", "check", "", "api.github.com plain"},
		{"github.com/example", "check --mirror api.github.com=mirror.example.com", keyText, "mirror.example.com"},
		{"github.com/example", "pr --forge local --mirror *=mirror.example.com", keyText, "mirror.example.com"},
		{"github.example.com/example", "check", keyText, "api.github.com"},
		{"github.com/example", "pr --forge local --forge-url github.example.com", keyText, "api.github.com"},
	} {
		git("config", "remote.origin.url", "https://"+test.origin+"/cluster")
		env := map[string]string{"GITHUB_TOKEN": "plain", "BUMPER_ADVISORIES": advisoriesOff, "BUMPER_APP_ID": "7", "BUMPER_APP_PRIVATE_KEY": test.key, "BUMPER_CACHE_DIR": t.TempDir()}
		var network appServer
		var stderr strings.Builder
		a := &app{stdout: io.Discard, stderr: &stderr, getenv: func(name string) string { return env[name] }, now: time.Now, transport: &network}
		if code := a.run(t.Context(), append([]string{"-C", dir}, strings.Fields(test.args)...)); code != exitDone || !slices.Equal(network.sent, []string{test.want}) {
			t.Errorf("%s on %s: exit code %d after %q, want %q\n%s", test.args, test.origin, code, network.sent, test.want, &stderr)
		}
	}
}
