package relation

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// theCluster is the name by which an entry of supports means any distribution of Kubernetes.
const theCluster = "kubernetes"

// listsTools matches the files that pin a project's client, and not what a cluster runs.
var listsTools = regexp.MustCompile(`(^|/)(\.?mise(\.toml|/)|\.tool-versions|aqua\.ya?ml|\.devcontainer/)`)

// side is one end of a stated relation.
type side struct {
	name string
	at   version.Tag
	// pin has only a place where the version is no pin, and is zero where it is configured.
	pin manifests.Pin
	// component is nil in both of those cases.
	component *model.Component
}

// Stated has the edges that the rules' entries of supports give the pins of a tree. Each entry binds both sides.
type Stated struct {
	edges map[manifests.Pin][]Edge
	// Idle are the entries of the user's whose other side the tree does not have.
	Idle []string
}

// NewStated relates each pin to the nearest of the other side, since a tree may hold several clusters.
func NewStated(settings *config.Config, components []model.Component, files Files) Stated {
	s := Stated{edges: map[manifests.Pin][]Edge{}}
	for i := range components {
		c := &components[i]
		for _, support := range c.Rule.Supports {
			others := slices.DeleteFunc(otherSides(support, settings, components, files), func(other side) bool { return other.component == c })
			if len(others) == 0 && settings.States(support) {
				s.Idle = append(s.Idle, cmp.Or(support.Component, support.Field))
			}
			for _, owner := range sidesOf(c, support) {
				for _, other := range nearest(owner.pin.File, others) {
					s.add(support, owner, other)
				}
			}
		}
	}
	return s
}

// sidesOf returns the pins of a component that tell what runs, also where it is ignored.
func sidesOf(c *model.Component, support config.Support) (sides []side) {
	current := version.Parse(c.Current)
	for _, pin := range c.Pins {
		isOfTool := isCluster(support) && (buildsOrTests.MatchString(pin.File) || listsTools.MatchString(pin.File))
		// A managed cluster is pinned as 1.30, which is skipped as no release, but tells as much.
		isUsed := !pin.Unused && !pin.InTable || isCluster(support) && len(current.Numbers()) == 2
		if current.Versioned() && pin.Unresolved == "" && isUsed && !isOfTool {
			sides = append(sides, side{identity.BaseName(c), current, pin, c})
		}
	}
	return sides
}

func isCluster(support config.Support) bool { return strings.EqualFold(support.Component, theCluster) }

func otherSides(support config.Support, settings *config.Config, components []model.Component, files Files) (sides []side) {
	if support.Field != "" {
		return fieldSides(support.Field, components, files)
	}
	selector := identity.NewSelector(settings, support.Component)
	for i := range components {
		c := &components[i]
		if isCluster(support) && c.Rule.IsKubernetes || !isCluster(support) && selector.Selects(c, identity.AllNames(c)) {
			sides = append(sides, sidesOf(c, support)...)
		}
	}
	if len(sides) == 0 && isCluster(support) && settings.Kubernetes != (config.MinorNumber{}) {
		return []side{{name: theCluster, at: version.Parse(settings.Kubernetes.String())}}
	}
	return sides
}

func fieldSides(path string, components []model.Component, files Files) (sides []side) {
	kind, _, _ := strings.Cut(path, ".")
	for _, field := range files.Fields(path) {
		found := side{name: kind, at: version.Parse(field.Value), pin: manifests.Pin{File: field.File, Line: field.Line}}
		for i := range components {
			for _, pin := range components[i].Pins {
				if pin.File == field.File && pin.Line == field.Line {
					found.pin, found.component = pin, &components[i]
				}
			}
		}
		if found.at.Versioned() {
			sides = append(sides, found)
		}
	}
	return sides
}

