package marker

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/lists"
)

// Member is one component's step within a pull request.
type Member struct {
	Name  string        `json:"name"`
	Keys  []model.Key   `json:"keys"`
	From  string        `json:"from"`
	To    string        `json:"to"`
	Level version.Level `json:"level"`
	// Content is a fingerprint of the new digests, where the tag stays the same.
	Content string `json:"content,omitempty"`
	// Home is the registry and folder that a move goes to.
	Home  string   `json:"home,omitempty"`
	Files []string `json:"files,omitempty"`
	// Fix says that the step fixes an advisory.
	Fix bool `json:"fix,omitempty"`
	// More is the number of files that a marker has no room for.
	More int `json:"more,omitempty"`
}

// MarshalJSON keeps a chart repository's password out of the description.
func (m Member) MarshalJSON() ([]byte, error) {
	type stored Member
	m.Keys = lists.Map(m.Keys, func(key model.Key) model.Key {
		key.Upstream = model.WithoutCredentials(key.Upstream)
		return key
	})
	return json.Marshal(stored(m))
}

// MemberOf returns what a marker stores of a bump.
func MemberOf(bump model.Bump) Member {
	m := Member{Name: bump.Name, Keys: bump.Keys, From: bump.From, To: bump.To, Level: bump.Level, Files: FilesOf(bump.Pins), Fix: len(bump.Fixes) > 0}
	switch {
	case bump.Relocates && len(bump.Upstreams) > 0:
		m.Home = path.Dir(bump.Upstreams[0].NewName)
	case bump.From == bump.To:
		m.Content = Fingerprint(Digests(bump)...)
	}
	return m
}

// FilesOf lists the pins' files, sorted and each once.
func FilesOf(pins []manifests.Pin) []string {
	files := lists.Map(pins, func(pin manifests.Pin) string { return pin.File })
	slices.Sort(files)
	return slices.Compact(files)
}

// Digests lists the new digests, sorted.
func Digests(bump model.Bump) []string {
	var all []string
	for _, image := range bump.Upstreams {
		all = append(all, image.To.Digest)
	}
	slices.Sort(all)
	return all
}

// SameComponent reports whether two sets of keys, each with the tag that was
// pinned when it was made, name one component. One shared image is enough,
// because lockstep sets change.
func SameComponent(a []model.Key, aTag string, b []model.Key, bTag string) bool {
	for _, x := range a {
		for _, y := range b {
			// A key gains or loses its line when another line is pinned or
			// dropped, and its part when the configuration splits or joins.
			sameLine := x.Line == y.Line || onLine(aTag, y.Line) && onLine(bTag, x.Line)
			samePart := x.Part == y.Part || x.Part == "" || y.Part == ""
			sameUpstream := model.WithoutCredentials(x.Upstream) == model.WithoutCredentials(y.Upstream) && x.Program == y.Program
			if sameUpstream && x.Flavour == y.Flavour && sameLine && samePart {
				return true
			}
		}
	}
	return false
}

func onLine(tag, line string) bool {
	return line == "" || strings.HasPrefix(version.Parse(tag).Core()+".", line+".")
}

// Is reports whether two members are of one component.
func (m Member) Is(other Member) bool {
	return SameComponent(m.Keys, m.From, other.Keys, other.From)
}

// Moved reports whether merging m changed the same pins that wanted would change.
// It did not for another part, nor for another release line in other files.
func (m Member) Moved(wanted Member) bool {
	then, now := m.Keys[0], wanted.Keys[0]
	sameFile := slices.ContainsFunc(m.Files, func(file string) bool { return slices.Contains(wanted.Files, file) })
	return (then.Part == "" || then.Part == now.Part) && (then.Line == now.Line || sameFile)
}

// AtMost reports whether a tag is no later than limit.
func AtMost(tag, limit string) bool {
	return version.Compare(version.Parse(tag), version.Parse(limit)) <= 0
}

// MayBe reports whether a pin that could not be resolved may be the member's.
func (m Member) MayBe(pin manifests.Pin) bool {
	return pin.Unresolved != "" && slices.ContainsFunc(m.Keys, func(key model.Key) bool {
		return strings.Contains(pin.Upstream, path.Base(key.Upstream))
	})
}

// ReachedBy reports whether the component has got to the member's version, or past it.
func (m Member) ReachedBy(c model.Component) bool {
	return c.Current != m.From && AtMost(m.To, c.Current)
}
