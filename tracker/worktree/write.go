// Package worktree replaces files all together or not at all, also across a kill.
package worktree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sync/errgroup"

	"github.com/bumper/bumper/manifests"
)

// Write replaces files under dir: all of them or, after an error, none. Each
// must still hold its Old content; one whose Old is nil is created. Files keep
// their modes, and a reader sees either the old content or the new.
//
// All content is on disk before the first file is replaced, so a full disk
// changes nothing. Write takes no context: an interrupt must not stop it
// half-way. After a kill, Recover undoes what was begun.
func Write(dir string, files []manifests.File) error {
	if len(files) == 0 {
		return nil
	}
	return whileLocked(dir, func(root *os.Root) error {
		if _, err := settleJournal(root); err != nil {
			return err
		}
		err := prepare(root, files)
		for i := 0; err == nil && i < len(files); i++ {
			if files[i].Removed {
				err = root.Remove(files[i].Path)
			} else {
				err = root.Rename(stagedName(files[i].Path), files[i].Path)
			}
		}
		restored, settleErr := settleJournal(root)
		if err == nil && len(restored) > 0 {
			err = errors.New("another program changed a file while bumper wrote: run bumper again")
		}
		if err != nil && settleErr == nil {
			return fmt.Errorf("%w; no file was changed", err)
		}
		return errors.Join(err, settleErr)
	})
}

func whileLocked(dir string, work func(*os.Root) error) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	held, err := lock(root)
	if err != nil {
		return err
	}
	defer held.Close()
	return work(root)
}

// A file's new content, and a copy of its old, wait beside it.
func stagedName(file string) string { return hiddenBeside(file, ".bumper-new") }
func backupName(file string) string { return hiddenBeside(file, ".bumper-old") }

// maxNameLength is the most bytes that file systems allow in one name.
const maxNameLength = 255

func hiddenBeside(file, suffix string) string {
	name := "." + path.Base(file) + suffix
	if len(name) > maxNameLength {
		name = "." + checksum([]byte(path.Base(file))) + suffix
	}
	return path.Join(path.Dir(file), name)
}

// prepare writes all that it takes to replace the files, or to put them back, by renaming alone.
func prepare(root *os.Root, files []manifests.File) error {
	if err := writeJournal(root, files); err != nil {
		return err
	}
	var staging errgroup.Group
	staging.SetLimit(16) // overlaps the waits for the disk
	for _, file := range files {
		staging.Go(func() error { return stage(root, file) })
	}
	return staging.Wait()
}

func stage(root *os.Root, file manifests.File) error {
	info, err := checkUnchanged(root, file)
	if err == nil && !file.Removed {
		err = writeLike(root, stagedName(file.Path), file.New, info)
	}
	if err == nil {
		err = writeLike(root, backupName(file.Path), file.Old, info)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", file.Path, err)
	}
	return nil
}

// checkUnchanged returns nil information for a file that is to be created.
func checkUnchanged(root *os.Root, file manifests.File) (fs.FileInfo, error) {
	info, err := root.Lstat(file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && file.Old == nil:
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file, and bumper does not write through links")
	}
	// A rename would replace a file that this user may not write, so ask for that right.
	current, err := root.OpenFile(file.Path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrPermission) {
		return nil, errors.New("the file is read-only: make it writable, or exclude it")
	} else if err != nil {
		return nil, err
	}
	defer current.Close()
	content, err := io.ReadAll(current)
	if err == nil && !bytes.Equal(content, file.Old) {
		err = errors.New("the file has changed since it was scanned: run bumper again")
	}
	return info, err
}

// writeLike writes a new file with the mode and owner of another, unless that is nil.
func writeLike(root *os.Root, name string, content []byte, like fs.FileInfo) error {
	if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if like != nil {
		keepOwner(out, like)
		err = out.Chmod(like.Mode())
	}
	if err == nil {
		_, err = out.Write(content)
	}
	return errors.Join(err, out.Sync(), out.Close())
}
