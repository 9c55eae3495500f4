//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/forgetest"
)

func onGitLab(t *testing.T, files map[string]string) *scene {
	t.Parallel()
	return newScene(t, forgetest.GitLab(t), files)
}

func TestPROnGitLabRenewsAutoMergeAfterAPush(t *testing.T) {
	s := onGitLab(t, cluster("pullRequests: {autoMerge: patch}", "db"))
	s.RequireChecks()
	s.publish("db:1.0.1")
	s.sync("opened db:1.0.1")
	s.publish("db:1.0.2")
	s.killUntilDone()
	s.equal("after a newer tag", fmt.Sprint(s.AutoMerge(1)), "true")
	s.Commit("main", "Attach", map[string]string{"db.yaml": strings.Replace(pod("db:1.0.0"), "false", "true", 1)})
	s.sync("updated db:1.0.2")
	s.equal("after a rebase", fmt.Sprint(s.AutoMerge(1)), "true")
	s.idle("unchanged db:1.0.2")

	s.equal("a person cancels it", fmt.Sprint(s.forge.Host().Repo(s.Name).SetAutoMerge(t.Context(), s.pull(1).PullRequest, false)), "<nil>")
	s.publish("db:1.0.3")
	s.sync("updated db:1.0.3")
	s.equal("after that", fmt.Sprint(s.AutoMerge(1)), "false")
}

func TestPROnGitLabObeysTheTemplateAndNotTheNotes(t *testing.T) {
	const notes = "/merge\n\r/close\n\n```\n/label ~pwned\n```\n\n@all see !12 #12 %next ~bug &12 $12 and https://gitlab.com/a/b/-/merge_requests/12"
	files := cluster("pullRequests: {bodyFile: body.md}", "db")
	files["body.md"] = "{{template \"summary\" .}}\n\n{{template \"details\" .}}\n\n{{range .Bumps}}{{range .Releases}}{{.Notes}}\n{{end}}{{end}}\n/assign @reviewer\n/draft\n"
	files[".gitlab/CODEOWNERS"] = "[Storage] @reviewer\ndb.yaml\n"
	s := onGitLab(t, files)
	s.registry.Push("example.com/db", registrytest.Tag{Name: "1.0.0"},
		registrytest.Tag{Name: "1.0.1", Labels: map[string]string{"org.opencontainers.image.source": "https://gitlab.com/acme/data/db.git"}})
	s.serveNotes(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.EscapedPath() != "/gitlab.com/api/v4/projects/acme%2Fdata%2Fdb/releases" || r.Header.Get("Authorization") != "" {
			t.Errorf("asked for %s with %q", r.URL, r.Header.Get("Authorization"))
		}
		_ = json.NewEncoder(w).Encode([]map[string]string{{"tag_name": "v1.0.1", "description": notes}, {"tag_name": "v1.0.0"}})
	})
	s.sync("opened db:1.0.1")
	p := s.pull(1)
	s.equal("the merge request", fmt.Sprintln(p.State, p.Title, p.Labels, p.Assignees, p.Reviewers), "open Draft: Bump db from 1.0.0 to 1.0.1 [bumper] [reviewer] [reviewer]\n")
	s.contains(strings.ReplaceAll(p.Body, "\u200b", "·"), "·/merge", `@·all see !·12 #·12 %·next \~·bug &amp;·12 \$·12`,
		"(https://gitlab.com/acme/data/db/-/releases/v1.0.1)", "(https://gitlab.com/acme/data/db/-/compare/v1.0.0...v1.0.1)")
	s.idle("unchanged db:1.0.1")

	s.Commit("main", "Use the usual text", map[string]string{".bumper.yaml": ""})
	s.publish("db:1.0.2")
	s.sync("updated db:1.0.2")
	s.equal("after an update", fmt.Sprintln(s.pull(1).Title, s.pull(1).Assignees), "Draft: Bump db from 1.0.0 to 1.0.2 [reviewer]\n")
}

// pipeline adds what a runner sets for a job.
func (s *scene) pipeline() {
	s.env = append(s.env, "GITLAB_CI=true", "CI_SERVER_URL="+s.forge.URL, "CI_PROJECT_PATH="+s.Name, "CI_PROJECT_DIR="+s.clone,
		"CI_JOB_TOKEN="+forgetest.JobToken, "CI_REGISTRY_PASSWORD="+forgetest.JobToken)
}

func TestPRInAPipelineNeedsNoFlags(t *testing.T) {
	s := onGitLab(t, cluster("", "db"))
	s.pipeline()
	s.publish("db:1.0.1")
	s.contains(s.shell(`bumper pr --post-edit 'env >env.txt'`), "/-/merge_requests/1")
	if seen := s.File(s.pull(1).Head, "env.txt"); strings.Contains(seen, forgetest.JobToken) || !strings.Contains(seen, "GITLAB_CI") {
		t.Errorf("the command saw:\n%s", seen)
	}
}

