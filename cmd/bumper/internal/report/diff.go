package report

import (
	"fmt"
	"path"
	"slices"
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
		old := linesOf(string(file.Old))
		changes := changedLines(old, string(file.Old), string(file.New))
		if len(changes) > 0 {
			fmt.Fprintf(&diff, "--- %s\n+++ %s\n", before, diffLabel("b/"+file.Path))
			writeHunks(&diff, old, changes)
		}
	}
	return diff.String()
}

func linesOf(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// replacement puts lines in the place of the old ones from start to end.
type replacement struct {
	start, end int
	lines      []string
}

// changedLines pairs the lines off where it can, as it can after any bump.
// The general search gives up after some fifty changes, and then shows the
// rest of the file as changed.
func changedLines(old []string, before, after string) (changes []replacement) {
	changed := linesOf(after)
	if len(old) != len(changed) {
		line, offset := 0, 0
		lineAt := func(at int) int {
			for ; offset < at; line++ {
				offset += len(old[line])
			}
			return line
		}
		for _, edit := range udiff.Lines(before, after) {
			changes = append(changes, replacement{lineAt(edit.Start), lineAt(edit.End), linesOf(edit.New)})
		}
		return changes
	}
	for i := 0; i < len(old); i++ {
		start := i
		for i < len(old) && old[i] != changed[i] {
			i++
		}
		if start < i {
			changes = append(changes, replacement{start, i, changed[start:i]})
		}
	}
	return changes
}

// writeHunks stands in for udiff.ToUnified, which counts the lines from the top for each change.
func writeHunks(diff *strings.Builder, old []string, changes []replacement) {
	const context = udiff.DefaultContextLines
	write := func(sign string, lines []string) {
		for _, line := range lines {
			if diff.WriteString(sign + line); !strings.HasSuffix(line, "\n") {
				diff.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	for shift := 0; len(changes) > 0; {
		size, gained := 0, 0
		for ; size < len(changes) && (size == 0 || changes[size].start <= changes[size-1].end+2*context); size++ {
			gained += len(changes[size].lines) - (changes[size].end - changes[size].start)
		}
		at, end := max(0, changes[0].start-context), min(len(old), changes[size-1].end+context)
		fmt.Fprintf(diff, "@@ -%s +%s @@\n", lineRange(at, end-at), lineRange(at+shift, end-at+gained))
		for _, change := range changes[:size] {
			write(" ", old[at:change.start])
			write("-", old[change.start:change.end])
			write("+", change.lines)
			at = change.end
		}
		write(" ", old[at:end])
		shift, changes = shift+gained, changes[size:]
	}
}

func lineRange(start, count int) string {
	if count == 1 {
		return fmt.Sprint(start + 1)
	}
	return fmt.Sprintf("%d,%d", start+min(count, 1), count)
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
