// Package manifests finds pinned versions in a tree of files and works out the
// byte edits that move them. It knows nothing of networks, git or policy.
//
// Programs need three entry points. [Scan] lists the pins of a tree,
// [Inventory.Trace] works out the edits of a [Move], and [Inventory.Rewrite]
// returns the edited files, which the caller writes. The other methods serve
// bumper's own commands.
package manifests

// Kind tells what a pin fixes the version of.
type Kind string

// The kinds of pin.
const (
	Image   Kind = "image"
	Chart   Kind = "chart"
	Release Kind = "release"
)

// Pin is one place that fixes the version of an image, a chart or a release.
type Pin struct {
	Kind Kind
	// Image is the full name: docker.io/library/nginx for an image, the same
	// form for an OCI chart, https://host/path/NAME for a chart in an
	// index.yaml repository, and github.com/OWNER/REPO for a release. An
	// unresolved pin may hold the text as it is written instead.
	Image  string
	Tag    string // empty when the pin has none
	Digest string // "sha256:…", or empty
	File   string
	Line   int
	// Variable identifies the definition that gives the pin its tag, when that
	// stands apart from the name. Pins that share one cannot move separately.
	Variable string
	// Constraint is a version range that the file itself states for the pin.
	Constraint string
	// Unresolved says why the name or the tag could not be worked out.
	Unresolved string
	// Skip says why the pin is listed but never proposed.
	Skip string
	// Unused is set for a skipped pin that is not what gets deployed: test data,
	// or a tag that kustomize overrides.
	Unused bool
	// TakesDigest is set where Move.PinDigests can add a digest.
	TakesDigest bool
}

// Problem is a file that could not be read whole.
type Problem struct {
	File string
	Line int // 0 when it concerns the whole file
	Err  error
}
