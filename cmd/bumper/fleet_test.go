package main

import (
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bumper/bumper/registry/registrytest"
	"github.com/bumper/bumper/tracker/forge/forgetest"
)

func TestFleet(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, f *forgetest.Forge) {
		images := registrytest.New(registrytest.Catalog{"example.com/db": registrytest.Tags("1.0.0", "1.0.1")})
		mirror := httptest.NewServer(images)
		t.Cleanup(mirror.Close)
		const manifest = "kind: Pod\nspec:\n  containers:\n    - image: example.com/db:1.0.0\n"
		variables := []string{
			"BUMPER_MIRROR=*=" + mirror.URL, "BUMPER_FORGE=" + f.Kind, "BUMPER_FORGE_URL=" + f.URL,
			strings.ToUpper(f.Kind) + "_TOKEN=" + f.Token, "ORG=" + f.Org,
			"ONE=" + f.NewRepo(map[string]string{"db.yaml": manifest}).Name,
			"TWO=" + f.NewRepo(map[string]string{"deploy/db.yaml": manifest}).Name,
			"PLAIN=" + f.NewRepo(map[string]string{"README": "No images.\n"}).Name,
			"BROKEN=" + f.NewRepo(map[string]string{"db.yaml": manifest, ".bumper.yaml": "pullRequests: {bodyFile: ../../etc/passwd}\n"}).Name,
		}
		params := scriptParams("testdata/fleet")
		setup := params.Setup
		params.Setup = func(env *testscript.Env) error {
			err := setup(env)
			env.Vars = append(env.Vars, variables...)
			return err
		}
		params.Condition = func(name string) (bool, error) { return name == "subgroups" && strings.Contains(f.Org, "/"), nil }
		params.Cmds["listedonce"] = func(ts *testscript.TestScript, _ bool, _ []string) {
			lists := slices.DeleteFunc(images.Requests(), func(request string) bool { return !strings.Contains(request, "/tags/list") })
			if len(lists) != 1 {
				ts.Fatalf("tags were listed by %q", lists)
			}
		}
		params.Cmds["expand"] = func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
		}
		testscript.Run(t, params)
	})
}
