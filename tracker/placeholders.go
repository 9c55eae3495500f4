package tracker

import (
	"context"
	"errors"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/internal/placeholder"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// withoutPlaceholders drops the images and partners that cannot exist and do not answer, which
// would fail the real ones. A component that has no other image is skipped.
func (p *Plan) withoutPlaceholders(ctx context.Context, c model.Component) model.Component {
	// A rule that gives an image a new home says that the old one was real.
	if c.Status == model.Skipped || c.Stranded != nil || p.options.Sources[c.Kind] == nil {
		return c
	}
	c.Partners = slices.DeleteFunc(
		lists.Map(c.Partners, func(partner model.Component) model.Component { return p.withoutPlaceholders(ctx, partner) }),
		func(partner model.Component) bool { return model.IsUnanswered(&partner) },
	)
	reasons := map[string]string{}
	for _, image := range c.Upstreams {
		reasons[image] = p.whyNoUpstream(ctx, &c, image)
	}
	switch images := slices.DeleteFunc(slices.Clone(c.Upstreams), func(image string) bool { return reasons[image] != "" }); {
	case len(images) == 0:
		c.Status, c.Reason = model.Skipped, reasons[c.Upstreams[0]]
	case len(images) < len(c.Upstreams):
		c.Upstreams, c.Pins = images, slices.DeleteFunc(slices.Clone(c.Pins), func(pin manifests.Pin) bool { return reasons[pin.Upstream] != "" })
	}
	return c
}

// whyNoUpstream returns the reason to skip an image, or "" for one that answers or that should.
func (p *Plan) whyNoUpstream(ctx context.Context, c *model.Component, image string) string {
	inHost, inPath, isBare := placeholder.InHost(image), placeholder.InPath(image), placeholder.IsBare(image) && hasVersion(c) && !model.IsGuess(c)
	if !inHost && !inPath && !isBare {
		return ""
	}
	isOnSameHost := func(other string) bool { return placeholder.Host(other) == placeholder.Host(image) }
	switch err := p.lookUpError(ctx, c, image); {
	case err == nil:
	case inPath, inHost && !errors.Is(err, registry.ErrWebPage) && !p.anyAnswers(ctx, isOnSameHost):
		return model.SkipPlaceholder
	case isBare && model.IsAbsent(image, err) && p.anyAnswers(ctx, placeholder.IsBare):
		// Official images are all public, so with a login that works this one is none of them.
		return model.SkipNotOnHub
	}
	return ""
}

func hasVersion(c *model.Component) bool {
	return c.Kind == manifests.Action || version.Parse(c.Current).Versioned()
}

// lookUpError makes the first request that the component's decision would make.
func (p *Plan) lookUpError(ctx context.Context, c *model.Component, image string) error {
	return lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) (err error) {
		if repo := model.RepositoryOf(c, image); hasVersion(c) {
			_, err = known.Tags(repo, c.Current)
		} else {
			_, err = known.Digest(repo, c.Current)
		}
		return err
	})
}

// anyAnswers reports whether any of the tree's images that match can be looked up. Their host is
// then a real one here, as a company's may be through a mirror.
func (p *Plan) anyAnswers(ctx context.Context, matches func(image string) bool) bool {
	for i := range p.pinned {
		c := &p.pinned[i]
		for _, image := range c.Upstreams {
			if c.Status != model.Skipped && matches(image) && p.lookUpError(ctx, c, image) == nil {
				return true
			}
		}
	}
	return false
}
