package worktree

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bumper/bumper/manifests"
)

// journalName is there for as long as a Write is under way.
const journalName = ".bumper-journal"

// journal names the files of a Write. It holds no content, so one that comes
// with a checkout can only rename files that came with it too.
type journal struct {
	Version int           `json:"version"`
	Files   []replacement `json:"files"`
}

const journalVersion = 1

// replacement has the checksums of one file, before and after.
type replacement struct {
	Path    string `json:"path"`
	Old     string `json:"old"`
	New     string `json:"new"`
	Created bool   `json:"created,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

// Recover undoes a Write under dir that was killed before its last file, and
// returns the files that it put back. It keeps what has been edited since.
func Recover(dir string) (restored []string, err error) {
	if _, err := os.Lstat(filepath.Join(dir, journalName)); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	err = whileLocked(dir, func(root *os.Root) error {
		restored, err = settleJournal(root)
		return err
	})
	return restored, err
}

func writeJournal(root *os.Root, files []manifests.File) error {
	record := journal{Version: journalVersion}
	for _, file := range files {
		record.Files = append(record.Files, replacement{file.Path, checksum(file.Old), checksum(file.New), file.Old == nil, file.Removed})
	}
	content, err := json.Marshal(record)
	if err == nil {
		err = writeLike(root, stagedName(journalName), content, nil)
	}
	if err != nil {
		_ = root.Remove(stagedName(journalName)) // it may not be there
		return err
	}
	return root.Rename(stagedName(journalName), journalName)
}

// settleJournal ends the Write that the journal records, if there is one: it
// stands if every file has its new content, and is undone otherwise. Each step
// can be killed and repeated.
func settleJournal(root *os.Root) (restored []string, err error) {
	content, err := root.ReadFile(journalName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var record journal
	if json.Unmarshal(content, &record) != nil || record.Version != journalVersion {
		return nil, fmt.Errorf("%s is damaged or from another bumper: check `git diff` for half an edit, and delete it", journalName)
	}
	isPartial := slices.ContainsFunc(record.Files, func(file replacement) bool { return !file.isDone(root) })
	var kept error
	for _, file := range record.Files {
		switch {
		case !isPartial || !file.wasMade(root):
		case !file.isDone(root):
			kept = errors.Join(kept, fmt.Errorf("%s was edited after a run was killed half-way, so that run's change stays in it: check `git diff`", file.Path))
		default:
			if err := file.undo(root); err != nil {
				return restored, fmt.Errorf("undoing half an edit, which the next run tries again: %w", err)
			}
			restored = append(restored, file.Path)
		}
	}
	for _, file := range record.Files {
		_, _ = root.Remove(backupName(file.Path)), root.Remove(stagedName(file.Path)) // many are not there
	}
	return restored, errors.Join(kept, root.Remove(journalName))
}

func (r replacement) isDone(root *os.Root) bool {
	if r.Removed {
		_, err := root.Lstat(r.Path)
		return errors.Is(err, fs.ErrNotExist)
	}
	return hasContent(root, r.Path, r.New)
}

// wasMade reports whether the file was replaced, and has not been put back.
func (r replacement) wasMade(root *os.Root) bool {
	_, err := root.Lstat(r.Path)
	isBack := hasContent(root, r.Path, r.Old) || r.Created && errors.Is(err, fs.ErrNotExist)
	_, err = root.Lstat(stagedName(r.Path))
	return errors.Is(err, fs.ErrNotExist) && hasContent(root, backupName(r.Path), r.Old) && !isBack
}

func (r replacement) undo(root *os.Root) error {
	if r.Created {
		return root.Remove(r.Path)
	}
	return root.Rename(backupName(r.Path), r.Path)
}

func hasContent(root *os.Root, file, sum string) bool {
	content, err := root.ReadFile(file)
	return err == nil && checksum(content) == sum
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
