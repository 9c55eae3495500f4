package reconcile

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/tracker/lists"
)

// upkeep is what a base's history says of the maintainers' interest in a version. Only what was
// merged is in that history, so bumper's own pull requests count once they are.
type upkeep int

const (
	// setBySync is a line that came with a copy or a regeneration, and is likely to be overwritten by the next.
	setBySync upkeep = iota - 1
	// neverBumped says nothing either way, and also stands for a history that was not read.
	neverBumped
	bumpedBefore
	bumpedOften
)

const (
	// oftenBumps is the fewest bumps that make a habit.
	oftenBumps = 3
	// syncFiles is the fewest changed files that make a commit a large one.
	syncFiles = 30
	// maxWeighed bounds the lines of one step, and so the history that a pin in many files costs.
	maxWeighed = 4
)

// FilesToWeigh lists the files whose history WeighUpkeep reads.
func FilesToWeigh(offers []*Offer) (files []string) {
	for _, o := range offers {
		for _, s := range o.Steps {
			for _, edit := range s.editsToWeigh() {
				files = append(files, edit.File)
			}
		}
	}
	return lists.Union(files)
}

// editsToWeigh returns some edits of the version, each in another file. The shortest paths come
// first, since copies lie deeper than what they were made from.
func (c Candidate) editsToWeigh() []manifests.Edit {
	edits := slices.DeleteFunc(slices.Clone(c.Change.Edits), func(edit manifests.Edit) bool { return edit.Old == "" || edit.Derived })
	slices.SortStableFunc(edits, func(a, b manifests.Edit) int {
		return cmp.Or(
			firstIf(slices.Contains(c.Files, a.File), slices.Contains(c.Files, b.File)),
			cmp.Compare(len(a.File), len(b.File)), cmp.Compare(a.File, b.File),
			firstIf(a.Old == c.From, b.Old == c.From),
		)
	})
	edits = slices.CompactFunc(edits, func(a, b manifests.Edit) bool { return a.File == b.File })
	return edits[:min(len(edits), maxWeighed)]
}

// WeighUpkeep notes what the log says of the offer. Its best kept line speaks for it.
func (o *Offer) WeighUpkeep(log history.Log) {
	var all []upkeep
	for _, s := range o.Steps {
		for _, edit := range s.editsToWeigh() {
			all = append(all, upkeepOf(log.Trail(edit.File, edit.Line), edit.Old))
		}
	}
	if len(all) > 0 {
		o.upkeep = slices.Max(all)
	}
}

func upkeepOf(trail history.Trail, pinned string) upkeep {
	bumps := trail.Bumps(pinned)
	switch {
	case len(bumps) == 0 && trail.Origin != nil && isLarge(trail.Origin.Commit), len(bumps) > 0 && isSync(bumps[0]):
		return setBySync
	case len(bumps) > 0 && bumps[0].IsDown():
		return neverBumped
	}
	switch kept := len(slices.DeleteFunc(bumps, func(b history.Bump) bool { return isSync(b) || b.IsDown() })); {
	case kept >= oftenBumps:
		return bumpedOften
	case kept > 0:
		return bumpedBefore
	}
	return neverBumped
}

// isLarge is false of a repository's first commit, which has every file whatever its kind.
func isLarge(commit *history.Commit) bool { return commit.Changed >= syncFiles && commit.Parent != "" }

// isSync spares a bump that is large only because the version stands in many files.
func isSync(b history.Bump) bool { return isLarge(b.Commit) && !b.IsAlone() }
