// Package scratch makes temporary directories, and removes those that a killed
// run had to leave.
package scratch

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	prefix = "bumper-scratch-"
	// abandonedAfter is longer than any run uses one directory.
	abandonedAfter = 24 * time.Hour
)

// Dir makes a private directory, which the caller removes.
func Dir() (string, error) {
	entries, _ := os.ReadDir(os.TempDir()) // a failure to clean up must not fail this run
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
	return os.MkdirTemp("", prefix)
}
