package finish

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

func isSnapshot(name string) bool { return path.Base(path.Dir(name)) == "__snapshot__" }

// FollowSnapshots renews what helm-unittest has recorded of an edited chart. A snapshot is rendered from
// the chart alone, so a value that the chart no longer has anywhere can only have come from the edited bytes.
func (j *Job) FollowSnapshots() {
	var folders []string
	byChart := map[string][]manifests.Edit{}
	for _, edit := range j.Edits {
		if folder, isInChart := j.tree.ChartFolder(edit.File); isInChart && isRendered(edit.File) && strings.Count(edit.Old, ".") >= 2 {
			if byChart[folder] = append(byChart[folder], edit); len(byChart[folder]) == 1 {
				folders = append(folders, folder)
			}
		}
	}
	for _, folder := range folders {
		files := j.tree.Paths
		if folder != "." {
			files = j.tree.Below(folder)
		}
		for _, name := range files {
			if isSnapshot(name) && j.file(name) != nil && j.Within(name) {
				j.followSnapshot(j.file(name), folder, files, byChart[folder])
			}
		}
	}
}

// isRendered is true of the files of a chart that its output may come from, its tests' own values among them.
func isRendered(name string) bool { return naming.IsLive(name) && !isSnapshot(name) }

func (j *Job) followSnapshot(snapshot *source.File, folder string, files []string, edits []manifests.Edit) {
	leave := func(why string) {
		j.leave(snapshot.Path, 0, "Record this snapshot again with helm unittest -u %s: %s.", folder, why)
	}
	for _, edit := range edits {
		old, renewed := version.Bare(edit.Old), version.Bare(strings.Trim(edit.New, `"`))
		stated := j.unedited(snapshot, old)
		goesElsewhere := func(other manifests.Edit) bool {
			return version.Bare(other.Old) == old && version.Bare(strings.Trim(other.New, `"`)) != renewed
		}
		keepsOld := func(name string) bool {
			return isRendered(name) && j.file(name) != nil && len(j.unedited(j.file(name), old)) > 0
		}
		switch {
		case len(stated) == 0:
		case slices.ContainsFunc(edits, goesElsewhere) || slices.ContainsFunc(files, keepsOld):
			leave("it has " + old + ", which may come from another line")
		default:
			for _, offset := range stated {
				j.derive(snapshot, offset, old, renewed, reason.Snapshot.With(path.Base(edit.File)))
			}
			if snapshot.HasAny("checksum/") {
				leave("its checksums may change")
			}
		}
	}
}

// unedited returns where a file states a whole version that no edit covers, outside comments.
func (j *Job) unedited(file *source.File, wanted string) (offsets []int) {
	number := version.FirstDotted(wanted)
	for line := range file.LinesWith(wanted) {
		for start, end := range version.NumbersIn(line.Text) {
			offset := line.Start + start - strings.Index(wanted, number)
			isWanted := line.Text[start:end] == number && offset >= line.Start && strings.HasPrefix(file.Text[offset:], wanted)
			if isWanted && !line.InComment(offset) && j.editAt(file.Path, offset, offset+len(wanted)) < 0 {
				offsets = append(offsets, offset)
			}
		}
	}
	return offsets
}
