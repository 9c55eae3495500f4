package tracker

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/model"
)

func statesOf(plan *Plan) map[string]string {
	states := map[string]string{}
	for _, c := range plan.Components {
		if states[c.Name] = string(c.Status); c.Status == model.Skipped {
			states[c.Name] = c.Reason
		}
	}
	return states
}

func TestPlaceholdersFailNoRun(t *testing.T) {
	options, _ := catalog{"images.shop.example/api": "1.0.0 1.0.1", "docker.io/library/nginx": "1.0.0"}.serve(t)
	tree := files{"a.yaml": pod(
		"images.shop.example/api:1.0.0", "images.shop.example/typo:1.0.0", "images.shop.example/your-team/sample:1.0.0",
		"registry.example.com/app:1.0.0", "localhost:5000/dev:1.0.0", "quay.io/shop/private:1.0.0", "nginx:1.0.0", "built-here:1.0.0",
	)}
	want := map[string]string{
		"api": "outdated", "typo": "error", "sample": model.SkipPlaceholder, "app": model.SkipPlaceholder, "dev": model.SkipPlaceholder,
		"private": "error", "nginx": "current", "built-here": model.SkipNotOnHub,
	}
	if diff := cmp.Diff(want, statesOf(mustCheck(t, tree, options))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAPlaceholderOrGuessIsSkippedHoweverItFails(t *testing.T) {
	for status, ofGuess := range map[int]string{
		http.StatusOK: model.SkipUnconfirmed, http.StatusBadRequest: model.SkipUnconfirmed,
		http.StatusForbidden: model.SkipWrongGuess, http.StatusNotFound: model.SkipWrongGuess,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "<html>", status) }))
		t.Cleanup(server.Close)
		client, err := registry.New(registry.Options{Mirrors: map[string]string{"*": server.URL}})
		if err != nil {
			t.Fatal(err)
		}
		options := Options{Now: now, Sources: map[manifests.Kind]model.Source{manifests.Image: client}}
		tree := files{"a.yaml": pod("registry.example.com/app:1.0.0", "nginx:1.0.0"), "images.go": "package x\n\nconst toolImage = \"shop/tool:1.0.0\"\n"}
		got := statesOf(mustCheck(t, tree, options))
		if diff := cmp.Diff(map[string]string{"app": model.SkipPlaceholder, "nginx": "error", "tool": ofGuess}, got); diff != "" {
			t.Errorf("status %d (-want +got):\n%s", status, diff)
		}
	}
}

func TestAPlaceholderHoldsNothingBack(t *testing.T) {
	options, _ := catalog{"quay.io/shop/api": "1.0.0 1.0.1"}.serve(t)
	tree := files{"a.yaml": pod("quay.io/shop/api:1.0.0", "registry.example.com/worker:1.0.0")}
	plan := mustCheck(t, tree.configured("components: [{match: [api, worker], lockstep: true}]"), options)
	if bumps := plan.Bumps(); len(bumps) != 1 || len(bumps[0].Pins) != 1 || bumps[0].To != "1.0.1" {
		t.Errorf("got %v", outline(plan))
	}
	if skipped := plan.Skipped(); len(skipped) != 1 || skipped[0].Reason != model.SkipPlaceholder || skipped[0].Remedy == "" {
		t.Errorf("skipped: %+v", skipped)
	}
}
