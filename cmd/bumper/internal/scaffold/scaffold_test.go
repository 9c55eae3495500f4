package scaffold

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
)

func repository(t *testing.T, name, folder string, gitea bool) Repository {
	t.Helper()
	action, err := FindAction("", name)
	if err != nil {
		t.Fatal(err)
	}
	plan := &tracker.Plan{Config: config.Default(), Components: []model.Component{
		{Name: "a\nlevel: major"},
		{Name: "cluster-autoscaler", Upstreams: []string{"k8s.gcr.io/cluster-autoscaler"}, Rule: config.Rule{FollowsKubernetes: true}},
	}}
	return Repository{Plan: plan, Name: name, Folder: folder, Gitea: gitea, Action: action}
}

func load(t *testing.T, text string) *config.Config {
	t.Helper()
	cfg, err := config.Load(fstest.MapFS{config.FileName: {Data: []byte(text)}})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return cfg
}

func TestTheConfigurationChangesNothingUntilItIsUncommented(t *testing.T) {
	text, err := repository(t, "o/r", ".", false).render("config", pipeline{})
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(load(t, text), load(t, "version: 1")) {
		t.Errorf("it differs from the defaults:\n%s", text)
	}
	all := load(t, regexp.MustCompile(`(?m)^#(\w|  )`).ReplaceAllString(text, "$1"))
	if !all.Moves || all.Kubernetes.Minor == 0 || all.Components[0].Match[0] != "cluster-autoscaler" || !all.PullRequests.Dashboard {
		t.Errorf("uncommented, it gives %+v", all)
	}
}

func TestWorkflowsPassActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil {
		t.Skip("actionlint is not on the PATH: .ci/run installs it")
	}
	action, err := os.ReadFile("../../../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []Repository{
		repository(t, "o/r", ".", false), repository(t, "", "my: clusters/é", false), repository(t, "o/r", ".", true), repository(t, "", "a", true),
	} {
		// With the Action in its place, its inputs are checked too.
		top := t.TempDir()
		if err := os.CopyFS(top, fstest.MapFS{".git/HEAD": {}, ".github/workflows/.keep": {}, ".bumper-action/action.yml": {Data: action}}); err != nil {
			t.Fatal(err)
		}
		outcomes, err := r.Write(top)
		if err != nil {
			t.Fatal(err)
		}
		lint := exec.CommandContext(t.Context(), "actionlint", outcomes[1].Path)
		lint.Dir = top
		if output, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%+v: %v\n%s", r, err, output)
		}
	}
}

func TestGiteasOtherWorkflowsStayInForce(t *testing.T) {
	for existing, want := range map[string]string{
		"README.md":                   ".gitea/workflows/bumper.yaml",
		".github/workflows/ci.yaml":   ".github/workflows/bumper.yaml",
		".forgejo/workflows/ci.yaml":  ".forgejo/workflows/bumper.yaml",
		".gitea/workflows/bumper.yml": ".gitea/workflows/bumper.yml",
	} {
		if got := repository(t, "o/r", ".", true).workflowPath(fstest.MapFS{existing: {}}); got != want {
			t.Errorf("beside %s the workflow is %s", existing, got)
		}
	}
}

func TestNothingIsWrittenThroughALink(t *testing.T) {
	top, outside := t.TempDir(), t.TempDir()
	for name, target := range map[string]string{".github": outside, config.FileName: filepath.Join(outside, "absent")} {
		if err := os.Symlink(target, filepath.Join(top, name)); err != nil {
			t.Skip(err)
		}
	}
	_, err := repository(t, "o/r", ".", false).Write(top)
	if entries, _ := os.ReadDir(outside); err == nil || !strings.Contains(err.Error(), "write .github/") || len(entries) > 0 {
		t.Errorf("error %v; written outside: %v", err, entries)
	}
}
