package source

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
)

// Place is one byte of a tree.
type Place struct {
	Path   string
	Offset int
}

// Line is one line of a file, without its ending.
type Line struct {
	Number int
	Start  int
	Text   string
}

// Compare orders places by path, then offset.
func (p Place) Compare(other Place) int {
	return cmp.Or(cmp.Compare(p.Path, other.Path), cmp.Compare(p.Offset, other.Offset))
}

// Indent returns the width of the line's leading white space.
func (l Line) Indent() (width int) {
	const eight = "        "
	for len(l.Text) >= width+len(eight) && l.Text[width:width+len(eight)] == eight {
		width += len(eight)
	}
	for width < len(l.Text) && (l.Text[width] == ' ' || l.Text[width] == '\t') {
		width++
	}
	return width
}

// Position returns path:line for an offset in the file.
func (f *File) Position(offset int) string {
	return fmt.Sprintf("%s:%d", f.Path, f.LineAt(offset).Number)
}

// At returns the place of an offset in the file.
func (f *File) At(offset int) Place { return Place{f.Path, offset} }

func (f *File) starts() []int {
	f.indexOnce.Do(func() {
		start := len(f.Text) - len(strings.TrimPrefix(f.Text, "\ufeff"))
		text := f.Text
		if strings.Contains(text, "\r") && strings.Count(text, "\r") > strings.Count(text, "\r\n") {
			text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text) // a lone CR ends a line too
		}
		starts := make([]int, strings.Count(text, "\n")+1)
		for i := range starts {
			starts[i] = start
			start += strings.IndexByte(text[start:], '\n') + 1
		}
		f.lineStarts = starts
	})
	return f.lineStarts
}

// LineCount returns the number of the last line.
func (f *File) LineCount() int { return len(f.starts()) }

// Line returns line number, counted from 1; outside the file its text is empty.
func (f *File) Line(number int) Line {
	starts := f.starts()
	if number < 1 || number > len(starts) {
		return Line{Number: number}
	}
	end := len(f.Text)
	if number < len(starts) {
		end = starts[number]
	}
	start := starts[number-1]
	for end > start && (f.Text[end-1] == '\n' || f.Text[end-1] == '\r') {
		end--
	}
	return Line{Number: number, Start: start, Text: f.Text[start:end]}
}

// LineAt returns the line that holds offset.
func (f *File) LineAt(offset int) Line {
	index, found := slices.BinarySearch(f.starts(), offset)
	if found {
		index++
	}
	return f.Line(index)
}

// Lines yields every line in order.
func (f *File) Lines(yield func(Line) bool) {
	for number := 1; number <= f.LineCount(); number++ {
		if !yield(f.Line(number)) {
			return
		}
	}
}

// LinesWith yields the lines that hold a word, for each word in turn. It is cheap where there are few.
func (f *File) LinesWith(words ...string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for _, word := range words {
			for from := 0; ; {
				at := naming.Index(f.Text[from:], word)
				if at < 0 {
					break
				}
				line := f.LineAt(from + at)
				if from = line.Start + len(line.Text); !yield(line) {
					return
				}
			}
		}
	}
}
