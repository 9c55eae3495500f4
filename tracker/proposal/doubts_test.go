package proposal

import (
	"slices"
	"testing"

	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/model"
)

func TestNotesOutOfReachKeepAutoMergeWaiting(t *testing.T) {
	for _, isTransient := range []bool{true, false} {
		found := evidence.Evidence{Missing: []string{"Release notes: could not be fetched."}, Incomplete: isTransient}
		if got := Doubts([]model.Bump{{Name: "etcd"}}, nil, []evidence.Evidence{found}); slices.Contains(got, doubtOutOfReach) != isTransient {
			t.Errorf("transient %t: got %v", isTransient, got)
		}
	}
}
