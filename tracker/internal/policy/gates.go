package policy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/model"
)

// leftoverAge is how long before the current tag another must have been built
// to be taken for a leftover. It is longer than the gaps between the releases of
// two lines that are both maintained.
const leftoverAge = 270 * 24 * time.Hour

// verdict is what the gates make of one tag.
type verdict struct {
	upstreams []model.BumpedUpstream
	// refusal is set when a gate failed.
	refusal *model.PassedOver
	// leftover is set for a tag that only looks newer, from an older numbering.
	leftover bool
	missing  string // an image that lacks the tag
	cautions []string
	remarks  []string
	// ofBundles are further cautions, about the CRDs in the files that the tree fetches.
	ofBundles []string
	chart     *model.ChartComparison
}

// gate inspects a target and the current tag. An error means that the answer is unknown.
func (p *Planner) gate(c *model.Component, to model.Target, known Facts) (v verdict, err error) {
	for _, name := range c.Upstreams {
		upstream := model.BumpedUpstream{Name: name, NewName: cmp.Or(to.Homes[name], name)}
		var fromErr, toErr error
		upstream.From, fromErr = known.Inspect(model.RepositoryOf(c, name), cmp.Or(model.DigestOf(c, name), c.Current))
		upstream.To, toErr = known.Inspect(model.RepositoryOf(c, upstream.NewName), cmp.Or(to.Digests[name], to.Tag))
		if errors.Is(fromErr, registry.ErrNotFound) && model.DigestOf(c, name) != "" {
			upstream.From, fromErr = known.Inspect(model.RepositoryOf(c, name), c.Current)
			upstream.From.Digest = model.DigestOf(c, name)
		}
		switch {
		case errors.Is(fromErr, registry.ErrNotFound), fromErr != nil && upstream.NewName != name:
			// An old home that no longer answers is the best of reasons to move.
			v.caution(fmt.Sprintf("The current tag, %s, could not be inspected, so its platforms were not compared.", c.Current))
		case fromErr != nil:
			err = cmp.Or(err, fromErr)
		}
		switch {
		case errors.Is(toErr, registry.ErrNotFound):
			v.missing = upstream.NewName
			v.refuse(c, upstream, model.PassedOver{Reason: "its manifest does not resolve"})
		case toErr != nil:
			err = cmp.Or(err, toErr)
		default:
			p.compareImages(c, upstream, &v)
			if actual := laterVersionOfDigest(c, upstream, to.Tag); actual != "" {
				v.refuse(c, upstream, model.PassedOver{Reason: fmt.Sprintf("the pinned digest is of the later version %s: correct the tag beside it", actual)})
			}
		}
		v.upstreams = append(v.upstreams, upstream)
	}
	if err == nil && v.refusal == nil {
		err = gateSignatures(c, known, &v)
	}
	if err == nil && c.Kind == manifests.Chart && to.Tag != c.Current {
		err = p.gateChart(c, to.Tag, &v)
	}
	if err == nil && v.refusal == nil && to.Tag != c.Current && p.Downloads != nil {
		p.gateDownloads(c, to.Tag, known, &v)
	}
	if v.refusal != nil {
		v.refusal.Tag = to.Tag
	}
	return v, err
}

func (p *Planner) compareImages(c *model.Component, upstream model.BumpedUpstream, v *verdict) {
	from, to := upstream.From, upstream.To
	if why := whyUnreleased(c, from, to); why != "" {
		v.refuse(c, upstream, model.PassedOver{Reason: why})
	}
	lost := lostPlatforms(from.Platforms, to.Platforms)
	if needed := p.neededAmong(c, lost, len(from.Platforms)); len(needed) > 0 {
		v.refuse(c, upstream, model.PassedOver{Reason: "it drops the platform " + strings.Join(needed, ", ")})
	} else if len(lost) > 0 {
		v.caution("The new version drops the platform " + strings.Join(lost, ", ") + ": check that no node of yours needs it.")
	}
	if len(from.Platforms) > 0 && len(to.Platforms) == 0 {
		v.caution("The new version names no platform: check that it runs on your nodes.")
	}
	if !to.Created.IsZero() && from.Created.Sub(to.Created) > leftoverAge {
		v.leftover = true
		v.refuse(c, upstream, model.PassedOver{Reason: fmt.Sprintf("it was built on %s, long before the current tag: a leftover of an older numbering", to.Created.UTC().Format(time.DateOnly))})
	}
	isNewContent := to.Digest == "" || to.Digest != from.Digest
	switch released := releaseDate(to); {
	case c.Rule.MinAge == 0 || !isNewContent:
	case released.IsZero():
		v.caution("The age of the new version is unknown, so the minimum age was not applied.")
	case p.Now.Sub(released) < time.Duration(c.Rule.MinAge):
		v.refuse(c, upstream, model.PassedOver{Reason: "it is younger than the minimum age of " + c.Rule.MinAge.String(), Until: released.Add(time.Duration(c.Rule.MinAge))})
	}
}

