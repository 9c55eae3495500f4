// Package manifests has the plain data of a scan and of a change: pins, edits and what is left
// for a person. Package inventory makes them. Nothing below here knows of networks, git or policy.
package manifests

import (
	"regexp"

	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// Kind tells what a pin fixes the version of.
type Kind string

// The kinds of pin.
const (
	Image   Kind = "image"
	Chart   Kind = "chart"
	Release Kind = "release"
	// Action is a release that a workflow uses. Its Digest, if any, is the tag's commit.
	Action Kind = "action"
)

// Pin is one place that fixes the version of an image, a chart or a release.
type Pin struct {
	Kind Kind
	// Upstream is the full name: docker.io/library/nginx for an image, the same
	// form for an OCI chart, https://host/path/NAME for a chart in an
	// index.yaml repository, and HOST/OWNER/REPO for a release. An
	// unresolved pin may hold the text as it is written instead.
	Upstream string
	Tag      string // empty when the pin has none
	Digest   string // "sha256:…", or empty
	File     string
	Line     int
	// FoundBy names the extractor.
	FoundBy string
	// Suggested is set where only a name or the look of a text makes it a pin, and no format does.
	Suggested bool
	// Variable identifies the definition that gives the pin its tag, when that
	// stands apart from the name. Pins that share one cannot move separately.
	Variable string
	// WrittenIn is the file of that definition, if the scan was told to keep that file apart.
	WrittenIn string
	// Range is the range that stands where a version would. Tag is then its first number, until a lookup
	// gives it the newest version that the range reaches.
	Range string
	// Constraint is a version range that the file itself states for the pin.
	Constraint string
	// Unresolved says why the name or the tag could not be worked out.
	Unresolved string
	// Skip says why the pin is listed but never proposed.
	Skip string
	// Cause is Unresolved, or else Skip, without the details that differ from pin to pin.
	Cause string
	// Remedy says how to overrule that, if there is a way.
	Remedy string
	// Unused is set for a skipped pin that is not what gets deployed: test data,
	// or a tag that kustomize overrides.
	Unused bool
	// InTable is set for one that is skipped as one of several in a table of versions.
	InTable bool
	// TakesDigest is set where Move.PinDigests can add a digest.
	TakesDigest bool
	// TagPrefix is what a release's git tags have before Tag, as kustomize/ in kustomize/v5.3.0.
	TagPrefix string
	// Name is what people call a release, where that is known.
	Name string
	// Apart is set for a program that is upgraded apart from its project, as kubectl is.
	Apart bool
	// Guessed is set when Upstream holds only if a lookup finds Tag there.
	Guessed bool
}

// Versions returns what the pin's Range admits. A range of a release is a Terraform module's.
func (p Pin) Versions() version.Range {
	dialect := version.Helm
	if p.Kind == Release {
		dialect = version.Terraform
	}
	versions, _ := version.ParseRange(p.Range, dialect)
	return versions
}

// LacksOnlyName tells whether the pin is the tag of an image whose name a chart supplies.
func (p Pin) LacksOnlyName() bool {
	return p.Cause == reason.NameFromChart.Cause() && p.Tag != "" && p.Skip == ""
}

// Named returns such a pin as it would be if the image's name stood beside it.
func (p Pin) Named(image string) (_ Pin, isValid bool) {
	p.Upstream, isValid = imagename.Full(image)
	p.Unresolved, p.Cause, p.Remedy = "", "", ""
	return p, isValid
}

// Untracked is a version whose upstream nothing names. It is never proposed.
type Untracked struct {
	Name, Version string
	File          string
	Line          int
	// Pattern is a regular expression with which a Pattern would track it.
	Pattern string
	// Reason says why it has no upstream. Candidates are the addresses in the tree that its name fits.
	Reason     string
	Candidates []string
	// IsUnconfirmed is set where a candidate was not asked, or did not answer, so that another run may track it.
	IsUnconfirmed bool
	// Comment is the setting of a "renovate:" comment that cannot be followed, if there is one.
	Comment string
}

// Problem is a file that could not be read whole.
type Problem struct {
	File string
	Line int // 0 when it concerns the whole file
	Err  error
}

// Pattern says that each match in the files is a version of one upstream.
type Pattern struct {
	// Paths has globs of files and folders.
	Paths []string
	// Regexp has a group named version, and may have one named digest.
	Regexp *regexp.Regexp
	Kind   Kind
	// Upstream is named as in Pin.Upstream. TagPrefix is as in Pin.
	Upstream, TagPrefix string
}

// Platform is a platform that a file builds for or schedules on.
type Platform struct {
	Name string // such as linux/s390x, or windows for all of that system's
	File string
	Line int
}
