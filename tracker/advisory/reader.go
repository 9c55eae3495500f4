package advisory

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits are far above Go's database, whose 4,300 records have 8 MB and the largest 13 kB.
const (
	maxRecord  = 1 << 20
	maxList    = 64 << 20
	maxTotal   = 512 << 20
	maxRecords = 200_000
	// maxNamed is how many skipped records get a warning each.
	maxNamed = 10
)

var errTooMuch = fmt.Errorf("it is over the limit of %d records or %d MiB: keep only those for Go", maxRecords, maxTotal>>20)

// reader collects the records of one source.
type reader struct {
	records     []*record
	skipped     []string
	count, size int
}

func (r *reader) warnings() []string {
	if len(r.skipped) <= maxNamed {
		return r.skipped
	}
	return append(r.skipped[:maxNamed:maxNamed], fmt.Sprintf("%d more advisories are skipped", len(r.skipped)-maxNamed))
}

func (r *reader) skip(name string, why error) {
	r.skipped = append(r.skipped, fmt.Sprintf("the advisory %s is skipped: %v", name, why))
}

func (r *reader) readPath(ctx context.Context, name string) error {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("there is no such folder or file")
	case err != nil:
		return err
	case info.IsDir():
		return r.readTree(ctx, os.DirFS(name))
	case !info.Mode().IsRegular():
		return errors.New("it is neither a folder nor a file")
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return r.readFile(ctx, filepath.Base(name), file, info.Size())
}

// readFile takes a zip archive, or JSON with one record or a list of them.
func (r *reader) readFile(ctx context.Context, name string, file io.ReaderAt, size int64) error {
	if !strings.EqualFold(path.Ext(name), ".json") {
		archive, err := zip.NewReader(file, size)
		if err != nil {
			return fmt.Errorf("%w; name a folder, a .zip or a .json of OSV records", err)
		}
		return r.readTree(ctx, archive)
	}
	content, err := readText(io.NewSectionReader(file, 0, size), maxList)
	if err != nil {
		return err
	}
	return r.add(name, content)
}

// readTree passes over the indexes that Go's database has beside its records.
func (r *reader) readTree(ctx context.Context, tree fs.FS) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return cmp.Or(ctx.Err(), err)
		case entry.IsDir() && name != "." && (entry.Name() == "index" || entry.Name() == ".git"):
			return fs.SkipDir
		case entry.IsDir() || !strings.EqualFold(path.Ext(name), ".json") || entry.Name() == "index.json":
			return nil
		}
		content, err := readRecord(tree, name)
		if err != nil {
			r.skip(name, err)
			return r.spend(maxRecord)
		}
		return r.add(name, content)
	})
}

func readRecord(tree fs.FS, name string) ([]byte, error) {
	// Opening a pipe would wait for its writer.
	if info, err := fs.Stat(tree, name); err != nil || !info.Mode().IsRegular() {
		return nil, cmp.Or(err, errors.New("it is no regular file"))
	}
	file, err := tree.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readText(file, maxRecord)
}

func readText(from io.Reader, limit int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(text) > limit {
		return nil, fmt.Errorf("it is over the limit of %d MiB", limit>>20)
	}
	return text, err
}

func (r *reader) add(name string, content []byte) error {
	var list []json.RawMessage
	if !bytes.HasPrefix(bytes.TrimSpace(content), []byte("[")) || json.Unmarshal(content, &list) != nil {
		list = []json.RawMessage{content}
	}
	for i, item := range list {
		if err := r.spend(len(item)); err != nil {
			return err
		}
		switch parsed, err := parseRecord(item); {
		case err != nil && len(list) > 1:
			r.skip(fmt.Sprintf("%d of %s", i+1, name), err)
		case err != nil:
			r.skip(name, err)
		case len(parsed.spans) > 0:
			r.records = append(r.records, parsed)
		}
	}
	return nil
}

func (r *reader) spend(size int) error {
	if r.count, r.size = r.count+1, r.size+size; r.count > maxRecords || r.size > maxTotal {
		return errTooMuch
	}
	return nil
}
