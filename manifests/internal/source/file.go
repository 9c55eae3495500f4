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
	// smallSize is read in one call. Of a larger file the head comes first, since the rest may not be needed.
	smallSize = 32 << 10
)

// File is one text file. Offsets count bytes of Text.
type File struct {
	Path string
	Role naming.Role
	Text string
	// IsCut is set where Text ends before a CRD's schema. No edit may be made of it.
	IsCut bool

	encoding     encoding.Encoding
	indexOnce    sync.Once
	lineStarts   []int
	commentsOnce sync.Once
	comments     directives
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
func read(fsys fs.FS, path string, how Reading) (*File, error) {
	handle, err := fsys.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	info, err := handle.Stat()
	if err != nil {
		return nil, err
	}
	size := info.Size()
	if size > smallSize {
		size = binaryProbe
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(handle, data); err != nil {
		return nil, err
	}
	head, role := data[:min(len(data), binaryProbe)], naming.RoleOf(path)
	if utf16Of(head) == nil && isBinary(head) && role != naming.Manifest {
		return nil, nil
	}
	if info.Size() > maxSize {
		return nil, ErrTooLarge
	}
	if how != Whole && len(head) == binaryProbe && role == naming.Manifest && startsWithCRD(head) {
		if how == WithoutCRDs {
			return nil, nil
		}
		if cut := schemaStart(head); cut > 0 && !isBinary(head) && isOnlySchema(io.MultiReader(bytes.NewReader(data[cut:]), handle)) {
			return &File{Path: path, Role: role, Text: string(head[:cut]), IsCut: true}, nil
		}
		return read(fsys, path, Whole)
	}
	data = slices.Grow(data, int(info.Size()-size))[:info.Size()]
	if _, err := io.ReadFull(handle, data[size:]); err != nil {
		return nil, err
	}
	if utf16Of(data) != nil || isBinary(data) {
		return Decode(path, data)
	}
	// A copy of each file would add a tenth to the time of a scan, and a fifth to its memory.
	return &File{Path: path, Role: role, Text: unsafe.String(unsafe.SliceData(data), len(data))}, nil //nolint:gosec // nothing else holds the bytes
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
	return &File{Path: path, Role: naming.RoleOf(path), Text: string(data), encoding: encoding}, nil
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
func (f *File) HasAny(words ...string) bool { return naming.ContainsAny(f.Text, words...) }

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
