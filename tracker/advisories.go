package tracker

import (
	"context"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/advisory"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/model"
)

// noteExposure tells a component, and its partners, what the advisories say of them.
func (p *Plan) noteExposure(ctx context.Context, c *model.Component) {
	if p.options.Advisories == nil {
		return
	}
	c.Partners = slices.Clone(c.Partners)
	for i := range c.Partners {
		p.noteExposure(ctx, &c.Partners[i])
	}
	// A copy or an ignored pin is never proposed, but it is shipped all the same.
	if pin := c.Representative(); pin.Unused || pin.InTable || pin.Unresolved != "" || model.IsUnanswered(c) {
		c.Exposure = &model.Exposure{Unchecked: advisory.NotDeployed}
		return
	}
	c.Exposure = p.options.Advisories.Assess(ctx, c, func() advisory.Versions {
		if c.Status == model.Skipped {
			return advisory.Versions{}
		}
		return lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) advisory.Versions { return versionsOf(c, known) })
	})
}

// versionsOf makes no request beyond the list of tags: an index has each chart's appVersion.
func versionsOf(c *model.Component, known *lookup.Facts) (found advisory.Versions) {
	repo := model.RepositoryOf(c, c.Upstreams[0])
	found.Tags, _ = known.Tags(repo, c.Current) // the decision reports a failure
	if c.Kind == manifests.Chart && strings.Contains(repo.Name, "://") {
		found.AppVersions = map[string]string{}
		for _, tag := range found.Tags {
			if version.Compare(version.Parse(tag), version.Parse(c.Current)) >= 0 {
				chart, _ := known.Inspect(repo, tag)
				found.AppVersions[tag] = chart.Chart.AppVersion
			}
		}
	}
	return found
}

// dropWrongExposure forgets the advisories of an upstream that turned out not to be the component's.
func dropWrongExposure(c *model.Component) {
	if c.Exposure != nil && (c.Reason == model.SkipWrongGuess || c.Reason == model.SkipUnconfirmed) {
		c.Exposure = &model.Exposure{Unchecked: c.Reason}
	}
}

// affectedBy returns the components that an advisory affects, and those of its project of which that cannot be told.
func (p *Plan) affectedBy(ctx context.Context, name string) (matched []*model.Component, err error) {
	records, err := p.options.Advisories.Named(ctx, name)
	if err != nil {
		return nil, err
	}
	for i, c := range p.Components {
		if records.AreAbout(&c) {
			if p.noteExposure(ctx, &c); records.MayAffect(c.Exposure) {
				matched = append(matched, &p.Components[i])
			}
		}
	}
	return matched, nil
}
