// Package marker has the formats in which bumper keeps its state on a forge: the marker in
// a description, the names of branches, and the trailer of a commit. Later releases read them.
package marker

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
)

// Format is the version of the marker that this release reads and writes.
const Format = 1

// MaxMarkedFiles is shared among the members, and keeps the marker small.
const MaxMarkedFiles = 20

// Track keeps apart the kinds of pull request that one component can have at once.
type Track string

// The tracks. Moves are those to another registry.
const (
	RegularTrack Track = ""
	MajorTrack   Track = "major"
	MovesTrack   Track = "moves"
)

// TrackOf returns the track that a bump goes on.
func TrackOf(bump model.Bump) Track {
	switch {
	case bump.Relocates:
		return MovesTrack
	case bump.Level == version.Major:
		return MajorTrack
	}
	return RegularTrack
}

// Marker is all that bumper remembers of a pull request. It is stored in the body.
type Marker struct {
	Format  int      `json:"format"`
	Base    string   `json:"base"`
	Dir     string   `json:"dir,omitempty"` // where bumper ran, if not at the root
	Branch  string   `json:"branch"`
	Track   Track    `json:"track,omitempty"`
	Group   string   `json:"group,omitempty"`
	Members []Member `json:"members"`
	// Default says that Base was the default branch, which may be renamed.
	Default bool `json:"default,omitempty"`
	// Level is the command line's, which a later run may lack.
	Level version.Level `json:"level,omitempty"`

	// Commit is the last commit that bumper pushed.
	Commit string `json:"commit"`
	// Text is the fingerprint of what the description was made from.
	Text string `json:"text"`
	// Finished is the fingerprint of the whole commit, if that is more than the versions' edits.
	Finished string `json:"finished,omitempty"`
	// Incomplete says that evidence was left out which a later run may get.
	Incomplete bool `json:"incomplete,omitempty"`
	// Title and Lines tell bumper's words from those that a person wrote later.
	Title string `json:"title"`
	Lines []byte `json:"lines,omitempty"`

	// Given is what was asked for once already, so that a person's removal stays.
	Given Extras `json:"given,omitzero"`
	// Pending is what the run that wrote the marker had still to ask for.
	Pending Extras `json:"pending,omitzero"`
	// Obsolete says that bumper closed the pull request, which is no decline.
	Obsolete bool `json:"obsolete,omitempty"`
	// Ended says that bumper has answered a tick in the box "never".
	Ended bool `json:"ended,omitempty"`
}

// OweAutoMerge notes that auto-merge, which no person ended, is to be asked for again.
func (m *Marker) OweAutoMerge() { m.Given.AutoMerge, m.Pending.AutoMerge = false, true }

// Extras are the parts of a pull request that each take a call of their own.
type Extras struct {
	Labels    []string `json:"labels,omitempty"`
	Reviewers []string `json:"reviewers,omitempty"`
	AutoMerge bool     `json:"autoMerge,omitempty"`
}

// IsZero reports whether there is nothing to ask for.
func (e Extras) IsZero() bool {
	return len(e.Labels) == 0 && len(e.Reviewers) == 0 && !e.AutoMerge
}

// Without returns what other lacks.
func (e Extras) Without(other Extras) Extras {
	return Extras{
		Labels:    lists.Without(other.Labels, e.Labels),
		Reviewers: lists.Without(other.Reviewers, e.Reviewers),
		AutoMerge: e.AutoMerge && !other.AutoMerge,
	}
}

// With returns what either has.
func (e Extras) With(other Extras) Extras {
	added := other.Without(e)
	return Extras{
		Labels:    slices.Concat(e.Labels, added.Labels),
		Reviewers: slices.Concat(e.Reviewers, added.Reviewers),
		AutoMerge: e.AutoMerge || other.AutoMerge,
	}
}

// Fingerprint is a short hash of a list of strings. Its values are stored.
func Fingerprint(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// EditsTrailer carries the fingerprint of a commit's edits, so that a branch can
// be judged before any marker speaks of it.
const EditsTrailer = "Bumper-Edits: "

var editsLine = regexp.MustCompile(`(?m)^` + EditsTrailer + `(\S+)$`)

// EditsOf reads the fingerprint in a commit's message, or returns "".
func EditsOf(message string) string {
	found := editsLine.FindAllStringSubmatch(message, -1)
	if found == nil {
		return ""
	}
	return found[len(found)-1][1]
}

// FingerprintSettings covers how commits are made, and how descriptions are. It
// takes only what people set: a release of bumper with other built-in templates
// is no reason to rewrite every pull request.
func FingerprintSettings(pr config.PullRequests, files fs.FS, postEdit string) (recipe, settings string) {
	body := pr.Body
	if content, err := fs.ReadFile(files, path.Clean(pr.BodyFile)); err == nil {
		body = JoinLines(SplitLines(string(content)))
	}
	recipe = Fingerprint(postEdit, pr.Author, fmt.Sprint(pr.SignOff == config.On), pr.CommitMessage)
	return recipe, Fingerprint(recipe, pr.Template, pr.Title, body, pr.Kind, pr.Sig,
		Fingerprint(pr.Labels...), Fingerprint(pr.Reviewers...), pr.AutoMerge.String())
}
