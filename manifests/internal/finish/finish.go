// Package finish works out what is derived from a version: checksums, locks, copies, and lines
// that moved with it before. It repeats for the new version only what it has proved on the old.
package finish

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// NewEdit words the reason, and finds the line.
func NewEdit(file *source.File, offset int, old, replacement string, why reason.Reason) manifests.Edit {
	return manifests.Edit{File: file.Path, Line: file.LineAt(offset).Number, Offset: offset, Old: old, New: replacement, Reason: why.String()}
}

// Job is one move, while it is finished.
type Job struct {
	*Index
	Pins []*claim.Claim
	To   string
	// Upstream is nil offline.
	Upstream manifests.Upstream
	// Within accepts the files that may be edited.
	Within func(file string) bool
	// Excludes, if set, is true of the lines that the user keeps out of the move.
	Excludes func(file, line string) bool
	// RaisesChart, if set, gives the reason to raise the version of the chart in a folder, or none.
	RaisesChart func(folder string) reason.Reason
	// Others are the places that state the old version and are not edited.
	Others []companion.Finding
	// Unrelated has more of those, which only history can make edits of.
	Unrelated []companion.Unrelated

	Edits []manifests.Edit
	Files []manifests.File
	Tasks []manifests.Task
	Notes []string

	// movedSums changed in the commit that last moved a pin.
	movedSums []string
}

func (j *Job) from() string { return j.Pins[0].Tag }

func (j *Job) edit(file *source.File, offset int, old, replacement string, why reason.Reason) {
	if old != replacement {
		j.Edits = append(j.Edits, NewEdit(file, offset, old, replacement, why))
	}
}

func (j *Job) leave(file string, line int, format string, args ...any) {
	if task := (manifests.Task{File: file, Line: line, Text: fmt.Sprintf(format, args...)}); !slices.Contains(j.Tasks, task) {
		j.Tasks = append(j.Tasks, task)
	}
}

// editedFiles lists each once, in order.
func (j *Job) editedFiles() (files []string) {
	for _, edit := range j.Edits {
		if len(files) == 0 || files[len(files)-1] != edit.File {
			files = append(files, edit.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// editAt returns the index of an edit that touches the bytes between two offsets, or -1.
func (j *Job) editAt(file string, start, end int) int {
	return slices.IndexFunc(j.Edits, func(e manifests.Edit) bool { return e.File == file && e.Offset < end && start < e.Offset+len(e.Old) })
}

// uses returns the URLs and git references that the edits change.
func (j *Job) uses() (changed []*claim.Use) {
	for _, edit := range j.Edits {
		for _, use := range j.UsesAt(edit.File, edit.Offset, edit.Offset+len(edit.Old)) {
			if !slices.Contains(changed, use) {
				changed = append(changed, use)
			}
		}
	}
	return changed
}

func (j *Job) renewed(text string) string { return version.Renewed(text, j.from(), j.To) }

var numberOrHash = regexp.MustCompile(`[0-9a-fA-F]{32,}|\d+(?:\.\d+)*(?:-(?:alpha|beta|rc)\.?\d*)?`)

// skeleton is the same for two lines that differ only in their versions and hashes.
func skeleton(line string) string { return numberOrHash.ReplaceAllString(strings.TrimSpace(line), "#") }

// lineEnding is what ends a line of the file.
func lineEnding(file *source.File) string {
	first, second := file.Line(1), file.Line(2)
	if file.LineCount() < 2 {
		return "\n"
	}
	return file.Text[first.Start+len(first.Text) : second.Start]
}
