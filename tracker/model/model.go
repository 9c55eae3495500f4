// Package model has the types that the tracker's steps hand on, and what can be read off them.
package model

import (
	"context"
	"fmt"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/config"
)

// Component is the upstreams that move together, at one version. An upstream is
// the full name of an image, a chart or a git repository.
type Component struct {
	Name string // short, for people; unique within a plan
	// Title is Name without what a kind or a version would tell anyway.
	Title     string
	Kind      manifests.Kind
	Keys      []Key
	Upstreams []string
	Current   string
	Pins      []manifests.Pin
	Status    Status
	// Reason says why the component is held or skipped, or what failed.
	Reason string
	// Failure is the same Reason for programs, when the status is Failed.
	Failure *Failure
	// Hold is the hold that the Reason speaks of, when the status is Held.
	Hold *config.Hold
	// Updates has the newest tag of each level that the rules allow, lowest
	// level first.
	Updates    []Update
	PassedOver []PassedOver
	// Stranded is set when the component's repository gets no more releases.
	Stranded *Stranded
	// Deprecated is set for a chart whose publisher has marked its latest version so.
	Deprecated bool
	// Unlisted is set when the repository's list lacks the pinned tag, and so may lack others.
	Unlisted bool
	// Missing is set when the repository no longer has the pinned tag.
	Missing *Missing
	Behind  Behind
	// Bumps is what would be proposed: one at most, unless the options ask for
	// majors apart.
	Bumps []Bump
	// Rule is what the configuration and the built-in rules say about it.
	Rule config.Rule
	// Partners are released with it under tags of their own: in another flavour, or as another
	// kind of pin. All go to one version, in one group. These copies have no partners themselves.
	Partners []Component
	// PartnerParts is how many leading numbers it shares with the partners that are at another version, if not all.
	PartnerParts int
	// Exposure is nil when advisories are off.
	Exposure *Exposure
	// Promotion is set when the component takes only what an earlier part has had.
	Promotion *Promotion
}

// Promotion is what the part before a component's has had, and the component has not.
type Promotion struct {
	// Part has to have a version before the part For may take it.
	Part, For string
	// Unknown says why the tree does not tell what Part runs. There are then no Stays.
	Unknown string
	// Stays are newest first.
	Stays []Stay
	// Err says why the history is unknown.
	Err error
}

// Stay is a time in which a part had one version without a break.
type Stay struct {
	Tag     string
	Digests map[string]string // by Key.Upstream
	// Commit began the stay, and is empty for a change that is not committed or is older than the log.
	Commit string
	// Until is zero for the present one.
	Since, Until time.Time
	RolledBack   bool
	// MayBeShorter is set where Since is the date of a commit that may have been merged later.
	MayBeShorter bool
}

// Key names one upstream of a component in stored decisions. It stays the same
// when the image moves to another registry or the grouping changes.
type Key struct {
	Upstream string `json:"image"`
	Program  string `json:"program,omitempty"` // only for one of several that a git repository releases
	Flavour  string `json:"flavour,omitempty"`
	Line     string `json:"line,omitempty"` // only where several release lines are pinned
	Part     string `json:"part,omitempty"` // only for a component split by path
}

// Status sums up a component.
type Status string

// The statuses. Only Failed means that the answer is unknown.
const (
	Current  Status = "current"
	Outdated Status = "outdated"
	Held     Status = "held"
	Skipped  Status = "skipped"
	Failed   Status = "error"
	// Gone is a Missing tag with nothing newer to go to.
	Gone Status = "gone"
)

// Update is a newer tag that the rules allow.
type Update struct {
	Tag     string
	Level   version.Level
	Checked bool // it was inspected in the registry and passed the gates
}

// PassedOver is a newer tag that is not proposed.
type PassedOver struct {
	Tag    string
	Reason string
	// Until is when a tag that is only too young may be proposed.
	Until time.Time
	// Part is the earlier one of a promotion, if it is there that the tag is too young.
	Part string
	// HeldBy is set for a tag that must match another version, and does not.
	HeldBy *Relation
}

// Relation says where it is stated that two versions must match, and how to overrule that.
type Relation struct{ Source, Remedy string }

// Stranded names the new home of a frozen or moved repository.
type Stranded struct {
	Homes  map[string]string // new full name by old
	Newest string            // the newest tag there; empty when unknown
}

// Missing is a pinned tag that its repository lacks.
type Missing struct {
	Upstream, Tag string
	// Home is where the rules say that the tag can still be had, if they know.
	Home string
}

func (m *Missing) String() string {
	text := m.Upstream + " has no tag " + m.Tag + ": it was removed, or is misspelt"
	if m.Home != "" {
		text += "; look for it at " + m.Home
	}
	return text
}

// Behind measures the way from the current tag to the newest update.
type Behind struct {
	Releases int
	Days     int // 0 when the dates are unknown
}

// Bump is one proposed step of one component.
type Bump struct {
	Name string
	// Title is the component's. If it is empty, Name stands for it.
	Title     string
	Kind      manifests.Kind
	Keys      []Key
	From, To  string
	Level     version.Level
	Upstreams []BumpedUpstream
	Pins      []manifests.Pin
	// Relocates is set when the bump moves images to a new home.
	Relocates  bool
	PassedOver []PassedOver
	// Cautions are what the rules and the gates want a reviewer to know.
	Cautions []string
	// TreeCautions are those of them that come and go as the rest of the tree changes.
	TreeCautions []string
	// Remarks say how the step was chosen. They ask for nothing.
	Remarks []string
	// Fixes are the advisories that affect From and not To.
	Fixes []Advisory
	// Chart is set for a chart whose archives were compared.
	Chart *ChartComparison
	// MovesWith is set for a step that belongs in the pull request of another: an image that goes to
	// the appVersion of its chart's bump, or a lesser step that a major one needs.
	MovesWith *Bump
	// Rule is the component's: its group, labels, reviewers and release notes.
	Rule config.Rule
}

// BumpedUpstream is one upstream of a bump, before and after.
type BumpedUpstream struct {
	Name    string
	NewName string // equal to Name unless the image moves
	// From is zero when the current tag could not be inspected.
	From, To registry.Image
}

// Source knows the versions of one kind of pin. Its methods are called
// concurrently, and report what does not exist as registry.ErrNotFound.
type Source interface {
	Tags(ctx context.Context, repository string) ([]string, error)
	Inspect(ctx context.Context, repository, tagOrDigest string) (registry.Image, error)
	Digest(ctx context.Context, repository, tag string) (string, error)
}

// UsageError is a request that cannot be met as it is written, such as one for
// a component that is not there.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// UsageErrorf formats a UsageError.
func UsageErrorf(format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...)}
}

// Repository is where the versions of one image, chart or release are listed.
type Repository struct {
	Kind manifests.Kind
	Name string
	// TagPrefix is what its git tags have before a version.
	TagPrefix string
}

// Target is where a component might go.
type Target struct {
	Tag string
	// Homes and Digests, by the upstream's present name, are set where the name
	// changes and where only one content will do.
	Homes, Digests map[string]string
}

// Difference is what became of one component between two trees.
type Difference struct {
	Name string
	// Title is the component's.
	Title     string
	Kind      manifests.Kind
	Upstreams []string
	// From is empty for a component that was added, and To for one that was removed.
	From, To  string
	Level     version.Level // 0 unless both are set
	Downgrade bool
	// OneOfSeveral is set when only a version was added or removed, and both trees have others.
	OneOfSeveral bool
	// MovedFrom has the earlier names of images that changed their home.
	MovedFrom []string
}
