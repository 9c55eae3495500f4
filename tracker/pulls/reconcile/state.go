package reconcile

import (
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// Wanted is what one base branch calls for.
type Wanted struct {
	marker.Target
	IsDefault bool
	Tip       string // the base's commit
	Steps     []Candidate
	Scope     Scope
	// Asked holds the branch names of the boxes that are ticked on the dashboard.
	Asked map[string]bool
	// Endings are set by ObeyNever.
	Endings []Ending
	// Recipe is the fingerprint of how commits are made, and Settings of how descriptions are.
	Recipe, Settings string
}

// Shown is bumper's pull requests and branches for one base branch, as the forge shows them.
type Shown struct {
	Pulls []Pull // oldest first
	Heads map[string]Head
	Local bool // there are branches, but no forge
}

// Pull is a pull request from one of bumper's own branches.
type Pull struct {
	Number       int
	URL, Title   string
	State        forge.State
	Base, Branch string
	Commit       string
	AutoMerge    bool          // as the forge shows it
	Target       marker.Target // as the marker has it
	Body         marker.Body
	Unreadable   error // why the body has no marker to go by
}

// IsOpen is false for the zero Pull too.
func (p Pull) IsOpen() bool { return p.State == forge.Open }

// Head is the tip of a branch.
type Head struct {
	Commit string
	// Sealed is bumper's commit: the tip itself, or the one that was since merged
	// with the base or rebased on it. Parent is the base's commit below the tip.
	Sealed, Parent string
	// Edits is the fingerprint of what bumper committed. It is empty when the
	// branch has someone else's work.
	Edits     string
	Conflicts bool // with the base
	// MustRebase says that it is set to merge, and cannot while it is behind the base.
	MustRebase bool
	Orphan     bool // bumper pushed it, and it never had a pull request
}

// Foreign reports whether the branch has someone else's work.
func (h Head) Foreign() bool { return h.Commit != "" && h.Edits == "" }

// IsOpen reports whether a pull request from the branch is open.
func (s Shown) IsOpen(branch string) bool {
	return s.lastOn(branch).IsOpen()
}

// lastOn returns the open pull request from a branch, or else the latest.
func (s Shown) lastOn(branch string) (last Pull) {
	for _, p := range s.Pulls {
		if p.Branch == branch && !last.IsOpen() {
			last = p
		}
	}
	return last
}
