// Package naming knows what people call images and components, and which they mean by a name.
package naming

import (
	"cmp"
	"path"
	"slices"
	"strings"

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

// ShortName returns what people call an image. A last segment that says nothing
// alone, as in ingress-nginx/controller, keeps the one before it.
func ShortName(image string) string {
	name := path.Base(imagename.WithoutArchitecture(image))
	switch name {
	case "cni", "controller", "core", "manager", "node", "operator", "server", "webhook":
		if owner := OwnerOf(image); owner != "" {
			return owner + "-" + name
		}
	}
	return name
}

// ShortNames returns the name that several images have together, and then each one's own.
func ShortNames(images []string) []string {
	names := []string{commonName(images)}
	for _, image := range images {
		names = append(names, ShortName(image))
	}
	return names
}

// OwnerOf returns the path segment before an image's last, or "" where that is
// the host or Docker Hub's library.
func OwnerOf(image string) string {
	folder := path.Dir(image)
	if !strings.Contains(folder, "/") || folder == DockerLibrary {
		return ""
	}
	return path.Base(folder)
}

// DockerLibrary holds Docker's official images, which have nothing else in common.
const DockerLibrary = imagename.DockerHub + "/library"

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

// commonName names several images after the words that they all begin with, or
// else after the first of them.
func commonName(images []string) string {
	first := ShortName(images[0])
	common := strings.Split(first, "-")
	for _, image := range images[1:] {
		words := strings.Split(ShortName(image), "-")
		shared := 0
		for shared < min(len(common), len(words)) && common[shared] == words[shared] {
			shared++
		}
		common = common[:shared]
	}
	if name := strings.Join(common, "-"); name != "k8s" && name != "kube" {
		return cmp.Or(name, first)
	}
	return first
}

// BaseName is the component's name before anything is added to make it unique.
func BaseName(c *model.Component) string {
	if len(c.Upstreams) == 1 && !slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Name != c.Representative().Name }) && len(c.Pins) > 0 {
		return cmp.Or(c.Rule.Name, c.Representative().Name, commonName(c.Upstreams))
	}
	return cmp.Or(c.Rule.Name, commonName(c.Upstreams))
}
