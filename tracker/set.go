package tracker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/model"
)

// reference is TAG, TAG@DIGEST or an action's TAG@COMMIT. A + occurs in the versions of charts and releases.
var reference = regexp.MustCompile(`^(\w[\w.+-]{0,127})(?:@(sha256:[0-9a-f]{64}|[0-9a-f]{40}))?$`)

func parseReference(text string) (tag, digest string, err error) {
	parts := reference.FindStringSubmatch(text)
	if parts == nil {
		return "", "", model.UsageErrorf("%q is not a tag: write TAG, or TAG@sha256: and 64 hex digits", text)
	}
	return parts[1], parts[2], nil
}

// Set returns the bumps that take the named component to a tag, up or down,
// whatever the rules say: what they object to becomes a caution. There are no
// bumps when it is there already. The tag may be TAG@DIGEST. From, unless it is
// empty, picks the pins at that version.
//
// With Sources in the plan's options, the tag must exist, and digests are looked up.
// Digests may give some of them: its keys name an image in full, or by the end of its name.
func (p *Plan) Set(ctx context.Context, name, to, from string, digests map[string]string) ([]model.Bump, error) {
	tag, digest, err := parseReference(to)
	if err != nil {
		return nil, err
	}
	components, err := p.toSet(name, version.Parse(tag), from)
	if err != nil {
		return nil, err
	}
	var bumps []model.Bump
	moving := p.withMatchingHistories(ctx, components...)
	byImage, err := identity.DigestsByImage(moving, digests)
	if err != nil {
		return nil, err
	}
	for _, c := range moving {
		c.Partners = slices.DeleteFunc(slices.Clone(c.Partners), func(partner model.Component) bool {
			return slices.ContainsFunc(moving, func(other model.Component) bool { return other.Name == partner.Name })
		})
		goal := model.Target{Tag: tag, Digests: maps.Clone(byImage)}
		c.Rule.PinDigests = c.Rule.PinDigests || !slices.ContainsFunc(c.Upstreams, func(image string) bool { return byImage[image] == "" })
		// Where pins of one release differ by a v, each keeps its spelling.
		if hasV := strings.HasPrefix(tag, "v"); c.Kind != manifests.Image && strings.HasPrefix(c.Current, "v") != hasV &&
			slices.ContainsFunc(components, func(other *model.Component) bool { return strings.HasPrefix(other.Current, "v") == hasV }) {
			if goal.Tag = "v" + tag; hasV {
				goal.Tag = tag[1:]
			}
		}
		if digest != "" {
			image, err := p.imageMeant(&c, name)
			if err != nil {
				return nil, err
			}
			goal.Digests[image] = digest
			c.Rule.PinDigests = true
			if isCommit := !strings.Contains(digest, ":"); isCommit && c.Kind != manifests.Action {
				return nil, model.UsageErrorf("%q is not a tag: write TAG, or TAG@sha256: and 64 hex digits", to)
			}
		}
		bump, err := p.force(ctx, &c, goal)
		if err != nil {
			return nil, err
		}
		if bump != nil {
			bumps = append(bumps, *bump)
		}
	}
	return bumps, nil
}

// movable returns the components of a name that have a tag to change.
func (p *Plan) movable(name string) ([]*model.Component, error) {
	found, err := identity.Matching(p.Config, p.Components, name)
	if err != nil {
		return nil, err
	}
	hasTag := func(c *model.Component) bool { return c.Current != "" && c.Representative().Unresolved == "" }
	if found = identity.Prefer(found, hasTag); !hasTag(found[0]) {
		pin := found[0].Representative()
		return nil, fmt.Errorf("%s:%d: %s has no tag to change: %s", pin.File, pin.Line, pin.Upstream, cmp.Or(found[0].Reason, "name the tag of its commit in a comment, as in # v1.2.3"))
	}
	return found, nil
}

// toSet picks the components that Set is asked to move.
func (p *Plan) toSet(name string, to version.Tag, from string) ([]*model.Component, error) {
	components, err := p.movable(name)
	if err != nil {
		return nil, err
	}
	if from != "" {
		from, _, _ = strings.Cut(from, "@")
		isAtFrom := func(c *model.Component) bool { return version.Same(version.Parse(c.Current), version.Parse(from)) }
		switch {
		case slices.ContainsFunc(components, isAtFrom):
			return identity.OneProduct(name, identity.Prefer(identity.Prefer(components, isAtFrom), model.IsLive))
		case slices.ContainsFunc(components, func(c *model.Component) bool { return c.Current == to.String() }):
			return nil, nil
		}
		return nil, model.UsageErrorf("%s is not pinned at %s: there is %s", name, from, identity.Describe(components))
	}
	if components, err = identity.OneProduct(name, identity.Prefer(components, model.IsLive)); err != nil {
		return nil, err
	}
	components = identity.Prefer(components, func(c *model.Component) bool { return version.Parse(c.Current).Versioned() })
	components = identity.Prefer(components, func(c *model.Component) bool { return version.Parse(c.Current).Flavour() == to.Flavour() })
	components = identity.Prefer(components, func(c *model.Component) bool {
		return model.ReleaseLine(c, c.Current) == model.ReleaseLine(c, to.String())
	})
	for _, other := range components[1:] {
		if first := components[0]; model.ReleaseLine(other, other.Current) != model.ReleaseLine(first, first.Current) || other.Keys[0].Flavour != first.Keys[0].Flavour {
			return nil, model.UsageErrorf("%s is pinned on several release lines: pick %s with --from", name, identity.Describe(components))
		}
	}
	return components, nil
}

// withMatchingHistories adds the images whose release histories match, which only the registry can tell.
func (p *Plan) withMatchingHistories(ctx context.Context, components ...*model.Component) (joined []model.Component) {
	wanted := map[string]bool{}
	for _, c := range components {
		wanted[c.Name] = true
	}
	for _, b := range p.batchesOf(wanted) {
		joined = append(joined, b.join(ctx, p.fetcher)...)
	}
	// Those of another flavour cannot take the same tag, and charts are only partners.
	return slices.DeleteFunc(joined, func(c model.Component) bool {
		return c.Kind == manifests.Chart && !wanted[c.Name] || !slices.ContainsFunc(components, func(named *model.Component) bool { return named.Current == c.Current })
	})
}

// force returns the bump of a component to a target, or nil when it is there.
func (p *Plan) force(ctx context.Context, c *model.Component, to model.Target) (bump *model.Bump, err error) {
	if p.options.Sources == nil {
		return p.planner.Force(c, to, nil)
	}
	err = lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) (err error) {
		bump, err = p.planner.Force(c, to, known)
		return err
	})
	return bump, err
}

// imageMeant returns the image that a digest given on the command line belongs to.
func (p *Plan) imageMeant(c *model.Component, name string) (string, error) {
	if len(c.Upstreams) == 1 {
		return c.Upstreams[0], nil
	}
	meant := identity.EndingIn(c.Upstreams, name)
	if len(meant) != 1 {
		return "", model.UsageErrorf("%s has several images, and a digest belongs to one: give each with --digest IMAGE=sha256:…, or leave the digest out and work online", c.Name)
	}
	return meant[0], nil
}