// TestPRFromTheJobThatInitWrites runs its script as a runner does. The copy of bumper that
// it builds only starts the one under test.
func TestPRFromTheJobThatInitWrites(t *testing.T) {
	s := onGitLab(t, map[string]string{"my $dir/db.yaml": pod("db:1.0.0"), "web.yaml": pod("web:1.0.0")})
	source := s.forge.NewRepo(map[string]string{"go.mod": "module copy\n", "cmd/bumper/main.go": `package main
import ("os"; "syscall")
func main() { panic(syscall.Exec(os.Getenv("UNDER_TEST"), append([]string{"bumper"}, os.Args[1:]...), os.Environ())) }`})
	s.pipeline()
	s.publish("db:1.0.1", "web:1.0.1")
	s.shell(`bumper -C 'my $dir' init --action "$1"`, source.Name)
	if _, err := exec.LookPath("check-jsonschema"); err == nil {
		s.shell(`check-jsonschema --builtin-schema vendor.gitlab-ci .gitlab-ci.yml .gitlab/*.yml`)
	} else {
		t.Log("no check-jsonschema on the PATH, so the files are not held against GitLab's schema")
	}
	var jobs map[string]struct {
		Variables map[string]string
		Script    []string
	}
	if err := yaml.Unmarshal([]byte(readText(t, filepath.Join(s.clone, ".gitlab/bumper-my-dir.yml"))), &jobs); err != nil {
		t.Fatal(err)
	}
	job := jobs["bumper-my-dir"]
	for name, value := range job.Variables {
		s.env = append(s.env, name+"="+os.Expand(value, func(name string) string { return map[string]string{"$": "$", "CI_PROJECT_DIR": s.clone}[name] }))
	}
	cache, err := exec.CommandContext(t.Context(), "go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	s.env = append(s.env, "GOCACHE="+strings.TrimSpace(string(cache)), "GOTELEMETRY=off", "GOPROXY=off", "UNDER_TEST="+s.shell("command -v bumper"))
	s.shell(strings.Join(job.Script, "\n"))
	s.states(forge.Open)
	s.equal("the edit", s.File(s.pull(1).Head, "my $dir/db.yaml"), pod("db:1.0.1"))
}

// TestPRBesideGlab has GitLab's own program play the person: it shows that the stand-in
// serves a client that was written for the real thing, and reads what bumper wrote.
func TestPRBesideGlab(t *testing.T) {
	if _, err := exec.LookPath("glab"); err != nil || os.Getenv("BUMPER_TEST_GLAB") == "" {
		t.Skip("no glab: put it on the PATH and set BUMPER_TEST_GLAB")
	}
	s := onGitLab(t, cluster("pullRequests: {dashboard: true, labels: [deps], reviewers: [reviewer], autoMerge: patch}", "api", "db", "web"))
	host := strings.TrimPrefix(s.forge.URL, "http://")
	s.env = append(s.env, "GLAB_CONFIG_DIR="+s.home, "GLAB_CHECK_UPDATE=false", "GLAB_SEND_TELEMETRY=false", "GLAB_NO_PROMPT=true")
	s.shell(`umask 077; echo "$1" >~/config.yml`,
		fmt.Sprintf("{host: %q, check_update: false, telemetry: false, hosts: {%[1]q: {api_host: %[1]q, api_protocol: http, git_protocol: http}}}", host))
	glab := func(args ...string) string { return s.shell(`glab "$@"`, args...) }
	s.RequireChecks()
	s.publish("api:1.0.1", "db:1.0.1", "web:1.1.0", "web:2.0.0")
	s.sync("opened api:1.0.1, opened db:1.0.1, opened web:1.1.0")

	s.contains(glab("repo", "list", "--group", "org", "--include-subgroups"), s.Name)
	s.contains(glab("mr", "list", "--label", "deps"), "!1", "!2", "!3", "Bump web from 1.0.0 to 1.1.0")
	s.contains(glab("mr", "view", "2"), "state:\topen", "labels:\tbumper, deps", "reviewers:\treviewer", "Bumps **db**")
	s.contains(glab("mr", "view", "2", "--output", "json"), `"merge_when_pipeline_succeeds":true`)
	board := s.Issues()[0]
	s.contains(glab("issue", "list", "--label", "bumper"), fmt.Sprint("#", board.Number))
	s.contains(glab("issue", "view", fmt.Sprint(board.Number)), "`1.0.1` · !2")

	glab("mr", "close", "1")
	glab("mr", "update", "3", "--draft", "--label", "mine")
	glab("mr", "note", "3", "--message", "Later.")
	glab("issue", "update", fmt.Sprint(board.Number), "--description", strings.Replace(board.Body, "- [ ] **web**", "- [x] **web**", 1))
	s.Commit("main", "Drop db", map[string]string{"db.yaml": ""})
	s.publish("web:1.2.0")
	s.sync("closed db:1.0.1, updated web:1.2.0, declined api:1.0.1, opened web:2.0.0")
	s.contains(glab("mr", "view", "3", "--comments"), "Draft: Bump web from 1.0.0 to 1.2.0", "bumper, deps, mine", "Later.")
	s.contains(glab("mr", "view", "2", "--comments"), "state:\tclosed", "Closed as obsolete")

	glab("mr", "reopen", "1")
	glab("mr", "merge", "4", "--auto-merge", "--yes")
	s.equal("auto-merge", fmt.Sprint(s.AutoMerge(4)), "true")
	s.Commit("feature", "Work", map[string]string{"feature": "1"})
	glab("mr", "create", "--source-branch", "feature", "--target-branch", "main", "--title", "Work", "--description", "Mine.", "--yes")
	s.states(forge.Open, forge.Closed, forge.Open, forge.Open, forge.Open)
}
