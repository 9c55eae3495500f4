// Package finish works out what is derived from a version: checksums, locks, copies, and lines
// that moved with it before. It repeats for the new version only what it has proved on the old.
package finish

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Edit replaces the bytes Old at Offset in File with New.
type Edit struct {
	File     string
	Line     int
	Offset   int
	Old, New string
	Reason   string
	Derived  bool
}

// NewEdit words the reason, and finds the line.
func NewEdit(file *source.File, offset int, old, replacement string, why reason.Reason) Edit {
	return Edit{File: file.Path, Line: file.LineAt(offset).Number, Offset: offset, Old: old, New: replacement, Reason: why.String()}
}

// File is a whole file before and after. Old is nil for one that is added.
type File struct {
	Path     string
	Old, New []byte
	Removed  bool
}

// Task is something that a person must still do.
type Task struct {
	File string
	Line int
	Text string
}

// Upstream fetches what the derived lines come from. An error that asking again would not
// cure is fs.ErrNotExist.
type Upstream interface {
	// Release takes a tag with or without its v.
	Release(ctx context.Context, repository, tagPrefix, tag string) (Release, error)
	Commit(ctx context.Context, repository, tagPrefix, tag string) (string, error)
	Digest(ctx context.Context, image, tag string) (string, error)
	// Sums returns the SHA-256 and the SHA-512 of a download, in hexadecimal.
	Sums(ctx context.Context, url string) ([]string, error)
	Read(ctx context.Context, url string) ([]byte, error)
	Chart(ctx context.Context, chart, version string) ([]byte, error)
}

// Release is a release's files.
type Release struct {
	// Tag is whole, and as the project spells it.
	Tag string
	// Assets has, by name, the digest that the host states, or "".
	Assets map[string]string
}

// Job is one move, while it is finished.
type Job struct {
	*Index
	Pins []*formats.Pin
	To   string
	// Upstream is nil offline.
	Upstream Upstream
	// Within accepts the files that may be edited.
	Within func(file string) bool
	// Others are the places that state the old version and are not edited.
	Others []companion.Finding
	// Unrelated has more of those, which only history can make edits of.
	Unrelated []companion.Unrelated

	Edits []Edit
	Files []File
	Tasks []Task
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
	if task := (Task{file, line, fmt.Sprintf(format, args...)}); !slices.Contains(j.Tasks, task) {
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
	return slices.IndexFunc(j.Edits, func(e Edit) bool { return e.File == file && e.Offset < end && start < e.Offset+len(e.Old) })
}

// uses returns the URLs and git references that the edits change.
func (j *Job) uses() (changed []*formats.Use) {
	for _, edit := range j.Edits {
		for _, use := range j.UsesAt(edit.File, edit.Offset, edit.Offset+len(edit.Old)) {
			if !slices.Contains(changed, use) {
				changed = append(changed, use)
			}
		}
	}
	return changed
}

// Renewed returns text with the new version in place of the old.
func Renewed(text, from, to string) string {
	from, to = bare(from), bare(to)
	for _, sign := range []string{"+", "%2B", "-"} {
		if spelled := strings.ReplaceAll(from, "+", sign); strings.Contains(text, spelled) {
			return replaceVersion(text, spelled, strings.ReplaceAll(to, "+", sign))
		}
	}
	return replaceVersion(text, firstVersion.FindString(from), firstVersion.FindString(to))
}

// replaceVersion leaves a longer number that has the old one in it.
func replaceVersion(text, old, replacement string) string {
	if old == "" {
		return text
	}
	whole := regexp.MustCompile(`(^|[^\d.]|\D\.|%2[Ff])` + regexp.QuoteMeta(old) + `($|[^\d.]|\.\D|\.$)`)
	return whole.ReplaceAllString(text, "${1}"+replacement+"${2}")
}

func (j *Job) renewed(text string) string { return Renewed(text, j.from(), j.To) }

func bare(tag string) string { return strings.TrimPrefix(tag, "v") }

var (
	firstVersion = regexp.MustCompile(`\d+(?:\.\d+)+`)
	numberOrHash = regexp.MustCompile(`[0-9a-fA-F]{32,}|\d+(?:\.\d+)*(?:-(?:alpha|beta|rc)\.?\d*)?`)
)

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
