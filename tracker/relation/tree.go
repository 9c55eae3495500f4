package relation

import (
	"fmt"
	"path"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
)

// Files is what a tree states beside its pins. Its methods are called concurrently, and remember their answers.
type Files interface {
	Limits(pin manifests.Pin) []manifests.Limit
	// Libraries returns those of some names that stand closest to a pin.
	Libraries(pin manifests.Pin, names []string) []manifests.Library
	// MovesWith tells whether a bump of the component edits the library's version too.
	MovesWith(c *model.Component, library manifests.Library) bool
	// Fields takes a kind of object and the keys below it, joined by dots.
	Fields(path string) []manifests.Field
	Objects(apis []manifests.API) []manifests.Object
}

const independent = "independent: true"

// ToFiles keeps a component to what the lines of the tree and its libraries allow.
func ToFiles(c *model.Component, files Files) (edges []Edge) {
	add := func(edge Edge) {
		edge.Source, edge.Remedy = Tree, "change that line first, or "+toSet(c, independent)
		if !slices.ContainsFunc(edges, func(known Edge) bool { return known.Reason == edge.Reason }) {
			edges = append(edges, edge)
		}
	}
	for _, pin := range c.Pins {
		for _, limit := range files.Limits(pin) {
			if edge, holds := toLimit(c, limit); holds {
				add(edge)
			}
		}
		for _, library := range librariesOf(c, pin, files) {
			if library.Version != "" {
				reason := fmt.Sprintf("the image follows the library %s, which %s has at %s", library.Name, library.File, library.Version)
				add(Edge{Kind: NoFurther, Leader: library.Name, At: version.Parse(library.Version), Reason: reason, Origin: place(library.File, library.Line)})
			} else if edge, holds := toLimit(c, manifests.Limit{File: library.File, Line: library.Line, Text: library.Name + " " + library.Range, Range: library.Range}); holds {
				add(edge)
			}
		}
	}
	return edges
}

func place(file string, line int) string { return fmt.Sprintf("%s:%d", file, line) }

// toLimit returns false for a range that cannot be read, and for one that the pin is outside of already.
func toLimit(c *model.Component, limit manifests.Limit) (edge Edge, holds bool) {
	edge = Edge{Kind: InRange, Leader: limit.File, Origin: place(limit.File, limit.Line)}
	edge.Reason = fmt.Sprintf("it must match `%s` in %s", limit.Text, limit.File)
	var allowed config.Constraint
	if allowed.UnmarshalText([]byte(limit.Range)) != nil {
		return Edge{}, false
	}
	edge.Range = allowed
	return edge, isInRange(version.Parse(c.Current), allowed)
}

// librariesOf returns the libraries that an image waits for. Of several versions it takes the pin's own, or else the latest.
func librariesOf(c *model.Component, pin manifests.Pin, files Files) (found []manifests.Library) {
	current := version.Parse(c.Current)
	if len(c.Rule.Library) > 0 {
		found = files.Libraries(pin, c.Rule.Library)
	} else {
		found = namesakes(c, pin, files)
	}
	isOther := func(library manifests.Library) bool { return library.Version != current.Core() }
	if equal := slices.DeleteFunc(slices.Clone(found), isOther); len(equal) > 0 {
		return slices.DeleteFunc(equal, func(library manifests.Library) bool { return !library.IsLocked && files.MovesWith(c, library) })
	}
	slices.SortStableFunc(found, func(a, b manifests.Library) int {
		return version.Compare(version.Parse(b.Version), version.Parse(a.Version))
	})
	return found[:min(1, len(found))]
}

// namesakes returns the libraries that have an image's name and its version, or a later one of its major.
// A server's client has its name too, and numbers of its own, which below 1.0 are often near.
func namesakes(c *model.Component, pin manifests.Pin, files Files) []manifests.Library {
	current, isServer := version.Parse(c.Current), path.Dir(pin.Upstream) == imagename.DockerLibrary || c.Rule.Source != ""
	if c.Kind != manifests.Image || isServer || len(current.Numbers()) < 3 {
		return nil
	}
	owner, name := path.Base(path.Dir(pin.Upstream)), path.Base(pin.Upstream)
	return slices.DeleteFunc(files.Libraries(pin, []string{name, owner + "-" + name, "@" + owner + "/" + name}), func(library manifests.Library) bool {
		at := version.Parse(library.Version)
		isAhead := at.Line(1) == current.Line(1) && at.Line(1) != "0" && slices.Compare(at.Numbers(), current.Numbers()) > 0
		return at.Core() != current.Core() && !isAhead
	})
}
