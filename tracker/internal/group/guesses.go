package group

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/model"
)

// WithoutWrongGuesses drops the images that were only guessed, and whose lists lack the
// component's version, as long as another has it. They would hold that one back.
func WithoutWrongGuesses(c model.Component, tagsOf func(model.Repository, string) ([]string, error)) model.Component {
	if len(c.Upstreams) < 2 || c.Status == model.Skipped || !slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Guessed }) {
		return c
	}
	refuted := map[string]bool{}
	for _, upstream := range c.Upstreams {
		tags, err := tagsOf(model.RepositoryOf(&c, upstream), c.Current)
		isStated := slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Upstream == upstream && !pin.Guessed })
		refuted[upstream] = !isStated && (err == nil && !slices.Contains(tags, c.Current) || model.IsAbsent(upstream, err))
	}
	if upstreams := slices.DeleteFunc(slices.Clone(c.Upstreams), func(upstream string) bool { return refuted[upstream] }); len(upstreams) > 0 {
		c.Upstreams, c.Pins = upstreams, slices.DeleteFunc(slices.Clone(c.Pins), func(pin manifests.Pin) bool { return refuted[pin.Upstream] })
	}
	return c
}