// laterVersionOfDigest returns the version that a pinned digest is labelled with, if a step to the tag would
// go back from it. Labels are often a base image's, so they count only where the new image's states its tag.
func laterVersionOfDigest(c *model.Component, upstream model.BumpedUpstream, tag string) string {
	const label = "org.opencontainers.image.version"
	pinned, next := version.Parse(upstream.From.Labels[label]), version.Parse(upstream.To.Labels[label])
	labelsAreOwn := next.Versioned() && next.Core() == version.Parse(tag).Core()
	if labelsAreOwn && model.DigestOf(c, upstream.Name) != "" && slices.Compare(pinned.Numbers(), next.Numbers()) > 0 {
		return pinned.String()
	}
	return ""
}

// refuse keeps the refusal that lasts longest.
func (v *verdict) refuse(c *model.Component, upstream model.BumpedUpstream, refusal model.PassedOver) {
	if len(c.Upstreams) > 1 && refusal.Until.IsZero() {
		refusal.Reason += " (" + upstream.NewName + ")"
	}
	if v.refusal == nil || !v.refusal.Until.IsZero() && (refusal.Until.IsZero() || refusal.Until.After(v.refusal.Until)) {
		v.refusal = &refusal
	}
}

func (v *verdict) caution(text string) {
	if !slices.Contains(v.cautions, text) {
		v.cautions = append(v.cautions, text)
	}
}

// releaseDate is the best date there is, or zero.
func releaseDate(image registry.Image) time.Time {
	if image.Uploaded.IsZero() {
		return image.Created
	}
	return image.Uploaded
}

// usualPlatforms are those that nearly every cluster has nodes of.
var usualPlatforms = []string{"linux/amd64", "linux/arm64"}

// neededAmong returns the lost platforms that hold a tag back. total is how many there were.
func (p *Planner) neededAmong(c *model.Component, lost []string, total int) (needed []string) {
	for _, platform := range lost {
		switch configured := c.Rule.Platforms; {
		case len(configured) > 0:
			if hasPlatform(configured, platform) {
				needed = append(needed, platform)
			}
		case hasPlatform(usualPlatforms, platform) || len(lost) == total:
			needed = append(needed, platform)
		default:
			named := p.Platforms()
			if i := slices.IndexFunc(named, func(n manifests.Platform) bool { return isPlatform(n.Name, platform) }); i >= 0 {
				needed = append(needed, fmt.Sprintf("%s (named in %s:%d)", platform, named[i].File, named[i].Line))
			}
		}
	}
	return needed
}

// lostPlatforms is empty when those of the new tag are unknown.
func lostPlatforms(before, after []string) []string {
	return slices.DeleteFunc(slices.Clone(before), func(platform string) bool { return len(after) == 0 || hasPlatform(after, platform) })
}

func hasPlatform(platforms []string, wanted string) bool {
	return slices.ContainsFunc(platforms, func(platform string) bool { return isPlatform(platform, wanted) })
}

// isPlatform takes linux/arm64 and linux/arm64/v8 for one, and linux/arm/v6 and linux/arm/v7 for two.
func isPlatform(a, b string) bool {
	return a == b || strings.HasPrefix(a, b+"/") || strings.HasPrefix(b, a+"/")
}
