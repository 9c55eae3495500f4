package report

import (
	"fmt"
	"path"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bumper/bumper/manifests"
)

// Diff is the unified diff of files, as git apply and patch -p1 read it.
func Diff(files []manifests.File) string {
	var diff strings.Builder
	for _, file := range files {
		before := diffLabel("a/" + file.Path)
		if path.Ext(file.Path) == ".tgz" {
			fmt.Fprintf(&diff, "Not shown: %s\n", wholeFile(file, diffLabel(file.Path)))
			continue
		}
		if file.Old == nil {
			before = "/dev/null"
		}
		old := string(file.Old)
		// The only error is edits that overlap or lie outside the text.
		text, _ := udiff.ToUnified(before, diffLabel("b/"+file.Path), old, changedLines(old, string(file.New)), udiff.DefaultContextLines)
		diff.WriteString(text)
	}
	return diff.String()
}

// changedLines pairs the lines off where it can, as it can after any bump.
// The general search gives up after some fifty changes, and then shows the
// rest of the file as changed.
func changedLines(before, after string) (edits []udiff.Edit) {
	old, changed := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	if len(old) != len(changed) {
		return udiff.Lines(before, after)
	}
	offset := 0
	for i, line := range old {
		switch last := len(edits) - 1; {
		case line == changed[i]:
		case last >= 0 && edits[last].End == offset:
			edits[last].End += len(line)
			edits[last].New += changed[i]
		default:
			edits = append(edits, udiff.Edit{Start: offset, End: offset + len(line), New: changed[i]})
		}
		offset += len(line)
	}
	return edits
}

// diffLabel writes a path as git does: in C quotes if it needs them, and ended
// by a tab if a space would otherwise end it.
func diffLabel(path string) string {
	var quoted strings.Builder
	for _, b := range []byte(path) {
		if b < ' ' || b == 0x7f || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	switch {
	case quoted.Len() != len(path):
		return `"` + quoted.String() + `"`
	case strings.Contains(path, " "):
		return path + "\t"
	}
	return path
}
