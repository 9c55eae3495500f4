package registry_test

import (
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"os/exec"
	"testing"

	"github.com/bumper/bumper/registry"
)

func TestGitTagsReadsEachOfGitsProtocols(t *testing.T) {
	root := t.TempDir()
	setUp := exec.CommandContext(t.Context(), "sh", "-ec", `
		git init -q work && cd work && git commit -q --allow-empty -m one
		git tag v1.0.0 && git tag -a -m annotated tool/v2.0.0 && git branch v9.9.9
		git clone -q --bare . ../git.example/team/app && git -C ../git.example/team/app update-server-info`)
	setUp.Dir, setUp.Env = root, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull,
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	smart := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}, Stderr: io.Discard}
	only := func(allows func(*http.Request) bool) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if allows(r) {
				smart.ServeHTTP(w, r)
			} else {
				w.WriteHeader(http.StatusMethodNotAllowed)
			}
		}
	}
	for name, server := range map[string]http.Handler{
		"version 2": only(func(r *http.Request) bool { return r.Header.Get("Git-Protocol") == "version=2" }),
		"no POST":   only(func(r *http.Request) bool { return r.Method == http.MethodGet }),
		"dumb":      http.FileServer(http.Dir(root)),
	} {
		t.Run(name, func(t *testing.T) {
			tags := mirroredBy(t, server, registry.Options{}).GitTags()
			wantTags(t, tags, "git.example/team/app", "tool/v2.0.0", "v1.0.0")
			plain, err := tags.Inspect(t.Context(), "git.example/team/app", "v1.0.0")
			if annotated, _ := tags.Digest(t.Context(), "git.example/team/app", "tool/v2.0.0"); err != nil || len(annotated) != 40 || annotated != plain.Digest {
				t.Errorf("two tags of one commit are at %q and %q: %v", plain.Digest, annotated, err)
			}
			_, err = tags.Digest(t.Context(), "git.example/team/app", "v9.9.9")
			wantError(t, err, registry.ErrNotFound, "has no tag")
			_, err = tags.Tags(t.Context(), "git.example/team/other")
			wantError(t, err, registry.ErrNotFound, "404")
		})
	}
}
