package history

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/bumper/bumper/manifests/internal/source"
)

// Diff is the lines in which two states of a file differ, with a few between them that do not.
// Each list is in the file's order.
type Diff struct {
	Removed []Line
	Added   []NewLine
}

// Line is one line of a file, without the blanks around it.
type Line struct {
	Number int
	Text   string
}

// NewLine is a line that a commit wrote.
type NewLine struct {
	Line
	// Old is the removed line that it replaced. Its Number is 0 if there is none.
	Old Line
}

// Gained is how many more times the file has a text than it had.
func (d Diff) Gained(text string) (count int) {
	for _, line := range d.Added {
		count += strings.Count(line.Text, text)
	}
	for _, line := range d.Removed {
		count -= strings.Count(line.Text, text)
	}
	return count
}

// Compare finds the lines that changed. Line endings, indentation and the encoding do not count.
func Compare(before, after []byte) (diff Diff) {
	if bytes.Equal(before, after) {
		return diff
	}
	old, present := linesOf(before), linesOf(after)
	hunks := joinNear(lcs.DiffLines(old, present))
	for _, hunk := range hunks {
		for i := hunk.Start; i < hunk.End; i++ {
			diff.Removed = append(diff.Removed, Line{i + 1, strings.Clone(old[i])}) // a clone lets go of the file
		}
		for i := hunk.ReplStart; i < hunk.ReplEnd; i++ {
			diff.Added = append(diff.Added, NewLine{Line: Line{i + 1, strings.Clone(present[i])}})
		}
	}
	taken := map[int]bool{}
	inEachHunk := func(key func(string) string) {
		removed, added := diff.Removed, diff.Added
		for _, hunk := range hunks {
			lost, gained := hunk.End-hunk.Start, hunk.ReplEnd-hunk.ReplStart
			pair(removed[:lost], added[:gained], key, taken)
			removed, added = removed[lost:], added[gained:]
		}
	}
	// A line took another version, or else was moved, or else was rewritten where it stands.
	inEachHunk(shapeOf)
	pair(diff.Removed, diff.Added, func(text string) string { return text }, taken)
	inEachHunk(func(string) string { return "" })
	return diff
}

// joinNear makes one hunk of those that few lines part. Where a line takes the version that its
// neighbour gives up, a diff would otherwise see one line that stayed.
func joinNear(hunks []lcs.Diff) (joined []lcs.Diff) {
	const maxGap = 3
	for _, hunk := range hunks {
		if last := len(joined) - 1; last >= 0 && hunk.Start-joined[last].End <= maxGap {
			joined[last].End, joined[last].ReplEnd = hunk.End, hunk.ReplEnd
		} else {
			joined = append(joined, hunk)
		}
	}
	return joined
}

// pair matches, in order, the lines not yet taken that have the same key, where both sides have as many.
func pair(removed []Line, added []NewLine, key func(string) string, taken map[int]bool) {
	if len(removed) == 0 || len(added) == 0 {
		return
	}
	lost, gained := map[string][]Line{}, map[string][]*NewLine{}
	for _, line := range removed {
		if !taken[line.Number] {
			k := key(line.Text)
			lost[k] = append(lost[k], line)
		}
	}
	for i, line := range added {
		if line.Old.Number == 0 {
			k := key(line.Text)
			gained[k] = append(gained[k], &added[i])
		}
	}
	for k, lines := range gained {
		if len(lines) == len(lost[k]) {
			for i, old := range lost[k] {
				lines[i].Old, taken[old.Number] = old, true
			}
		}
	}
}

// linesOf returns none for a file that is not text.
func linesOf(content []byte) []string {
	file, _ := source.Decode("", content)
	if file == nil {
		return nil
	}
	lines := make([]string, 0, file.LineCount())
	for line := range file.Lines {
		lines = append(lines, strings.TrimSpace(line.Text))
	}
	return lines
}

var versionOrHash = regexp.MustCompile(`\b(?:[0-9a-f]{32,}|v?\d[\w.+-]*)`)

// shapeOf is what stays of a line when it takes another version.
func shapeOf(text string) string {
	if len(text) > source.MaxLineLength || !strings.ContainsAny(text, "0123456789") {
		return text
	}
	return versionOrHash.ReplaceAllLiteralString(text, "0")
}