// nearest returns the sides whose files share the most folders with one.
func nearest(file string, sides []side) (found []side) {
	folders, most := strings.Split(file, "/"), 0
	for _, s := range sides {
		shared := 0
		for other := strings.Split(s.pin.File, "/"); shared < min(len(folders), len(other)) && folders[shared] == other[shared]; {
			shared++
		}
		if shared > most {
			found, most = nil, shared
		}
		if shared == most {
			found = append(found, s)
		}
	}
	return found
}

func (s Stated) add(support config.Support, owner, other side) {
	forOwner := Edge{Kind: Supports, Source: Rules, Table: support.Versions, Warns: support.WarnOnly, Origin: cmp.Or(support.Source, config.FileName)}
	forOther := forOwner
	forOther.Kind = SupportedBy
	forOwner.Leader, forOwner.At, forOwner.Pin = other.name, other.at, other.pin
	forOther.Leader, forOther.At, forOther.Pin = owner.name, owner.at, owner.pin
	forOwner.Reason = fmt.Sprintf("it does not support %s", other)
	forOther.Reason = fmt.Sprintf("%s supports %s %s", owner, other.name, support.Versions.Row(owner.at))
	if support.Same != 0 {
		parts := int(version.Major-support.Same) + 1
		forOwner.Kind, forOwner.Parts, forOwner.Reason = SameLine, parts, fmt.Sprintf("it keeps to the %s version of %s", support.Same, other)
		forOther.Kind, forOther.Parts, forOther.Reason = SameLine, parts, fmt.Sprintf("it keeps to the %s version of %s", support.Same, owner)
	}
	// Two that run outside the table already are not held to it.
	if !forOwner.Allows(owner.at, owner.at) {
		forOwner.Warns, forOther.Warns = true, true
	}
	s.edges[owner.pin], s.edges[other.pin] = append(s.edges[owner.pin], forOwner), append(s.edges[other.pin], forOther)
}

func (s side) String() string {
	if s.pin.File == "" {
		return fmt.Sprintf("%s %s (%s)", s.name, s.at, config.FileName)
	}
	return fmt.Sprintf("%s %s (%s)", s.name, s.at, place(s.pin.File, s.pin.Line))
}

// Edges returns one for each version of each other side.
func (s Stated) Edges(c *model.Component) (edges []Edge) {
	for _, pin := range c.Pins {
		for _, edge := range s.edges[pin] {
			isSame := func(known Edge) bool {
				return known.Kind == edge.Kind && known.Leader == edge.Leader && known.At == edge.At && known.Origin == edge.Origin
			}
			if edge.Remedy = toSet(c, independent); !slices.ContainsFunc(edges, isSame) {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

// Caution says what a reviewer must know of a step that the edge does not allow, or knows nothing of. It is "" for any other.
func (e Edge) Caution(name string, from, to version.Tag) string {
	isPatch := from.Line(2) == to.Line(2)
	switch {
	case !to.Versioned() || from.Core() == to.Core():
	case !e.Allows(from, to) && (!isPatch || e.Allows(from, from)):
		return fmt.Sprintf("%s %s may not work here: %s.", name, to, e.Reason)
	case e.Kind == Supports && e.Table.Lacks(to) && !isPatch,
		e.Kind == SupportedBy && e.Table.Lacks(e.At) && (!isPatch || e.Table.NamesPatches()):
		return fmt.Sprintf("Check that %s %s works with %s %s: the table of their versions ends before that.", name, to, e.Leader, e.At)
	}
	return ""
}

// Describe words what an edge asks for at the follower's present version.
func (e Edge) Describe(current version.Tag) string {
	text := e.Reason
	switch {
	case e.Kind == Supports && e.Table.Row(current).String() != "":
		text = fmt.Sprintf("it supports %s %s, which is at %s", e.Leader, e.Table.Row(current), e.At)
	case e.Kind == Supports, e.Kind == SupportedBy && e.Table.Row(e.At).String() == "":
		text = fmt.Sprintf("it must work with %s %s, and the table of their versions does not tell", e.Leader, e.At)
	}
	if e.Warns {
		text += "; a step past that gets a caution"
	}
	return text
}
