// Package identity knows what people call components, and which they mean by a name.
package identity

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
)

// LastHome returns the name that an image has after all its moves to other registries.
func LastHome(settings *config.Config, kind manifests.Kind, name string) string {
	if homes := settings.Homes(name); len(homes) > 0 && kind == manifests.Image {
		return homes[len(homes)-1]
	}
	return name
}

// PartOf returns the part of a split component that a file belongs to, or "" for the rest. Where
// the paths of several parts cover it, the longest path decides.
func PartOf(split map[string]config.Globs, file string) (part string) {
	longest := 0
	for name, paths := range split {
		for _, glob := range paths {
			isCloser := len(glob) > longest || len(glob) == longest && name < part
			if isCloser && (config.Globs{glob}).Covers(file) {
				part, longest = name, len(glob)
			}
		}
	}
	return part
}

// PartOfPin goes by where the version is written, such as an inventory, and then by where it is used.
func PartOfPin(split map[string]config.Globs, pin manifests.Pin) string {
	if part := PartOf(split, pin.WrittenIn); part != "" && pin.WrittenIn != "" {
		return part
	}
	return PartOf(split, pin.File)
}

// BaseName is the component's name before anything is added to make it unique.
func BaseName(c *model.Component) string {
	if len(c.Upstreams) == 1 && !slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Name != c.Representative().Name }) && len(c.Pins) > 0 {
		return cmp.Or(c.Rule.Name, c.Representative().Name, imagename.CommonName(c.Upstreams))
	}
	return cmp.Or(c.Rule.Name, imagename.CommonName(c.Upstreams))
}
