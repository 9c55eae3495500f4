// Package source lists and reads the text files of a repository.
package source

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	// MaxSize is several times the largest bundles of CRDs.
	MaxSize = 32 << 20
	// Git looks this far for a NUL before it calls a file text.
	binaryProbe = 8000
	// largeSize is the size from which a file is probed before it is read whole.
	largeSize = 256 << 10
)

// File is one text file. Offsets count bytes of Text.
type File struct {
	Path string
	Role Role
	Text string

	encoding   encoding.Encoding
	indexOnce  sync.Once
	lineStarts []int
	directives func() directives
}

// ErrTooLarge is a text file that is not read.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it, or list it under exclude in .bumper.yaml", MaxSize>>20)

// LineError is a fault at one line of a file.
type LineError struct {
	Line    int
	Message string
}

func (e *LineError) Error() string { return e.Message }

// Read returns the file at path, or nil for one that is not text.
func Read(fsys fs.FS, path string) (*File, error) {
	handle, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	info, err := handle.Stat()
	if err != nil {
		return nil, err
	}
	var data []byte
	if info.Size() > largeSize {
		data = make([]byte, binaryProbe)
		if _, err := io.ReadFull(handle, data); err != nil || isBinary(data) && utf16Of(data) == nil && RoleOf(path) != Manifest {
			return nil, err
		}
	}
	if info.Size() > MaxSize {
		return nil, ErrTooLarge
	}
	probed := len(data)
	data = append(data, make([]byte, int(info.Size())-probed)...)
	if _, err := io.ReadFull(handle, data[probed:]); err != nil {
		return nil, err
	}
	return Decode(path, data)
}

// Decode makes a File of data, or returns nil if data is not text.
func Decode(path string, data []byte) (*File, error) {
	file := &File{Path: path, Role: RoleOf(path), encoding: utf16Of(data)}
	if file.encoding != nil {
		var err error
		if data, err = file.encoding.NewDecoder().Bytes(data); err != nil {
			return nil, err
		}
	}
	if isBinary(data) {
		return nil, nil
	}
	file.Text, file.directives = string(data), sync.OnceValue(file.readDirectives)
	return file, nil
}

func isBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), binaryProbe)], 0) >= 0 }

// utf16Of reads the byte order mark that PowerShell's > writes. An edit must be
// saved in the same order, so the decoder cannot keep the choice to itself.
func utf16Of(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// Encode returns text as the file stores it.
func (f *File) Encode(text string) ([]byte, error) {
	if f.encoding == nil {
		return []byte(text), nil
	}
	return f.encoding.NewEncoder().Bytes([]byte(text))
}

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

// At returns the place of an offset in the file.
func (f *File) At(offset int) Place { return Place{f.Path, offset} }

func (f *File) starts() []int {
	f.indexOnce.Do(func() {
		start := len(f.Text) - len(strings.TrimPrefix(f.Text, "\ufeff"))
		text := f.Text
		if strings.Count(text, "\r") > strings.Count(text, "\r\n") {
			text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text) // a lone CR ends a line too
		}
		f.lineStarts = append(make([]int, 0, strings.Count(text, "\n")+1), start)
		for line := range strings.Lines(text[start:]) {
			if start += len(line); strings.HasSuffix(line, "\n") {
				f.lineStarts = append(f.lineStarts, start)
			}
		}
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
	return Line{Number: number, Start: start, Text: strings.TrimRight(f.Text[start:end], "\r\n")}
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
				at := strings.Index(f.Text[from:], word)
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
