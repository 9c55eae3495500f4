package forge_test

import (
	"errors"

	"github.com/bumper/bumper/tracker/forge"
)

func knowsWhenACommitWasMerged(s scene) {
	pushed := s.person.Commit("main", "Push", map[string]string{"pushed": "new\n"})
	s.person.Merge(s.open("bumper/a").Number)
	merged := s.person.Branches()["main"]
	isKnown := func(base, commit string) bool {
		at, err := s.repo.(forge.MergeTimer).MergedAt(s.Context(), base, commit)
		if !errors.Is(err, forge.ErrRefused) {
			s.ok(err)
		}
		return !at.IsZero()
	}
	s.equal("merged, merged elsewhere, and pushed", []bool{isKnown("main", merged), isKnown("release", merged), isKnown("main", pushed)}, []bool{true, false, false})
}
