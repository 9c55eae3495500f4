//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
)

// TestWorkflowUnderAct runs the workflow that init writes, and with it the
// Action, from a private copy of this repository.
func TestWorkflowUnderAct(t *testing.T) {
	if os.Getenv("BUMPER_TEST_ACT") == "" {
		t.Skip("it needs act and Node, and builds the program: .ci/run sets BUMPER_TEST_ACT")
	}
	onBoth(t, cluster("", "db", "web"), func(s *scene) {
		if s.forge.Kind == connect.GitLab {
			s.t.Skip("GitLab runs no Actions")
		}
		const built = "Success - Main Build the program"
		s.publish("db:1.0.1", "web:1.0.1")
		runner := newActRunner(s)
		s.contains(runner.run("", false), runner.source+"/' not found")

		s.breakRegistry("/db/")
		s.contains(runner.run(sourceToken, false), built, "Failure - Main Run bumper")
		s.states(forge.Open)

		s.breakRegistry("")
		log := runner.run(sourceToken, true)
		s.contains(log, "Restored bumper-program-", "Restored bumper-registry-", "opened=1")
		if s.states(forge.Open, forge.Open); strings.Contains(log, built) {
			s.t.Errorf("the program was built again:\n%s", log)
		}

		// The copy lies in the workspace, but its files are not the repository's.
		runner.setInputs("{command: check}")
		s.contains(runner.run(sourceToken, true), "outdated=2", "failed=0")
	})
}

// sourceToken is the only one that can read the copy.
const sourceToken = "source-token"

// actRunner runs a scene's workflow on this machine, and keeps its caches between runs.
type actRunner struct {
	*scene
	source, workflow string
	args, environ    []string
	runs             int
}

func newActRunner(s *scene) *actRunner {
	r := &actRunner{scene: s, source: s.forge.NewRepo(sourceFiles(s.t)).Name}
	r.workflow = filepath.Join(s.clone, "."+s.forge.Kind, "workflows", "bumper.yaml")
	initialise := exec.Command("bumper", "init", "--forge", s.forge.Kind, "--action", r.source)
	initialise.Dir, initialise.Env = s.clone, s.env
	if output, err := initialise.CombinedOutput(); err != nil {
		s.t.Fatalf("%v\n%s", err, output)
	}
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	s.t.Cleanup(server.Close)
	goPaths, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		s.t.Fatal(err)
	}
	goCache, goModules, _ := strings.Cut(strings.TrimSpace(string(goPaths)), "\n")
	// act hands its environment to the steps, so no variable may have the name of a token.
	r.environ = append(slices.DeleteFunc(slices.Clone(s.env), func(v string) bool { return strings.Contains(v, "_TOKEN=") }),
		"GOCACHE="+goCache, "GOMODCACHE="+goModules, "GOPROXY=off", "CACHES="+s.t.TempDir(),
		"ACT_DISABLE_VERSION_CHECK=1", "DOCKER_HOST=unix://"+filepath.Join(s.home, "no-docker"), "HTTPS_PROXY="+server.URL)
	r.args = []string{
		"workflow_dispatch", "--workflows", r.workflow, "--platform", "ubuntu-latest=-self-hosted",
		"--action-offline-mode", "--no-cache-server", "--no-skip-checkout", "--container-daemon-socket", "-",
		"--env", "GITHUB_SERVER_URL=" + server.URL, "--env", "GITHUB_REPOSITORY=" + s.Name,
	}
	if s.forge.Kind == connect.Gitea {
		r.args = append(r.args, "--env", "GITEA_ACTIONS=true")
	}
	// These are the first versions on Node 24. Any other cannot be found.
	for _, action := range []string{"checkout@v5", "cache@v5", "setup-go@v6"} {
		name, _, _ := strings.Cut(action, "@")
		dir, _ := filepath.Abs("testdata/action/actions/" + name)
		r.args = append(r.args, "--local-repository", "actions/"+action+"="+dir)
	}
	return r
}

// serve stands before the forge, and as the proxy for any other host.
func (r *actRunner) serve(w http.ResponseWriter, req *http.Request) {
	if req.Method == http.MethodConnect {
		r.t.Errorf("the run asked for %s", req.Host)
		w.WriteHeader(http.StatusForbidden)
		return
	}
	if strings.HasPrefix(req.URL.Path, "/"+r.source) {
		user, token, _ := req.BasicAuth()
		if token != sourceToken {
			http.NotFound(w, req)
			return
		}
		req.SetBasicAuth(user, r.forge.Token)
	}
	target, _ := url.Parse(r.forge.URL) // the driver has used it
	httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, req)
}

// run returns the log of one night, on which BUMPER_SOURCE_TOKEN is secret.
func (r *actRunner) run(secret string, succeeds bool) string {
	r.t.Helper()
	r.runs++
	file, secrets := filepath.Join(r.home, "secrets"), fmt.Sprintf("GITHUB_TOKEN=%s\nBUMPER_TOKEN=%[1]s\nBUMPER_SOURCE_TOKEN=%s\n", r.forge.Token, secret)
	if err := os.WriteFile(file, []byte(secrets), 0o600); err != nil {
		r.t.Fatal(err)
	}
	act := exec.CommandContext(r.t.Context(), "act", append(r.args, "--secret-file", file, "--env", fmt.Sprint("GITHUB_RUN_ID=", r.runs))...)
	act.Dir, act.Env = r.clone, r.environ
	log, err := act.CombinedOutput()
	if (err == nil) != succeeds {
		r.t.Fatalf("run %d: %v\n%s", r.runs, err, log)
	}
	return string(log)
}

// setInputs replaces those of the Action, which is the workflow's last step.
func (r *actRunner) setInputs(inputs string) {
	const step = "- uses: ./.bumper-action\n"
	before, _, _ := strings.Cut(readText(r.t, r.workflow), step)
	if err := os.WriteFile(r.workflow, []byte(before+step+"        with: "+inputs+"\n"), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

// sourceFiles are those that the Action builds from, as they are in the work tree.
func sourceFiles(t *testing.T) map[string]string {
	files := map[string]string{}
	for _, top := range []string{"action.yml", "go.mod", "go.sum", "cmd", "manifests", "registry", "tracker"} {
		err := fs.WalkDir(os.DirFS("../.."), top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && !strings.Contains(name, "/testdata/") {
				files[name] = readText(t, "../../"+name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}
