// Package tracker groups the pins of a tree into components, and plans their bumps.
//
// [Check] gives a plan, [Plan.Trace] and [Plan.Rewrite] the files as its bumps leave
// them, and [Write] puts those on disk. [Scan] needs no network.
package tracker

import (
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/internal/worktree"
)

// Write replaces files under dir: all of them or, after an error, none. Each must
// still hold its Old content; one whose Old is nil is created.
func Write(dir string, files []manifests.File) error { return worktree.Write(dir, files) }

// Recover undoes a Write under dir that was killed before its last file, and
// returns the files that it put back. It keeps what has been edited since.
func Recover(dir string) (restored []string, err error) { return worktree.Recover(dir) }
