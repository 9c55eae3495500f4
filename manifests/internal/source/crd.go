package source

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"unsafe"

	"github.com/bumper/bumper/manifests/internal/naming"
)

// Reading says how much is read of a long file that starts with a CRD. Such files are most of the bytes of many trees.
type Reading int

// The ways to read.
const (
	Whole Reading = iota
	// WithoutCRDs leaves the file out.
	WithoutCRDs
	// WithoutSchemas cuts a lone CRD before its schema, unless that may hold a pin.
	WithoutSchemas
)

// SchemaKey is the key of a CRD's schema.
const SchemaKey = "openAPIV3Schema"

// MayBeDefaultImage is true of the only line of a schema, without its indentation, that can be a pin.
func MayBeDefaultImage(line string) bool {
	value, isDefault := strings.CutPrefix(line, "default:")
	return isDefault && strings.Contains(value, ":") && strings.Contains(value, "/")
}

func startsWithCRD(start []byte) bool {
	_, kind, _ := bytes.Cut(start, []byte("\nkind: "))
	return bytes.HasPrefix(kind, []byte("CustomResourceDefinition"))
}

// schemaStart returns the offset of the line with the first schema's key, or 0.
func schemaStart(start []byte) int {
	return bytes.LastIndexByte(start[:max(0, bytes.Index(start, []byte(" "+SchemaKey+":")))], '\n') + 1
}

var chunks = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// isOnlySchema looks through the rest of a file without keeping it. A fault of reading is left to the reader of the whole.
func isOnlySchema(rest io.Reader) bool {
	chunk := chunks.Get().(*[128 << 10]byte) //nolint:forcetypeassert // the pool holds nothing else
	defer chunks.Put(chunk)
	for kept := 0; ; {
		count, err := io.ReadFull(rest, chunk[kept:])
		text := unsafe.String(&chunk[0], kept+count) //nolint:gosec // it is not used after the next read
		if hasMoreThanSchema(text) {
			return false
		}
		if err != nil {
			return err == io.EOF || err == io.ErrUnexpectedEOF
		}
		lastLine := strings.LastIndexByte(text, '\n')
		if lastLine <= 0 {
			return false
		}
		kept = copy(chunk[:], chunk[lastLine:])
	}
}

// hasMoreThanSchema finds another document, encryption, a default image or a comment for bumper.
func hasMoreThanSchema(text string) bool {
	isAddressed := func(comment string) bool { return naming.ContainsAny(comment, addressees...) }
	return naming.ContainsAny(text, "\n---", "ENC[") || hasLineFrom(text, "default:", MayBeDefaultImage) || hasLineFrom(text, "#", isAddressed)
}

// hasLineFrom tests the rest of each line that has a word, from that word on.
func hasLineFrom(text, word string, test func(string) bool) bool {
	for at := naming.Index(text, word); at >= 0; at = naming.Index(text, word) {
		var line string
		if line, text, _ = strings.Cut(text[at:], "\n"); test(line) {
			return true
		}
	}
	return false
}
