package manifests

import (
	"regexp"
	"slices"
	"strings"
)

// Lines selects the lines that match Pattern in the files that match one of
// the Paths globs. Either may be empty, and then selects all.
type Lines struct {
	Paths   []string
	Pattern *regexp.Regexp
}

// Change is what one Move does to the tree.
type Change struct {
	Edits []Edit
	// Files are whole files that are added or removed.
	Files []File
	// Unfinished is what a person must do before the change is complete.
	Unfinished []Task
	// Pins are the moved pins as they read after the edits.
	Pins []Pin
	// Mentions are lines that may belong to the component, left for a person.
	Mentions []Mention
	// Notes are what a person must know or do to deploy the result.
	Notes []string
	// Err says why the move cannot be made; there are then no edits.
	Err error
}

// Paths returns the files that the change edits, adds or removes, each once.
func (c Change) Paths() (paths []string) {
	for _, edit := range c.Edits {
		paths = append(paths, edit.File)
	}
	for _, file := range c.Files {
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Edit replaces the bytes Old at Offset in File with New.
type Edit struct {
	File     string
	Line     int
	Offset   int
	Old, New string
	Reason   string
	// Derived is set for an edit that is worked out again, or gives way, where another change edits the same bytes.
	Derived bool
}

// Task is something that a person must still do.
type Task struct {
	File string
	Line int
	Text string
	// Stale is text that the file must lose, such as an old checksum. It may be empty.
	Stale string
}

// IsDoneIn tells whether a command that changed the task's file to this content has done the task.
func (t Task) IsDoneIn(content []byte) bool {
	return t.Stale == "" || !strings.Contains(string(content), t.Stale)
}

// Mention is a line that is left as it is.
type Mention struct {
	File   string
	Line   int
	Text   string
	Reason string
	// MayChange is set where a person should look. Of the others the Reason says why they stay.
	MayChange bool
}

// File is the content of one file before and after its edits. Old is nil for a file that is added.
type File struct {
	Path     string
	Old, New []byte
	Removed  bool
}

// Disagreement is a line that states another version than its component's pin.
type Disagreement struct {
	File    string
	Line    int // 0 when it concerns the whole file
	Name    string
	Message string
}
