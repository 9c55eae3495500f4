package companion

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// component is an Update with what the tree says about it.
type component struct {
	Update
	Result
	// from is the old tag, and core its first number.
	from, core string
	moving     map[*claim.Claim]bool
	images     []string
	// places are the folders, or the files, of its pins.
	places map[string]bool
	// names are what labels and variables call it, as naming.Owner gives them.
	names []string
	// apps are the names of the workloads whose main image it is.
	apps map[string]bool
	// namePrefixes are those workloads' names before a version.
	namePrefixes []string

	// objects are the Kubernetes objects that hold its pins.
	objects []object
	noted   map[string]bool
	// stayingPins have the same name and version, but do not move.
	stayingPins []*claim.Claim
}

func (x *index) newComponent(update Update) *component {
	from := update.Pins[0].Tag
	c := &component{Update: update, from: from, core: version.FirstNumber(from), moving: map[*claim.Claim]bool{}, places: map[string]bool{}, apps: map[string]bool{}, noted: map[string]bool{}}
	for _, pin := range update.Pins {
		c.moving[pin], c.places[x.placeOf(pin)] = true, true
		if !slices.Contains(c.images, pin.Upstream) {
			c.images = append(c.images, pin.Upstream) // also an empty name
		}
	}
	for _, image := range c.images {
		c.names = appendNew(c.names, x.imageNames[image]...)
		for _, pin := range x.running[release{naming.Owner(imagename.Short(image)), c.core}] {
			// What a script has of another registry or kind says little about whose its variables are.
			if !c.moves(pin) && (!pin.IsDerived || pin.Upstream == image && pin.IsActive()) {
				c.stayingPins = append(c.stayingPins, pin)
			}
		}
	}
	c.names = appendNew(c.names, naming.CommonName(c.images))
	if programs := c.programNames(); len(programs) > 0 {
		c.names = programs
	}
	return c
}

// runs tells whether the pin deploys the version with this core.
func runs(pin *claim.Claim, number string) bool {
	return !pin.IsOverridden() && !pin.Unresolved.IsSet() && version.FirstNumber(pin.Tag) == number
}

// programNames returns what the pins of a release call it, if none calls it by the
// project's name: KUBECTL_VERSION pins one program of Kubernetes, and no cluster.
func (c *component) programNames() (names []string) {
	for _, pin := range c.Pins {
		version := pin.Version()
		if pin.Kind != manifests.Release || version.File == nil {
			return nil
		}
		variable, _ := lastIdentifier(version.File.Text[version.File.LineAt(version.Offset).Start:version.Offset])
		if !naming.SaysVersion(variable) || naming.Owner(variable) == "" || c.isNamedIn(variable) {
			return nil
		}
		names = appendNew(names, naming.Owner(variable))
	}
	return names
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

func (c *component) name() string { return imagename.Short(c.images[0]) }

func (c *component) moves(pin *claim.Claim) bool { return c.moving[pin] }

func (c *component) movesAny(pins []*claim.Claim) bool { return slices.ContainsFunc(pins, c.moves) }

// sharesName tells whether one of the pins has the short name of one of the component's images.
func (c *component) sharesName(pins []*claim.Claim) bool {
	return slices.ContainsFunc(pins, func(pin *claim.Claim) bool {
		return slices.ContainsFunc(c.images, func(image string) bool { return imagename.Short(image) == imagename.Short(pin.Upstream) })
	})
}

func (c *component) isCalled(name string) bool {
	return slices.Contains(c.names, name) || c.apps[name]
}

// isNamedIn tells whether text has one of the component's names anywhere.
func (c *component) isNamedIn(text string) bool { return c.isNamedInSquashed(naming.Squash(text)) }

func (c *component) isNamedInSquashed(text string) bool {
	return slices.ContainsFunc(c.names, func(name string) bool { return len(name) > 2 && strings.Contains(text, name) })
}

// isDotted tells whether the version has a dot or is long. A short number could be anything.
func (c *component) isDotted() bool { return strings.Contains(c.core, ".") || len(c.from) >= 6 }

// isDistinct tells whether the version has three numbers, which two components seldom share by chance.
func (c *component) isDistinct() bool { return strings.Count(c.core, ".") >= 2 }

// nearest returns the first pin that is closest to file, if any, and its closeness.
func nearest(pins []*claim.Claim, file string) (pin *claim.Claim, shared int) {
	for _, each := range pins {
		if count := source.Closeness(each.File.Path, file); pin == nil || count > shared {
			pin, shared = each, count
		}
	}
	return pin, shared
}

func (c *component) hasPinBeside(file string) bool { return c.places[path.Dir(file)] || c.places[file] }
