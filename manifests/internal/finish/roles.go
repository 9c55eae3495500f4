package finish

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
)

// KeepToOwnFiles takes back the edits of files that are not the repository's to change, and those of
// a generated file that would move only in part. It returns those files.
func (j *Job) KeepToOwnFiles() (left []string) {
	for _, name := range j.editedFiles() {
		role := j.scanned.RoleOf(name).Role
		isPartial := j.isGenerated(name) && j.leavesPartOf(name)
		// A skipped pin is among those of a move only where a person has asked for it with set.
		isSetByHand := slices.ContainsFunc(j.Pins, func(pin *claim.Claim) bool { return pin.Home().Path == name && pin.Skip.IsSet() && !pin.MovesAlong })
		if role.IsEditable() && !isPartial || isSetByHand {
			continue
		}
		isAskedFor := func(e manifests.Edit) bool { return e.Reason == reason.Included.String() && role != claim.Encrypted }
		j.Edits = slices.DeleteFunc(j.Edits, func(e manifests.Edit) bool { return e.File == name && !isAskedFor(e) })
		if isPartial {
			j.leaveGenerated(name, "it still has "+j.from())
		}
		left = append(left, name)
	}
	return left
}

// leavesPartOf tells whether a file would go on stating the old version, or the old digest.
func (j *Job) leavesPartOf(name string) bool {
	isLeft := func(other companion.Finding) bool {
		return other.File.Path == name && other.Reason.IsSet() && j.editAt(name, other.Offset, other.Offset+len(other.Old)) < 0
	}
	movesPin := slices.ContainsFunc(j.Pins, func(pin *claim.Claim) bool { return pin.File.Path == name })
	// A digest beside another version is of another image.
	staysOld := func(pin claim.Claim) bool {
		number := version.FirstDotted(pin.Tag)
		isOfOldVersion := number == version.FirstDotted(j.from()) || number == "" && pin.Digest != ""
		return pin.File.Path == name && isOfOldVersion && !j.editsAny(slices.Concat(pin.TagText, pin.DigestText))
	}
	return slices.ContainsFunc(j.Others, isLeft) || !movesPin && slices.ContainsFunc(j.scanned.Pins, staysOld)
}

func (j *Job) editsAny(text values.Text) bool {
	return slices.ContainsFunc(text, func(part values.Part) bool {
		return part.File != nil && j.editAt(part.File.Path, part.Offset, part.Offset+len(part.Text)) >= 0
	})
}

// NameRefreshes leaves to a person each command that fetches a copy at a version which is edited.
func (j *Job) NameRefreshes() {
	for _, refresh := range j.scanned.Refreshes {
		isLeft := slices.ContainsFunc(j.Tasks, func(t manifests.Task) bool { return t.File == refresh.Path })
		if j.editsAny(values.Text{refresh.Version}) && !isLeft && !slices.Contains(j.editedFiles(), refresh.Path) {
			j.leave(refresh.Path, 0, "Refresh this copy: run %s.", refresh.Command)
		}
	}
}

// leaveGenerated names the command that writes the file, where one is known.
func (j *Job) leaveGenerated(name, why string) {
	if slices.ContainsFunc(j.Tasks, func(t manifests.Task) bool { return t.File == name }) {
		return
	}
	j.leave(name, 0, "Generate this file again%s: %s.", j.withGenerator(name, j.noticeOf(name)), why)
}
