//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/forgetest"
	"github.com/bumper/bumper/tracker/pulls"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// scene is a repository on a forge, a registry, and a fresh runner: a depth-1
// clone, an empty home and no git identity. bumper runs there as a process, and
// reaches the forge through a proxy that watches and disturbs it.
type scene struct {
	*forgetest.Repo
	t           *testing.T
	forge       *forgetest.Forge
	registry    *registrytest.Registry
	clone, home string
	env         []string
	proxyURL    string

	mu     sync.Mutex
	calls  []call
	hook   hook
	broken string           // the registry refuses paths that have this in them
	tags   string           // the registry's answer for every list of tags, if set
	notes  http.HandlerFunc // stands for github.com, its API and gitlab.com, if set
}

// call is a request to the forge, git's included.
type call struct{ method, path, body string }

func (c call) isPush() bool {
	return strings.HasSuffix(c.path, "/git-receive-pack") && c.body != "0000"
}
func (c call) isAPI() bool { return strings.HasPrefix(c.path, "/api/") }
func (c call) isWrite() bool {
	return c.isPush() || c.isAPI() && c.method != http.MethodGet && !strings.HasSuffix(c.path, "/access_tokens") && !strings.Contains(c.body, "{ viewer {")
}

func (c call) listsPulls() bool {
	return c.method == http.MethodGet && (strings.HasSuffix(c.path, "/pulls") || strings.HasSuffix(c.path, "/merge_requests"))
}

// hook stands between bumper and the forge. pass hands the request on.
type hook func(c call, w http.ResponseWriter, pass func())

// onBoth plays a scene on the stand-ins for GitHub and GitLab, and on the real Gitea.
// A run without Gitea is the quick one, in which the scene's name picks one stand-in.
func onBoth(t *testing.T, files map[string]string, play func(*scene)) {
	t.Parallel()
	quick := []string{connect.GitHub, connect.GitLab}[crc32.ChecksumIEEE([]byte(t.Name()))%2]
	forgetest.Each(t, func(t *testing.T, f *forgetest.Forge) {
		if os.Getenv("BUMPER_TEST_GITEA_URL") == "" && f.Kind != quick {
			t.Skipf("played on %s alone: with BUMPER_TEST_GITEA_URL set, every scene runs on every forge", quick)
		}
		play(newScene(t, f, files))
	})
}

// pod is a manifest with room for a change that is no conflict.
func pod(image string) string {
	return "kind: Pod\nmetadata:\n  name: app\nspec:\n  containers:\n    - name: app\n      image: example.com/" + image + "\n      tty: false\n"
}

// cluster has a file NAME.yaml for each component, at 1.0.0, and the configuration.
func cluster(configuration string, names ...string) map[string]string {
	files := map[string]string{".bumper.yaml": "version: 1\n" + configuration}
	for _, name := range names {
		files[name+".yaml"] = pod(name + ":1.0.0")
	}
	return files
}

func newScene(t *testing.T, f *forgetest.Forge, files map[string]string) *scene {
	s := &scene{Repo: f.NewRepo(files), t: t, forge: f, registry: registrytest.New(nil)}
	s.clone, s.home = s.Clone(), t.TempDir()
	mirror := httptest.NewServer(http.HandlerFunc(s.serveRegistry))
	t.Cleanup(mirror.Close)
	proxy := httptest.NewServer(http.HandlerFunc(s.serveForge))
	t.Cleanup(proxy.Close)
	s.proxyURL = proxy.URL
	s.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "TMPDIR=" + s.home, "GIT_CONFIG_NOSYSTEM=1",
		"GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"BUMPER_MIRROR=*=" + mirror.URL, strings.ToUpper(f.Kind) + "_TOKEN=" + f.Token,
	}
	return s
}

func (s *scene) serveRegistry(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	broken, tags, notes := s.broken, s.tags, s.notes
	s.mu.Unlock()
	switch {
	case notes != nil && (strings.HasPrefix(r.URL.Path, "/api.github.com/") || strings.HasPrefix(r.URL.Path, "/github.com/") || strings.HasPrefix(r.URL.Path, "/gitlab.com/")):
		notes(w, r)
	case broken != "" && strings.Contains(r.URL.Path, broken):
		http.Error(w, "", http.StatusForbidden)
	case tags != "" && strings.HasSuffix(r.URL.Path, "/tags/list"):
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, tags)
	default:
		s.registry.ServeHTTP(w, r)
	}
}

func (s *scene) serveForge(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a killed client sends no more
	r.Body = io.NopCloser(bytes.NewReader(body))
	c := call{r.Method, r.URL.Path, string(body)}
	if query := r.URL.Query(); c.listsPulls() && (query.Get("state") == "closed" || query.Get("order_by") == "updated_at") {
		// As in a busy repository, all but the latest must be found by label or search.
		query.Set("per_page", "1")
		query.Set("limit", "1")
		r.URL.RawQuery = query.Encode()
	}
	s.mu.Lock()
	s.calls = append(s.calls, c)
	disturb := s.hook
	s.mu.Unlock()
	target, _ := url.Parse(s.forge.URL) // the driver has used it
	reply := httptest.NewRecorder()
	pass := func() { httputil.NewSingleHostReverseProxy(target).ServeHTTP(reply, r.WithContext(s.t.Context())) }
	if disturb == nil {
		pass()
	} else {
		disturb(c, reply, pass)
	}
	for name, values := range reply.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes())
}

