package worktree

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// deleteOnClose is FILE_FLAG_DELETE_ON_CLOSE, which also holds when the process is killed.
const deleteOnClose = 0x04000000

// lock refuses to write under root while another run does.
func lock(root *os.Root) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(root.Name(), ".bumper-lock"), os.O_WRONLY|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o666)
	if err != nil {
		return nil, fmt.Errorf("another bumper may be writing here, so try again: %w", err)
	}
	return file, nil
}

// keepOwner has nothing to do: a new file takes its folder's access rules.
func keepOwner(*os.File, fs.FileInfo) {}
