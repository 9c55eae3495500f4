package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	maxFileSize = 128 << 20 // above GitHub's own limit
	maxLinks    = 40        // as Linux has it
)

var (
	errOutside     = errors.New("the link leads out of the tree")
	errIsDirectory = errors.New("is a directory")
)

// Tree is a directory of one commit as an fs.FS, with the bytes as committed.
// Links are followed only inside it. It is safe for concurrent use.
type Tree struct {
	files   listing
	root    string
	objects *objectReader
}

func newTree(ctx context.Context, git runner, files listing, prefix string) (*Tree, error) {
	objects, err := newObjectReader(ctx, git)
	if err != nil {
		return nil, err
	}
	return treeOf(files, prefix, objects), nil
}

func treeOf(files listing, prefix string, objects *objectReader) *Tree {
	root := path.Clean(prefix)
	if e := files[root]; e == nil || !e.IsDir() {
		files, root = listing{".": {name: ".", mode: modeDirectory}}, "." // the directory does not exist in this commit
	}
	return &Tree{files: files, root: root, objects: objects}
}

// Close ends the git process that reads the files.
func (t *Tree) Close() error { return t.objects.close() }

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) {
	e, err := t.find("open", name, true)
	if err != nil {
		return nil, err
	}
	return &openFile{tree: t, entry: e, unread: e.children}, nil
}

// ReadFile implements fs.ReadFileFS.
func (t *Tree) ReadFile(name string) ([]byte, error) {
	e, err := t.find("read", name, true)
	if err != nil {
		return nil, err
	}
	return t.content(e)
}

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	e, err := t.find("lstat", name, false)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) {
	e, err := t.find("readlink", name, false)
	if err != nil {
		return "", err
	}
	if e.mode != modeLink {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	}
	target, err := t.content(e)
	return string(target), err
}

func (t *Tree) content(e *entry) (content []byte, err error) {
	switch {
	case e.IsDir():
		err = errIsDirectory
	case e.size > maxFileSize:
		err = fmt.Errorf("larger than the limit of %d MiB", maxFileSize>>20)
	default:
		content, err = t.objects.read(e.id)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: e.name, Err: err}
	}
	return content, nil
}

func (t *Tree) find(op, name string, follow bool) (*entry, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	if e := t.files[path.Join(t.root, name)]; e != nil && (e.mode != modeLink || !follow) {
		return e, nil
	}
	e, err := t.walk(strings.Split(name, "/"), follow)
	if err != nil {
		return nil, &fs.PathError{Op: op, Path: name, Err: err}
	}
	named := *e
	named.name = path.Base(name)
	return &named, nil
}

// walk resolves a path part by part, through links.
func (t *Tree) walk(parts []string, followLast bool) (*entry, error) {
	at := "."
	for links := 0; len(parts) > 0; {
		next := path.Join(at, parts[0])
		parts = parts[1:]
		if !fs.ValidPath(next) {
			return nil, errOutside
		}
		e := t.files[path.Join(t.root, next)]
		if e == nil {
			return nil, fs.ErrNotExist
		}
		if e.mode != modeLink || len(parts) == 0 && !followLast {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return nil, errors.New("too many links")
		}
		target, err := t.content(e)
		if err != nil {
			return nil, err
		}
		if path.IsAbs(string(target)) {
			return nil, errOutside
		}
		parts = append(strings.Split(string(target), "/"), parts...)
	}
	return t.files[path.Join(t.root, at)], nil
}

// openFile loads its content at the first Read, so Stat costs nothing.
type openFile struct {
	tree    *Tree
	entry   *entry
	content *bytes.Reader
	unread  []fs.DirEntry
}

func (f *openFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (f *openFile) Close() error               { return nil }

func (f *openFile) Read(p []byte) (int, error) {
	if f.content == nil {
		content, err := f.tree.content(f.entry)
		if err != nil {
			return 0, err
		}
		f.content = bytes.NewReader(content)
	}
	return f.content.Read(p)
}

func (f *openFile) ReadDir(n int) ([]fs.DirEntry, error) {
	switch {
	case !f.entry.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: f.entry.name, Err: fs.ErrInvalid}
	case n > 0 && len(f.unread) == 0:
		return nil, io.EOF
	case n <= 0 || n > len(f.unread):
		n = len(f.unread)
	}
	entries := slices.Clone(f.unread[:n])
	f.unread = f.unread[n:]
	return entries, nil
}
