// Package tracker groups the pins of a tree into components, and plans their bumps.
//
// A program calls [Check] for a plan, [Plan.Trace] and [Plan.Rewrite] for the files as
// its bumps leave them, and [Write] to put those on disk. [Scan] needs no network.
package tracker

import (
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/internal/history"
	"github.com/bumper/bumper/tracker/internal/model"
	"github.com/bumper/bumper/tracker/internal/worktree"
)

// The types of a plan. Package model, below internal, documents their fields.
type (
	// Component is the images that move together, at one version.
	Component = model.Component
	// Key names one image of a component in stored decisions.
	Key = model.Key
	// Status sums up a component.
	Status = model.Status
	// Update is a newer tag that the rules allow.
	Update = model.Update
	// PassedOver is a newer tag that is not proposed.
	PassedOver = model.PassedOver
	// Stranded names the new home of a frozen or moved repository.
	Stranded = model.Stranded
	// Promotion is what the part before a component's has had.
	Promotion = model.Promotion
	// Stay is a time in which a part had one version.
	Stay = model.Stay
	// Missing is a pinned tag that its repository lacks.
	Missing = model.Missing
	// Failure is why the answer for a component is unknown.
	Failure = model.Failure
	// Behind measures the way from the current tag to the newest update.
	Behind = model.Behind
	// Bump is one proposed step of one component.
	Bump = model.Bump
	// BumpedImage is one image of a bump, before and after.
	BumpedImage = model.BumpedImage
	// Difference is what became of one component between two trees.
	Difference = model.Difference
	// Source knows the versions of one kind of pin.
	Source = model.Source
	// UsageError is a request that cannot be met as it is written.
	UsageError = model.UsageError
	// History yields earlier states of the tree, as git.Repo.Past does.
	History = history.History
)

// The statuses. Only Failed means that the answer is unknown.
const (
	Current  = model.Current
	Outdated = model.Outdated
	Held     = model.Held
	Skipped  = model.Skipped
	Failed   = model.Failed
	Gone     = model.Gone
)

// Write replaces files under dir: all of them or, after an error, none. Each must
// still hold its Old content; one whose Old is nil is created.
func Write(dir string, files []manifests.File) error { return worktree.Write(dir, files) }

// Recover undoes a Write under dir that was killed before its last file, and
// returns the files that it put back. It keeps what has been edited since.
func Recover(dir string) (restored []string, err error) { return worktree.Recover(dir) }
