// Package companion finds the lines, apart from its pins, that state a
// component's version. Each rule works from one kind of evidence.
package companion

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Subject is pins of one tag that go to another.
type Subject struct {
	Pins []*formats.Pin
	To   string
	// Digests and Renames are by image.
	Digests, Renames map[string]string
	// Includes and Excludes are the user's word on a line.
	Includes, Excludes func(file, line string) bool
	// Within, when set, accepts the files that may be edited.
	Within func(file string) bool
}

// Finding is a place that states a subject's old version.
type Finding struct {
	File     *source.File
	Offset   int
	Old, New string
	// Plain is set when Old is a whole YAML scalar with no quotes.
	Plain bool
	// Sure is set for an edit; the rest are for a person to judge.
	Sure   bool
	Reason string

	// value is where the YAML value that holds Old starts.
	value source.Place
}

func byPlace(a, b Finding) int {
	return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), cmp.Compare(a.Offset, b.Offset))
}

// Result is what the tree holds for one subject.
type Result struct {
	Findings []Finding
	Notes    []string
}

// subject is a Subject with what the tree says about it.
type subject struct {
	Subject
	Result
	from, core string
	moving     map[*formats.Pin]bool
	images     []string
	// names are what labels and variables call it, as nameIn gives them.
	names []string
	// apps are the names of the workloads that it leads.
	apps map[string]bool
	// stems are those workloads' names before a version.
	stems []string

	// holders are the Kubernetes objects that hold its pins.
	holders []object
	noted   map[string]bool
	// rivals are pins of the same name and version that stay.
	rivals []*formats.Pin
}

func (x *index) newSubject(given Subject) *subject {
	s := &subject{Subject: given, from: given.Pins[0].Tag, core: core(given.Pins[0].Tag), moving: map[*formats.Pin]bool{}, apps: map[string]bool{}, noted: map[string]bool{}}
	for _, pin := range given.Pins {
		s.moving[pin] = true
		s.images = appendNew(s.images, pin.Image)
	}
	for _, image := range s.images {
		s.names = appendNew(s.names, x.imageNames[image]...)
		for _, pin := range x.byName[nameIn(imageref.Short(image))] {
			if !s.moving[pin] && !pin.Overridden && pin.Unresolved == "" && core(pin.Tag) == s.core {
				s.rivals = append(s.rivals, pin)
			}
		}
	}
	s.names = appendNew(s.names, familyName(s.images))
	if parts := s.namedParts(); len(parts) > 0 {
		s.names = parts
	}
	return s
}

// namedParts returns what the pins of a release call it, if none calls it by the
// project's name: KUBECTL_VERSION pins one program of Kubernetes, and no cluster.
func (s *subject) namedParts() (parts []string) {
	for _, pin := range s.Pins {
		version := pin.Version()
		if pin.Kind != formats.Release || version.File == nil {
			return nil
		}
		line := version.File.LineAt(version.Offset)
		labels := labelsBefore(line.Text[:version.Offset-line.Start])
		if len(labels) == 0 || !saysVersion(labels[0]) || nameIn(labels[0]) == "" || s.isNamedIn(labels[0]) {
			return nil
		}
		parts = appendNew(parts, nameIn(labels[0]))
	}
	return parts
}

// appendNew appends the items that are neither zero nor in the list.
func appendNew[T comparable](list []T, items ...T) []T {
	var zero T
	for _, item := range items {
		if item != zero && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (s *subject) name() string { return imageref.Short(s.images[0]) }

func (s *subject) movesAny(pins []*formats.Pin) bool {
	return slices.ContainsFunc(pins, func(pin *formats.Pin) bool { return s.moving[pin] })
}

func (s *subject) isCalled(name string) bool {
	return slices.Contains(s.names, name) || s.apps[name]
}

// isNamedIn tells whether text has one of the subject's names anywhere.
func (s *subject) isNamedIn(text string) bool { return s.isNamedInSquashed(squashed(text)) }

func (s *subject) isNamedInSquashed(text string) bool {
	return slices.ContainsFunc(s.names, func(name string) bool { return len(name) > 2 && strings.Contains(text, name) })
}

// isDotted tells a version from a number that could count anything.
func (s *subject) isDotted() bool { return strings.Contains(s.core, ".") || len(s.from) >= 6 }

// isDistinct tells a version that two components seldom share by chance.
func (s *subject) isDistinct() bool { return strings.Count(s.core, ".") >= 2 }

// nearerRival returns a pin of the same name and version that stays, and that
// stands closer to file than any that moves: the file goes with that one.
func (s *subject) nearerRival(file string) *formats.Pin {
	if len(s.rivals) == 0 {
		return nil
	}
	rival := nearest(s.rivals, file)
	if closeness(rival.File.Path, file) > closeness(s.nearestPin(file).File.Path, file) {
		return rival
	}
	return nil
}

func (s *subject) nearestPin(file string) *formats.Pin { return nearest(s.Pins, file) }

func nearest(pins []*formats.Pin, file string) *formats.Pin {
	return slices.MaxFunc(pins, func(a, b *formats.Pin) int { return closeness(a.File.Path, file) - closeness(b.File.Path, file) })
}

// closeness counts the leading parts that two paths share.
func closeness(a, b string) int {
	if a == b {
		return strings.Count(a, "/") + 1
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return strings.Count(a[:same], "/")
}

func (s *subject) hasPinIn(folder string) bool {
	return slices.ContainsFunc(s.Pins, func(pin *formats.Pin) bool { return path.Dir(pin.File.Path) == folder })
}
