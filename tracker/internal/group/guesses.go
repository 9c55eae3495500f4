package group

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/model"
)

// WithoutWrongGuesses drops the images that were only guessed, and whose lists lack the
// component's version, as long as another has it. They would hold that one back.
func WithoutWrongGuesses(c model.Component, tagsOf func(model.Repository, string) ([]string, error)) model.Component {
	if len(c.Images) < 2 || c.Status == model.Skipped || !slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Guessed }) {
		return c
	}
	refuted := map[string]bool{}
	for _, image := range c.Images {
		tags, err := tagsOf(model.RepositoryOf(&c, image), c.Current)
		isStated := slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Upstream == image && !pin.Guessed })
		refuted[image] = !isStated && (err == nil && !slices.Contains(tags, c.Current) || model.IsAbsent(image, err))
	}
	if images := slices.DeleteFunc(slices.Clone(c.Images), func(image string) bool { return refuted[image] }); len(images) > 0 {
		c.Images, c.Pins = images, slices.DeleteFunc(slices.Clone(c.Pins), func(pin manifests.Pin) bool { return refuted[pin.Upstream] })
	}
	return c
}
