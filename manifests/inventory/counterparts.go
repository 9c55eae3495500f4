package inventory

import (
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/finish"
)

// Pairs returns the pins that one build or one toolchain keeps on one release line.
func (inv *Inventory) Pairs() (pairs []manifests.Pair) {
	for _, pair := range inv.counterparts().Pairs {
		pairs = append(pairs, manifests.Pair{A: publicPin(pair.A), B: publicPin(pair.B), Parts: pair.Parts})
	}
	return pairs
}

// Limits returns the places that allow a pin only some versions. It is safe for concurrent use.
func (inv *Inventory) Limits(pin manifests.Pin) (limits []manifests.Limit) {
	for _, written := range inv.written[keyOf(pin)] {
		limits = append(limits, inv.counterparts().Limits[written]...)
	}
	return limits
}

// Libraries returns those of these names that stand closest to a pin. It is safe for concurrent use.
func (inv *Inventory) Libraries(pin manifests.Pin, names []string) []manifests.Library {
	written := inv.written[keyOf(pin)]
	if len(written) == 0 {
		return nil
	}
	return inv.libraries().Nearest(written[0].File, names)
}

// restate edits the places that spell the release line of the job's pins, where no other edit has.
func (inv *Inventory) restate(job *finish.Job) {
	for _, pin := range job.Pins {
		for _, r := range inv.counterparts().Restatements[pin] {
			line, renewed := r.File.LineAt(r.Offset), r.At(job.To)
			isEdited := slices.ContainsFunc(job.Edits, func(e manifests.Edit) bool {
				return e.File == r.File.Path && e.Offset < r.Offset+len(r.Old) && r.Offset < e.Offset+len(e.Old)
			})
			isLeftOut := !job.Within(r.File.Path) || job.Excludes != nil && job.Excludes(r.File.Path, line.Text)
			switch {
			case renewed == r.Old || isEdited || isLeftOut:
			case renewed == "":
				job.LeaveAt(r.File.At(r.Offset), "Replace %s with what stands for %s.", r.Old, job.To)
			default:
				job.Edits = append(job.Edits, finish.NewEdit(r.File, r.Offset, r.Old, renewed, r.Reason))
				note := fmt.Sprintf("Check that the packages and repositories which %s names are published for %s.", r.File.Path, renewed)
				if r.IsOthers && !slices.Contains(job.Notes, note) {
					job.Notes = append(job.Notes, note)
				}
			}
		}
	}
	job.Edits = inOrder(job.Edits)
}
