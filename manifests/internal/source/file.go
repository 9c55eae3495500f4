// Package source lists and reads the text files of a repository.
package source

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/bumper/bumper/manifests/internal/naming"
)

const (
	// maxSize is several times the largest bundles of CRDs.
	maxSize = 32 << 20
	// Git looks this far for a NUL before it calls a file text.
	binaryProbe = 8000
	// largeSize is the size from which a file is probed before it is read whole.
	largeSize = 256 << 10
)

// File is one text file. Offsets count bytes of Text.
type File struct {
	Path string
	Role naming.Role
	Text string

	encoding   encoding.Encoding
	indexOnce  sync.Once
	lineStarts []int
	directives func() directives
}

// ErrTooLarge is a text file that is not read.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB; split it, or list it under exclude in .bumper.yaml", maxSize>>20)

// LineError is a fault at one line of a file.
type LineError struct {
	Line    int
	Message string
}

func (e *LineError) Error() string { return e.Message }

// read returns the file at path, or nil for one that is not text.
func read(fsys fs.FS, path string) (*File, error) {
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
		if _, err := io.ReadFull(handle, data); err != nil || isBinary(data) && utf16Of(data) == nil && naming.RoleOf(path) != naming.Manifest {
			return nil, err
		}
	}
	if info.Size() > maxSize {
		return nil, ErrTooLarge
	}
	probed := len(data)
	data = append(data, make([]byte, int(info.Size())-probed)...)
	if _, err := io.ReadFull(handle, data[probed:]); err != nil {
		return nil, err
	}
	if utf16Of(data) != nil || isBinary(data) {
		return Decode(path, data)
	}
	return newFile(path, unsafe.String(unsafe.SliceData(data), len(data))), nil //nolint:gosec // nothing else holds the bytes, and a copy doubles the cost
}

func newFile(path, text string) *File {
	file := &File{Path: path, Role: naming.RoleOf(path), Text: text}
	file.directives = sync.OnceValue(file.readDirectives)
	return file
}

// Decode makes a File of data, or returns nil if data is not text.
func Decode(path string, data []byte) (_ *File, err error) {
	encoding := utf16Of(data)
	if encoding != nil {
		if data, err = encoding.NewDecoder().Bytes(data); err != nil {
			return nil, err
		}
	}
	if isBinary(data) {
		return nil, nil
	}
	file := newFile(path, string(data))
	file.encoding = encoding
	return file, nil
}

func isBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), binaryProbe)], 0) >= 0 }

// utf16Of returns the encoding that a byte order mark states, as PowerShell's >
// writes one. The file keeps it, so that an edit is saved in the same byte order.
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

// HasAny tells whether the text has one of the words.
func (f *File) HasAny(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return index(f.Text, word) >= 0 })
}

// commonBytes are those of YAML and code, the most frequent first.
const commonBytes = " etaionsrcl\ndpumhfg:.\"-y/,vbk"

// index is strings.Index, but skips ahead by the word's rarest byte and not by its first.
func index(text, word string) int {
	if word == "" {
		return 0
	}
	rarest, rank := 0, 0
	for i := range len(word) {
		if commoner, _, _ := strings.Cut(commonBytes, word[i:i+1]); len(commoner) > rank {
			rarest, rank = i, len(commoner)
		}
	}
	for start := 0; start+len(word) <= len(text); start++ {
		skip := strings.IndexByte(text[start+rarest:], word[rarest])
		if skip < 0 {
			break
		}
		if start += skip; strings.HasPrefix(text[start:], word) {
			return start
		}
	}
	return -1
}

// apiVersionLine is YAML, and not a field of an object in code.
var apiVersionLine = regexp.MustCompile(`apiVersion: [\w./-]+[ \t]*[\r\n]`)

// HoldsManifests tells whether the file is a manifest, or code with one inside.
func (f *File) HoldsManifests() bool {
	if f.Role != naming.Code {
		return f.Role == naming.Manifest
	}
	return !naming.IsTest(f.Path) && f.HasAny("apiVersion: ") && apiVersionLine.MatchString(f.Text)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Normalize drops a byte order mark, and ends each line with \n.
func Normalize(text string) string { return lineEnds.Replace(strings.TrimPrefix(text, "\ufeff")) }
