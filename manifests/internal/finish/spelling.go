package finish

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"

	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// FollowSpelling gives each URL and git reference the v that the new release's tag has or lacks.
func (j *Job) FollowSpelling(published string) {
	done := map[source.Place]bool{}
	for _, use := range j.uses() {
		if len(use.Before) == 0 && len(use.URL) > 0 || len(use.Tag) == 0 || use.Tag[0].File == nil || use.Repository != j.Pins[0].Upstream {
			continue
		}
		at, wantsV := use.Tag[0], strings.HasPrefix(published, "v")
		if strings.HasPrefix(at.Text, "v") == wantsV {
			continue
		}
		// The variable may be in a file's name too, so a v goes before it where it can.
		if last := len(use.Before) - 1; wantsV && at.Variable != "" && last >= 0 && use.Before[last].File != nil {
			at = use.Before[last].Slice(len(use.Before[last].Text), len(use.Before[last].Text))
		}
		if done[at.Place()] {
			continue
		}
		done[at.Place()] = true
		switch i := slices.IndexFunc(j.Edits, func(e manifests.Edit) bool { return e.File == at.File.Path && e.Offset == at.Offset }); {
		case i >= 0:
			j.Edits[i].New = version.SpelledAs(published, j.Edits[i].New)
		case wantsV:
			j.edit(at.File, at.Offset, "", "v", reason.Respelled.With(published))
		default:
			j.edit(at.File, at.Offset, "v", "", reason.Respelled.With(published))
		}
	}
}
