package source

import (
	"bytes"
	"strings"
)

// Unix returns the text as parsers want it, with each byte at its offset: a byte order
// mark and each CR become LF.
func (f *File) Unix() []byte { return f.UnixBetween(0, len(f.Text)) }

// UnixBetween is a part of Unix that does not end within a line's ending.
func (f *File) UnixBetween(start, end int) []byte {
	text := []byte(f.Text[start:end])
	if start == 0 && bytes.HasPrefix(text, []byte("\ufeff")) {
		copy(text, "\n\n\n")
	}
	for from := 0; ; from++ {
		at := bytes.IndexByte(text[from:], '\r')
		if at < 0 {
			return text
		}
		from += at
		if text[from] = '\n'; from > 0 && text[from-1] == '\\' && bytes.HasPrefix(text[from+1:], []byte("\n")) {
			copy(text[from-1:], " \\")
		}
	}
}

// Statements yields the lines, each with those that a backslash joins to it. As in a
// Dockerfile, a comment among those does not end the statement.
func (f *File) Statements(yield func(Line) bool) {
	for number := 1; number <= f.LineCount(); number++ {
		statement := f.Line(number)
		for last := statement; number < f.LineCount() && !statement.IsComment(); {
			if text := strings.TrimSpace(last.Text); !strings.HasSuffix(text, `\`) && (last.Number == statement.Number || !strings.HasPrefix(text, "#")) {
				break
			}
			number++
			last = f.Line(number)
			statement.Text = f.Text[statement.Start : last.Start+len(last.Text)]
		}
		if !yield(statement) {
			return
		}
	}
}
