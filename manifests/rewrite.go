package manifests

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Rewrite returns the files as the changes leave them, and writes nothing. It
// checks the old bytes first, and afterwards that a scan reads the new pins.
func (inv *Inventory) Rewrite(changes ...Change) ([]File, error) {
	byFile := map[string][]Edit{}
	var pins []Pin
	for _, change := range changes {
		if change.Err != nil {
			return nil, change.Err
		}
		for _, edit := range change.Edits {
			byFile[edit.File] = append(byFile[edit.File], edit)
		}
		pins = append(pins, change.Pins...)
	}
	var files []File
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		file, err := inv.splice(path, inOrder(byFile[path]))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, inv.confirm(files, pins)
}

// splice makes the edits of one file.
func (inv *Inventory) splice(path string, edits []Edit) (File, error) {
	old, err := fs.ReadFile(inv.fsys, path)
	if err != nil {
		return File{}, err
	}
	file, err := source.Decode(path, old)
	if file == nil || err != nil {
		return File{}, fmt.Errorf("%s is no longer text; run bumper again", path)
	}
	var text strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Offset < done {
			return File{}, fmt.Errorf("%s:%d: two components need different versions here; move one at a time with --only, or put them in lockstep", path, edit.Line)
		}
		if edit.Offset > len(file.Text) || !strings.HasPrefix(file.Text[edit.Offset:], edit.Old) {
			return File{}, fmt.Errorf("%s:%d: the file changed after it was scanned; run bumper again", path, edit.Line)
		}
		text.WriteString(file.Text[done:edit.Offset])
		text.WriteString(edit.New)
		done = edit.Offset + len(edit.Old)
	}
	text.WriteString(file.Text[done:])
	content, err := file.Encode(text.String())
	return File{Path: path, Old: old, New: content}, err
}

// confirm scans the edited files, with the others that their pins depend on.
func (inv *Inventory) confirm(files []File, want []Pin) error {
	edited := fstest.MapFS{}
	for _, file := range files {
		edited[file.Path] = &fstest.MapFile{Data: file.New}
	}
	added := map[string]bool{}
	for _, pin := range want {
		if added[pin.File] {
			continue
		}
		added[pin.File] = true
		for _, path := range inv.scanned.Context[pin.File] {
			if edited[path] == nil {
				data, err := fs.ReadFile(inv.fsys, path)
				if err != nil {
					return err
				}
				edited[path] = &fstest.MapFile{Data: data}
			}
		}
	}
	tree, _, err := source.List(context.Background(), edited, nil)
	if err != nil {
		return err
	}
	after, err := formats.Read(context.Background(), tree, formats.Options{Patterns: inv.patterns})
	if err != nil {
		return err
	}
	read := map[pinKey]bool{}
	for _, pin := range after {
		read[pinKey{tag: pin.Tag, file: pin.File.Path, line: pin.Line().Number}] = true
	}
	for _, pin := range want {
		if !read[pinKey{tag: pin.Tag, file: pin.File, line: pin.Line}] {
			return fmt.Errorf("%s:%d: after the edit this would not read as %s %s; edit it by hand", pin.File, pin.Line, pin.Image, pin.Tag)
		}
	}
	return nil
}
