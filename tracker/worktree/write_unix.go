//go:build unix

package worktree

import (
	"io/fs"
	"os"
	"syscall"
)

// lock waits for any other run that is writing under root. The lock is on the
// folder itself and ends with the process, so nothing is left behind.
func lock(root *os.Root) (*os.File, error) {
	dir, err := root.Open(".")
	if err == nil {
		// Where a network file system has no locks, the check of each file's content remains.
		_ = syscall.Flock(int(dir.Fd()), syscall.LOCK_EX)
	}
	return dir, err
}

// keepOwner matters when root, as in a container, edits a user's checkout.
// Nobody else may give a file away.
func keepOwner(file *os.File, like fs.FileInfo) {
	if stat, ok := like.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