func (s *scene) disturb(h hook) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hook = h
}

// before lets a person act once, just ahead of the first call that matches.
func (s *scene) before(matches func(call) bool, act func()) {
	s.disturb(func(c call, _ http.ResponseWriter, pass func()) {
		if matches(c) {
			s.disturb(nil)
			act()
		}
		pass()
	})
}

func (s *scene) breakRegistry(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.broken = name
}

func (s *scene) serveNotes(notes http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes = notes
}

func (s *scene) answerTags(reply string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tags = reply
}

// takeCalls returns the calls that match since it was last used.
func (s *scene) takeCalls(matches func(call) bool) []call {
	s.mu.Lock()
	defer s.mu.Unlock()
	calls := s.calls
	s.calls = nil
	return slices.DeleteFunc(calls, func(c call) bool { return !matches(c) })
}

// publish adds tags, each written NAME:TAG, beside 1.0.0.
func (s *scene) publish(images ...string) {
	for _, image := range images {
		name, tag, _ := strings.Cut(image, ":")
		s.registry.Push("example.com/"+name, registrytest.Tags("1.0.0", tag)...)
	}
}

// process is one run of bumper pr.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (s *scene) command(args ...string) *process {
	args = append([]string{"pr", "-o", "json", "--forge", s.forge.Kind, "--forge-url", s.proxyURL}, args...)
	p := &process{Cmd: exec.CommandContext(s.t.Context(), "bumper", args...)}
	p.Dir, p.Env, p.Stdout, p.Stderr = s.clone, s.env, &p.stdout, &p.stderr
	return p
}

// run runs bumper, and checks its exit code against its report.
func (s *scene) run(args ...string) pulls.Report {
	s.t.Helper()
	p := s.command(args...)
	err := p.Run()
	var report pulls.Report
	if json.Unmarshal(p.stdout.Bytes(), &report) != nil || p.ProcessState.ExitCode() != min(1, report.Count(reconcile.Failed)) {
		s.t.Fatalf("%v\n%s%s", err, &p.stdout, &p.stderr)
	}
	return report
}

// sync runs bumper, which must report the wanted "OUTCOME NAME:TAG…, …".
func (s *scene) sync(want string, args ...string) pulls.Report {
	s.t.Helper()
	report := s.run(args...)
	var got []string
	for _, result := range report.Results {
		words := []string{string(result.Outcome)}
		for _, step := range result.Steps {
			words = append(words, strings.TrimSuffix(step.Name+":"+step.To, ":"))
		}
		got = append(got, strings.Join(words, " "))
	}
	if strings.Join(got, ", ") != want {
		s.t.Fatalf("got  %s\nwant %s\n%+v", strings.Join(got, ", "), want, report)
	}
	return report
}

// idle is sync for a run that must write nothing.
func (s *scene) idle(want string, args ...string) pulls.Report {
	s.t.Helper()
	s.takeCalls(call.isWrite)
	report := s.sync(want, args...)
	if writes := s.takeCalls(call.isWrite); len(writes) > 0 {
		s.t.Fatalf("it wrote: %.200q", writes)
	}
	return report
}

func (s *scene) pull(number int) forgetest.Pull {
	s.t.Helper()
	for _, p := range s.Pulls() {
		if p.Number == number {
			return p
		}
	}
	s.t.Fatalf("there is no pull request #%d", number)
	return forgetest.Pull{}
}

// states checks the state of every pull request, oldest first.
func (s *scene) states(want ...forge.State) {
	s.t.Helper()
	var got []forge.State
	for _, p := range s.Pulls() {
		got = append(got, p.State)
	}
	s.equal("states", fmt.Sprint(got), fmt.Sprint(want))
}

func (s *scene) equal(what, got, want string) {
	s.t.Helper()
	if got != want {
		s.t.Fatalf("%s:\ngot  %q\nwant %q", what, got, want)
	}
}

func (s *scene) contains(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

// tick ticks the box whose line goes on with label, as a forge's web page does.
func (s *scene) tick(number int, body, label string) {
	s.t.Helper()
	s.contains(body, "- [ ] "+label)
	s.Edit(number, "", strings.ReplaceAll(strings.Replace(body, "- [ ] "+label, "- [x] "+label, 1), "\n", "\r\n"))
}

func (s *scene) parentOf(branch string) string {
	s.t.Helper()
	return strings.TrimSpace(s.Git("rev-parse", s.Branches()[branch]+"^"))
}

// program writes a shell script into the runner's home, and returns its path.
func (s *scene) program(name, script string) string {
	s.t.Helper()
	path := filepath.Join(s.home, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		s.t.Fatal(err)
	}
	return path
}

func (s *scene) absent(pattern string) {
	s.t.Helper()
	if found, err := filepath.Glob(pattern); len(found) > 0 || err != nil {
		s.t.Fatalf("%s: found %v, error %v", pattern, found, err)
	}
}
