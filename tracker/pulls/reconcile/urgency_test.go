package reconcile

import (
	"fmt"
	"slices"
	"testing"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/lists"
)

func TestSurerStepsOpenFirst(t *testing.T) {
	guessed := bump("guessed 1.0.0 1.0.1", func(s *Candidate) { s.bump.Pins[0].Guessed, s.bump.Pins[0].Suggested = true, true })
	unfinished := bump("unfinished 1.0.0 1.0.1")
	unfinished.Change.Unfinished = []manifests.Task{{File: "sums.txt"}}
	w := newWorld()
	w.wants(guessed, unfinished, bump("minor 1.0.0 1.1.0", inFiles(9)), bump("patch 1.0.0 1.0.1"))
	actions := Actions(w.Wanted, w.Shown)
	slices.SortStableFunc(actions, ByUrgency)
	if got := fmt.Sprint(lists.Map(actions, func(a Action) string { return a.Offer.Steps[0].Name })); got != "[patch minor unfinished guessed]" {
		t.Errorf("got %s", got)
	}
	for room, want := range map[int]int{-1: 0, 0: 0, 1: 4, 3: 4, 4: 0} {
		if got := len(Rivals(actions, room)); got != want {
			t.Errorf("room for %d: history is read for %d, want %d", room, got, want)
		}
	}
}
