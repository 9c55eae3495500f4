package inventory

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// Rewrite returns the files as the changes leave them, and writes nothing. It
// checks the old bytes first, and afterwards that a scan reads the new pins.
func (inv *Inventory) Rewrite(changes ...manifests.Change) ([]manifests.File, error) {
	byFile, isShifted := map[string][]manifests.Edit{}, map[string]bool{}
	var pins []manifests.Pin
	var files []manifests.File
	for _, change := range changes {
		if change.Err != nil {
			return nil, change.Err
		}
		for _, edit := range change.Edits {
			byFile[edit.File] = append(byFile[edit.File], edit)
			isShifted[edit.File] = isShifted[edit.File] || strings.ContainsAny(edit.Old+edit.New, "\r\n")
		}
		pins, files = append(pins, change.Pins...), append(files, change.Files...)
	}
	texts := map[string]string{}
	// A lock is made from its chart's file, so it comes after.
	lockLast := strings.NewReplacer(".lock", ".yaml.lock")
	for _, path := range slices.SortedFunc(maps.Keys(byFile), func(a, b string) int { return cmp.Compare(lockLast.Replace(a), lockLast.Replace(b)) }) {
		file, err := inv.splice(path, withoutYielding(inOrder(byFile[path])), texts)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	files = withArchivesSettled(files)
	return files, inv.confirm(files, pins, isShifted)
}

// withArchivesSettled sorts the files. Where several changes move aliases of one chart, each archive is
// added once, and none is removed that another alias has moved to.
func withArchivesSettled(files []manifests.File) []manifests.File {
	charts := map[string]string{}
	for _, file := range files {
		if finish.LockOf(file.Path) != "" {
			charts[path.Dir(file.Path)] = string(file.New)
		}
	}
	files = slices.DeleteFunc(files, func(file manifests.File) bool {
		return file.Removed && finish.NeedsArchive(charts[path.Dir(path.Dir(file.Path))], file.Path)
	})
	slices.SortFunc(files, func(a, b manifests.File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b manifests.File) bool { return a.Path == b.Path })
}

// withoutYielding drops each derived edit whose bytes, but for a v, another edit has too. Of two derived
// versions the higher stays, so a chart that several changes raise takes the largest step.
func withoutYielding(edits []manifests.Edit) []manifests.Edit {
	kept := make([]manifests.Edit, 0, len(edits))
	for _, edit := range edits {
		last := len(kept) - 1
		switch {
		case last < 0 || kept[last].Offset+len(kept[last].Old) != edit.Offset+len(edit.Old) || edit.Old == "" || version.Bare(kept[last].Old) != version.Bare(edit.Old):
			kept = append(kept, edit)
		case edit.Derived && kept[last].Derived && isHigher(edit.New, kept[last].New):
			kept[last] = edit
		case edit.Derived:
		case kept[last].Derived:
			kept[last] = edit
		default:
			kept = append(kept, edit)
		}
	}
	return kept
}

func isHigher(a, b string) bool {
	x, y := version.Parse(a), version.Parse(b)
	return x.Versioned() && y.Versioned() && version.Compare(x, y) > 0
}

// splice makes the edits of one file. charts has the edited text of each chart so far, by its lock.
func (inv *Inventory) splice(path string, edits []manifests.Edit, charts map[string]string) (manifests.File, error) {
	old, err := fs.ReadFile(inv.fsys, path)
	if err != nil {
		return manifests.File{}, err
	}
	file, err := source.Decode(path, old)
	if file == nil || err != nil {
		return manifests.File{}, fmt.Errorf("%s is no longer text; run bumper again", path)
	}
	var text strings.Builder
	text.Grow(len(file.Text))
	done := 0
	for _, edit := range edits {
		if edit.Offset < done {
			return manifests.File{}, fmt.Errorf("%s:%d: two components need different versions here; move one at a time with --only, or put them in lockstep", path, edit.Line)
		}
		if edit.Offset > len(file.Text) || !strings.HasPrefix(file.Text[edit.Offset:], edit.Old) {
			return manifests.File{}, fmt.Errorf("%s:%d: the file changed after it was scanned; run bumper again", path, edit.Line)
		}
		text.WriteString(file.Text[done:edit.Offset])
		text.WriteString(edit.New)
		done = edit.Offset + len(edit.Old)
	}
	text.WriteString(file.Text[done:])
	edited := text.String()
	// Several changes may have moved dependencies of one chart.
	if chart, isLock := charts[path]; isLock {
		written, wanted := finish.LockDigest(chart, edited)
		edited = strings.Replace(edited, written, wanted, 1)
	} else if lock := finish.LockOf(path); lock != "" {
		charts[lock] = edited
	}
	content, err := file.Encode(edited)
	return manifests.File{Path: path, Old: old, New: content}, err
}

// confirm scans the edited files, with the others that their pins depend on.
// Lines do not count in a file whose edits add or remove some.
func (inv *Inventory) confirm(files []manifests.File, want []manifests.Pin, isShifted map[string]bool) error {
	edited := fstest.MapFS{}
	for _, file := range files {
		edited[file.Path] = &fstest.MapFile{Data: file.New}
	}
	// A URL has the v that its release has, whichever the pin had.
	placeOf := func(kind manifests.Kind, tag, file string, line int) pinKey {
		if kind == manifests.Release {
			tag = version.Bare(tag)
		}
		if isShifted[file] {
			line = 0
		}
		return pinKey{tag: tag, file: file, line: line}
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
	tree := source.Of(edited, slices.Sorted(maps.Keys(edited)))
	after, err := scan.Read(context.Background(), tree, scan.Options{Patterns: inv.patterns})
	if err != nil {
		return err
	}
	read := map[pinKey]bool{}
	for _, pin := range after {
		// A version whose upstream other files name has no kind yet.
		for _, kind := range []manifests.Kind{pin.Kind, cmp.Or(pin.Kind, manifests.Release)} {
			read[placeOf(kind, pin.Tag, pin.File.Path, pin.Line().Number)] = true
		}
	}
	for _, pin := range want {
		if !read[placeOf(pin.Kind, pin.Tag, pin.File, pin.Line)] {
			return fmt.Errorf("%s:%d: after the edit this would not read as %s %s; edit it by hand", pin.File, pin.Line, pin.Upstream, pin.Tag)
		}
	}
	return nil
}
