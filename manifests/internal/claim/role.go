package claim

import (
	"github.com/bumper/bumper/manifests/internal/reason"
)

// Role is whose a file is. Where evidence of one strength gives a file two, the greater holds.
type Role int

// The roles.
const (
	// Source is written by the repository's people.
	Source Role = iota
	// Example is source that shows or tests the project.
	Example
	// Generated is written by a program from the rest of the tree. It follows a pin whole, or not at all.
	Generated
	// Record states digests of what was built or published, as a bill of materials does. No edit can keep it true.
	Record
	// Retired is no longer in use, or has run once and must stay as it ran.
	Retired
	// Copied is another project's.
	Copied
	// Encrypted has a checksum over all its values, so any edit ruins it.
	Encrypted
)

// IsEditable tells whether a bump may change a file of the role.
func (r Role) IsEditable() bool { return r < Record }

// Mark is evidence of the role of a file, or of all below a folder.
type Mark struct {
	Path string
	Role Role
	Evidence
	// Command writes the path again, if one is known.
	Command string
	// From and To bound the part of the script that does, whose versions it is made from.
	From, To int
	// Chart is the one that the file was rendered from, if it was.
	Chart string
	// Release is the published chart that the folder may be a copy of.
	Release ChartRelease
}

// ChartRelease is one version of a chart, without its repository.
type ChartRelease struct{ Name, Version string }

// NewMark words the reason. clue is what the role goes by, such as "its header".
func NewMark(path string, role Role, strength Strength, clue string) Mark {
	why := reason.Generated
	if role == Copied {
		why = reason.Copied
	}
	return Mark{Path: path, Role: role, Evidence: Evidence{strength, why.With(clue)}}
}
