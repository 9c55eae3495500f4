package pulls

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/version"
)

// markerFormat is the version of the marker that this release reads and writes.
const markerFormat = 1

// maxMarkedFiles is shared among the members, and keeps the marker small.
const maxMarkedFiles = 20

// track keeps apart the kinds of pull request that one component can have at once.
type track string

const (
	regularTrack track = ""
	majorTrack   track = "major"
	movesTrack   track = "moves"
)

func trackOf(bump tracker.Bump) track {
	switch {
	case bump.Relocates:
		return movesTrack
	case bump.Level == version.Major:
		return majorTrack
	}
	return regularTrack
}

// marker is all that bumper remembers of a pull request. It is stored in the body.
type marker struct {
	Format  int      `json:"format"`
	Base    string   `json:"base"`
	Dir     string   `json:"dir,omitempty"` // where bumper ran, if not at the root
	Branch  string   `json:"branch"`
	Track   track    `json:"track,omitempty"`
	Group   string   `json:"group,omitempty"`
	Members []member `json:"members"`
	// Default says that Base was the default branch, which may be renamed.
	Default bool `json:"default,omitempty"`
	// Level is the command line's, which a later run may lack.
	Level version.Level `json:"level,omitempty"`

	// Commit is the last commit that bumper pushed.
	Commit string `json:"commit"`
	// Text is the fingerprint of what the description was made from.
	Text string `json:"text"`
	// Incomplete says that evidence was left out which a later run may get.
	Incomplete bool `json:"incomplete,omitempty"`
	// Title and Lines tell bumper's words from those that a person wrote later.
	Title string `json:"title"`
	Lines []byte `json:"lines,omitempty"`

	// Given is what was asked for once already, so that a person's removal stays.
	Given extras `json:"given,omitzero"`
	// Pending is what the run that wrote the marker had still to ask for.
	Pending extras `json:"pending,omitzero"`
	// Obsolete says that bumper closed the pull request, which is no decline.
	Obsolete bool `json:"obsolete,omitempty"`
}

// member is one component's step within a pull request.
type member struct {
	Name  string        `json:"name"`
	Keys  []tracker.Key `json:"keys"`
	From  string        `json:"from"`
	To    string        `json:"to"`
	Level version.Level `json:"level"`
	// Content is a fingerprint of the new digests, where the tag stays the same.
	Content string `json:"content,omitempty"`
	// Home is the registry and folder that a move goes to.
	Home  string   `json:"home,omitempty"`
	Files []string `json:"files,omitempty"`
	// More is the number of files that a marker has no room for.
	More int `json:"more,omitempty"`
}

func memberOf(bump tracker.Bump) member {
	m := member{Name: bump.Name, Keys: bump.Keys, From: bump.From, To: bump.To, Level: bump.Level, Files: filesOf(bump.Pins)}
	switch {
	case bump.Relocates && len(bump.Images) > 0:
		m.Home = path.Dir(bump.Images[0].NewName)
	case bump.From == bump.To:
		m.Content = fingerprint(digests(bump)...)
	}
	return m
}

func filesOf(pins []manifests.Pin) []string {
	files := collect(pins, func(pin manifests.Pin) string { return pin.File })
	slices.Sort(files)
	return slices.Compact(files)
}

func digests(bump tracker.Bump) []string {
	var all []string
	for _, image := range bump.Images {
		all = append(all, image.To.Digest)
	}
	slices.Sort(all)
	return all
}

// extras are the parts of a pull request that each take a call of their own.
type extras struct {
	Labels    []string `json:"labels,omitempty"`
	Reviewers []string `json:"reviewers,omitempty"`
	AutoMerge bool     `json:"autoMerge,omitempty"`
}

// IsZero reports whether there is nothing to ask for.
func (e extras) IsZero() bool {
	return len(e.Labels) == 0 && len(e.Reviewers) == 0 && !e.AutoMerge
}

func (e extras) without(other extras) extras {
	return extras{
		Labels:    missingFrom(other.Labels, e.Labels),
		Reviewers: missingFrom(other.Reviewers, e.Reviewers),
		AutoMerge: e.AutoMerge && !other.AutoMerge,
	}
}

func (e extras) with(other extras) extras {
	added := other.without(e)
	return extras{
		Labels:    slices.Concat(e.Labels, added.Labels),
		Reviewers: slices.Concat(e.Reviewers, added.Reviewers),
		AutoMerge: e.AutoMerge || other.AutoMerge,
	}
}

func missingFrom(have, want []string) []string {
	var missing []string
	for _, name := range want {
		if !slices.Contains(have, name) && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	return missing
}

// fingerprint is a short hash of a list of strings. Its values are stored.
func fingerprint(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
