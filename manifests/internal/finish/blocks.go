package finish

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
)

const (
	// maxHeaders is how many levels of indentation are read around a sum.
	maxHeaders = 4
	// largestRecord is how many lines a block may have and still be about one thing.
	largestRecord = 40
)

// block is the lines from one number to another.
type block struct{ first, last int }

func (b block) has(number int) bool { return b.first <= number && number <= b.last }

func (b block) hasAny(numbers []int) bool { return slices.ContainsFunc(numbers, b.has) }

func (b block) text(file *source.File) string {
	last := file.Line(b.last)
	return file.Text[file.Line(b.first).Start : last.Start+len(last.Text)]
}

func isBlank(line source.Line) bool { return line.Indent() == len(line.Text) }

// blocksAround returns a line, the indented blocks and the paragraph that hold it, and the whole
// file, from the smallest up.
func blocksAround(file *source.File, line source.Line) []block {
	blocks := []block{{line.Number, line.Number}, {1, file.LineCount()}}
	for _, header := range append(headersOf(file, line), line) {
		blocks = append(blocks, block{header.Number, lastLineOf(file, header).Number})
	}
	paragraph := block{line.Number, line.Number}
	for !isBlank(file.Line(paragraph.first - 1)) {
		paragraph.first--
	}
	for !isBlank(file.Line(paragraph.last + 1)) {
		paragraph.last++
	}
	blocks = append(blocks, paragraph)
	slices.SortStableFunc(blocks, func(a, b block) int { return (a.last - a.first) - (b.last - b.first) })
	return slices.Compact(blocks)
}

// headersOf returns the lines that open the blocks around a line, the innermost first.
func headersOf(file *source.File, line source.Line) (headers []source.Line) {
	for line = headerOf(file, line); line.Number > 0 && len(headers) < maxHeaders; line = headerOf(file, line) {
		headers = append(headers, line)
	}
	return headers
}

// headerOf returns the line that opens the block around a line, or an empty one.
func headerOf(file *source.File, line source.Line) source.Line {
	const farthest = 2000
	for number := line.Number - 1; number > max(0, line.Number-farthest) && line.Indent() > 0; number-- {
		if above := file.Line(number); above.Indent() < line.Indent() && !isBlank(above) && !above.IsComment() {
			return above
		}
	}
	return source.Line{}
}

// lastLineOf returns where a block ends: with what is indented below its header, and its closing bracket.
func lastLineOf(file *source.File, header source.Line) source.Line {
	last := header
	for number := header.Number + 1; number <= file.LineCount(); number++ {
		switch next := file.Line(number); {
		case isBlank(next):
		case next.Indent() > header.Indent():
			last = next
		case last != header && next.Indent() == header.Indent() && strings.ContainsAny(next.Text[next.Indent():][:1], "}]);"):
			return next
		default:
			return last
		}
	}
	return last
}
