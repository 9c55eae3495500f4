package reconcile

import (
	"encoding/json"
	"testing"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

func TestAStoredKeyGainsItsProgram(t *testing.T) {
	const kubernetes = "github.com/kubernetes/kubernetes"
	scope := Scope{Pins: []manifests.Pin{
		{Upstream: kubernetes, File: "tools.mk", Name: "kubectl", Apart: true},
		{Upstream: kubernetes, File: "cluster.env", Name: "kubernetes"},
	}}
	for file, want := range map[string]string{"tools.mk": "kubectl", "cluster.env": "", "gone.mk": ""} {
		var stored marker.Member
		if err := json.Unmarshal([]byte(`{"keys":[{"image":"`+kubernetes+`"}],"files":["`+file+`"]}`), &stored); err != nil {
			t.Fatal(err)
		}
		if scope.FollowMoves(stored); stored.Keys[0].Program != want {
			t.Errorf("a pin in %s is of the program %q, want %q", file, stored.Keys[0].Program, want)
		}
	}
}
