// Package relation says how the version of one component depends on another's. Every such
// dependence is an [Edge], whoever stated it. The package is pure.
package relation

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
)

// Kind is the way in which a component follows its leader.
type Kind int

// The kinds of edge.
const (
	// SameTag allows the tags that the leader has too: the two are one component.
	SameTag Kind = iota
	// SameVersion allows the versions that the leader has reached or can go to, however it spells them.
	SameVersion
	// SameLine allows the leader's release line, and patches of the follower's own.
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
	// InRange allows the versions that a line of the tree does.
	InRange
	// Supports allows the versions whose row of the table has the leader's.
	Supports
	// SupportedBy allows the versions in the leader's row of the table.
	SupportedBy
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
	// Pin is the leader's, where the tree pins it.
	Pin manifests.Pin
	// Tags are sorted. They are those that the kind speaks of, or for SameVersion their numbers.
	Tags []string
	// Parts is how many leading numbers name a line. It is 2 by default, and for SameVersion all.
	Parts int
	Range config.Constraint
	Table config.Table
	// Warns is set for an edge that holds nothing back, and gives a step past it a caution.
	Warns bool
	// Reason is what people are told of a version that the edge holds back. Origin says where
	// the edge is stated, and Remedy how to overrule it.
	Reason, Origin, Remedy string

	// line turns the leader's version into At, where the two are numbered differently.
	line func(version.Tag) version.Tag
	// assumed stand for At while the leader's own step is open. One of them is enough.
	assumed []version.Tag
}

// Assuming returns the edge as it is once the leader has gone to any one of some versions.
func (e Edge) Assuming(versions []version.Tag) Edge {
	e.assumed = slices.Clone(versions)
	for i := 0; e.line != nil && i < len(versions); i++ {
		e.assumed[i] = e.line(versions[i])
	}
	if len(versions) == 1 {
		e.At, e.assumed = e.assumed[0], nil
	}
	return e
}

// Allows reports whether the follower may take a step. What a table does not know is allowed.
func (e Edge) Allows(from, to version.Tag) bool {
	if e.assumed == nil {
		return e.allowsAt(e.At, from, to)
	}
	return slices.ContainsFunc(e.assumed, func(at version.Tag) bool { return e.allowsAt(at, from, to) })
}

func (e Edge) allowsAt(at, from, to version.Tag) bool {
	numbers, leader, parts := to.Numbers(), at.Numbers(), cmp.Or(e.Parts, 2)
	order := slices.Compare(numbers[:min(len(numbers), len(leader))], leader)
	switch e.Kind {
	case SameVersion:
		if shared := Shared(from, at, e.Parts); shared != AllParts {
			isOnLine := func(core string) bool { return version.Parse(core).Line(shared) == to.Line(shared) }
			return isOnLine(at.Core()) || order <= 0 || slices.ContainsFunc(e.Tags, isOnLine)
		}
		return e.has(to.Core()) || slices.Compare(numbers, leader) <= 0
	case SameLine:
		return to.Line(parts) == from.Line(parts) || to.Line(parts) == at.Line(parts)
	case UpToLine:
		return to.Line(parts) == from.Line(parts) || order <= 0
	case NoFurther:
		return order <= 0
	case Below:
		return order < 0
	case InRange:
		return isInRange(to, e.Range)
	case Supports:
		return isInRange(at, e.Table.Row(to)) && !e.Table.HasLeftBehind(to, at)
	case SupportedBy:
		return isInRange(to, e.Table.Row(at))
	case SameTag, Supported, After:
	}
	return e.has(to.String())
}

// AllParts is the length of the longest version.
const AllParts = 4

// Shared returns how many leading numbers two partners keep in common: all, unless
// they are tied by a line of so many parts and differ beyond it.
func Shared(a, b version.Tag, parts int) int {
	if parts == 0 || a.Core() == b.Core() {
		return AllParts
	}
	return parts
}

// isInRange also tries a late release of a short version, since 20 stands for any 20.x.
func isInRange(tag version.Tag, allowed config.Constraint) bool {
	latest := tag.Core()
	for range 3 - min(3, len(tag.Numbers())) {
		latest += ".99"
	}
	return allowed.Allows(tag) || allowed.Allows(version.Parse(latest))
}

func (e Edge) has(tag string) bool {
	_, found := slices.BinarySearch(e.Tags, tag)
	return found
}
