package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/forgetest"
)

func TestInitAndOneMoreCommandOpenTheFirstPullRequest(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, f *forgetest.Forge) {
		mirror := httptest.NewServer(registrytest.New(registrytest.Catalog{"example.com/app": registrytest.Tags("1.0.0", "1.0.1")}))
		defer mirror.Close()
		repo := f.NewRepo(map[string]string{"app.yaml": "kind: Pod\nspec:\n  containers:\n    - image: example.com/app:1.0.0\n"})
		clone, home := repo.Clone(), t.TempDir()
		for _, command := range []string{"init", "pr"} {
			cmd := exec.CommandContext(t.Context(), "bumper", command)
			if f.Kind == connect.GitHub {
				cmd.Args = append(cmd.Args, "--forge", f.Kind) // the others can be recognised on any host
			}
			cmd.Dir = clone
			cmd.Env = []string{
				"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
				"BUMPER_MIRROR=*=" + mirror.URL, strings.ToUpper(f.Kind) + "_TOKEN=" + f.Token,
			}
			workflow := map[bool]string{false: "/workflows/bumper.yaml", true: "/bumper.yml"}[f.Kind == connect.GitLab]
			output, err := cmd.CombinedOutput()
			if err != nil || command == "init" && !strings.Contains(string(output), "Wrote ."+f.Kind+workflow) {
				t.Fatalf("%s: %v\n%s", command, err, output)
			}
		}
		if pulls := repo.Pulls(); len(pulls) != 1 || pulls[0].Title != "Bump app from 1.0.0 to 1.0.1" {
			t.Errorf("the pull requests are %+v", pulls)
		}
	})
}
