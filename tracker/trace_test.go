package tracker

import (
	"slices"
	"testing"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
)

func TestAChangeThatCannotBeMadeStopsNoOther(t *testing.T) {
	for want, test := range map[string]struct {
		spoil func(changes []manifests.Change)
		made  []string
	}{
		"changed after it was scanned": {func(changes []manifests.Change) { changes[0].Edits[0].Old = "0.9.0" }, []string{"b.yaml", "c.yaml"}},
		"would not read as":            {func(changes []manifests.Change) { changes[0].Edits[0].New = "6.6.6" }, []string{"b.yaml", "c.yaml"}},
		"need different versions": {func(changes []manifests.Change) {
			rival := changes[0].Edits[0]
			rival.New = "6.6.6"
			changes[1].Edits = append(changes[1].Edits, rival)
		}, []string{"c.yaml"}},
	} {
		t.Run(want, func(t *testing.T) {
			plan := mustScan(t, files{
				"a.yaml": "image: quay.io/x/a:1.0.0\n", "b.yaml": "image: quay.io/x/b:1.0.0\n", "c.yaml": "image: quay.io/x/c:1.0.0\n",
			}, Options{})
			var bumps []model.Bump
			for _, c := range plan.Components {
				bumps = append(bumps, model.Bump{Pins: c.Pins, To: "1.1.0"})
			}
			changes, err := plan.Trace(t.Context(), bumps)
			if err != nil {
				t.Fatal(err)
			}
			test.spoil(changes)
			written, err := plan.RewritePossible(changes)
			if err != nil {
				t.Fatal(err)
			}
			var made []string
			for _, file := range written {
				made = append(made, file.Path)
			}
			expect(t, made, test.made)
			expectText(t, changes[0].Err, want)
			expect(t, slices.IndexFunc(changes, func(change manifests.Change) bool { return change.Err == nil }), 3-len(made))
		})
	}
}
