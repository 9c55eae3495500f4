// Package relation says how the version of one component depends on another's. Every such
// dependence is an [Edge], whoever stated it. The package is pure.
package relation

import (
	"slices"

	"github.com/bumper/bumper/manifests/version"
)

// Kind is the way in which a component follows its leader.
type Kind int

// The kinds of edge.
const (
	// SameTag allows the tags that the leader has too: the two are one component.
	SameTag Kind = iota
	// SameVersion allows the versions that the leader has reached or can go to, however it spells them.
	SameVersion
	// SameLine allows the leader's minor line, and patches of the follower's own.
	SameLine
	// UpToLine is SameLine with the lines on the way there.
	UpToLine
	// NoFurther allows what is not past the leader's version. 7.3 allows 7.3.9-alpine.
	NoFurther
	// Below allows the release lines before the leader's.
	Below
	// Supported allows the tags that are made for the leader's version.
	Supported
	// After allows the tags that the leader has had.
	After
)

// Source is who says that an edge holds.
type Source string

// The sources of edges.
const (
	// Rules are the built-in ones and the configuration.
	Rules    Source = "rules"
	Tree     Source = "tree"
	Chart    Source = "chart"
	Registry Source = "registry"
)

// Edge limits the versions of a component, the follower, by something else, the leader.
type Edge struct {
	Kind   Kind
	Source Source
	// Leader names a component, an image, a part or the cluster, and At is its version or line.
	Leader string
	At     version.Tag
	// Tags are sorted. They are those that the kind speaks of, or for SameVersion their numbers.
	Tags []string
	// Reason is what people are told of a version that the edge holds back.
	Reason string
}

// Allows reports whether the follower may take a step.
func (e Edge) Allows(from, to version.Tag) bool {
	numbers, leader := to.Numbers(), e.At.Numbers()
	order := slices.Compare(numbers[:min(len(numbers), len(leader))], leader)
	switch e.Kind {
	case SameVersion:
		return e.has(to.Core()) || slices.Compare(numbers, leader) <= 0
	case SameLine:
		return to.Line(2) == from.Line(2) || to.Line(2) == e.At.Line(2)
	case UpToLine:
		return to.Line(2) == from.Line(2) || order <= 0
	case NoFurther:
		return order <= 0
	case Below:
		return order < 0
	case SameTag, Supported, After:
	}
	return e.has(to.String())
}

func (e Edge) has(tag string) bool {
	_, found := slices.BinarySearch(e.Tags, tag)
	return found
}
