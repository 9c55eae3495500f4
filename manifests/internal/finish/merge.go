package finish

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/bumper/bumper/manifests/internal/source"
)

// hunk replaces the lines from start to end, counted from 0.
type hunk struct {
	start, end int
	lines      []string
}

// linesOf drops what an editor may change: line endings, trailing spaces and a byte order mark.
func linesOf(text string) []string {
	lines := strings.Split(strings.TrimSuffix(source.Normalize(text), "\n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t")
	}
	return lines
}

// hunksBetween uses an anchored diff, whose time is in proportion to the size also for long files of CRDs.
func hunksBetween(before, after []string) (hunks []hunk) {
	text := func(lines []string) []byte { return []byte(strings.Join(lines, "\n") + "\n") }
	const headerLines = 3
	unified := strings.Split(string(diff.Diff("a", text(before), "b", text(after))), "\n")
	at, isOpen := 0, false
	for _, line := range unified[min(headerLines, len(unified)):] {
		isChange := strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+")
		if isChange && !isOpen {
			hunks = append(hunks, hunk{start: at, end: at})
		}
		switch isOpen = isChange; {
		case strings.HasPrefix(line, "@@"):
			_, _ = fmt.Sscanf(line, "@@ -%d", &at) // the library writes no other form
			at--
		case strings.HasPrefix(line, "+"):
			hunks[len(hunks)-1].lines = append(hunks[len(hunks)-1].lines, line[1:])
		case isChange:
			at++
			hunks[len(hunks)-1].end = at
		default:
			at++
		}
	}
	return hunks
}

func removedBy(hunks []hunk) (lines int) {
	for _, h := range hunks {
		lines += h.end - h.start
	}
	return lines
}

func (h hunk) growth() int { return len(h.lines) - (h.end - h.start) }

// clashes also holds for hunks that only touch, unless each replaces line by line: what one
// adds at the edge of a block that the other removes would land in the wrong block.
func (h hunk) clashes(other hunk) bool {
	if h.growth() == 0 && other.growth() == 0 {
		return h.start < other.end && other.start < h.end
	}
	return h.start <= other.end && other.start <= h.end
}

// merge returns upstream's hunks, moved to the lines of our file, and our lines at which the two conflict.
func merge(ours, theirs []hunk) (taken []hunk, conflicts []int) {
	shift := 0
	for _, h := range theirs {
		for len(ours) > 0 && ours[0].end <= h.start && !ours[0].clashes(h) {
			shift, ours = shift+ours[0].growth(), ours[1:]
		}
		switch {
		case len(ours) == 0 || !ours[0].clashes(h):
			taken = append(taken, hunk{h.start + shift, h.end + shift, h.lines})
		case ours[0].start != h.start || ours[0].end != h.end || !slices.Equal(ours[0].lines, h.lines):
			conflicts = append(conflicts, ours[0].start+shift+1)
		}
	}
	return taken, slices.Compact(conflicts)
}
