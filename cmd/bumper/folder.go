package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

type diskFS interface {
	fs.ReadDirFS
	fs.ReadLinkFS
	fs.StatFS
}

// folderFS is os.DirFS with a faster Open.
type folderFS struct {
	diskFS
	root string
}

func newFolderFS(root string) folderFS {
	return folderFS{os.DirFS(root).(diskFS), root} //nolint:forcetypeassert // its documentation promises these
}

// Open passes O_NONBLOCK, which means nothing to a regular file. Go would otherwise set and clear it, in four system calls.
func (f folderFS) Open(name string) (fs.File, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, err := os.OpenFile(f.root+string(filepath.Separator)+local, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		failure.Path = name
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}
