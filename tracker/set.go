package tracker

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/version"
)

// reference is TAG or TAG@DIGEST. A + occurs in the versions of charts and releases.
var reference = regexp.MustCompile(`^(\w[\w.+-]{0,127})(?:@(sha256:[0-9a-f]{64}))?$`)

func parseReference(text string) (tag, digest string, err error) {
	parts := reference.FindStringSubmatch(text)
	if parts == nil {
		return "", "", usageErrorf("%q is not a tag: write TAG, or TAG@sha256: and 64 hex digits", text)
	}
	return parts[1], parts[2], nil
}

// Set returns the bumps that take the named component to a tag, up or down,
// whatever the rules say: what they object to becomes a caution. There are no
// bumps when it is there already. The tag may be TAG@DIGEST. From, unless it is
// empty, picks the pins at that version.
//
// With Sources in the plan's options, the tag must exist, and digests are looked up.
func (p *Plan) Set(ctx context.Context, name, to, from string) ([]Bump, error) {
	tag, digest, err := parseReference(to)
	if err != nil {
		return nil, err
	}
	components, err := p.toSet(name, version.Parse(tag), from)
	if err != nil {
		return nil, err
	}
	var bumps []Bump
	world := newFetcher(p.options.Sources)
	for _, c := range p.withPartners(ctx, world, components) {
		goal := target{tag: tag}
		if digest != "" {
			image, err := p.imageMeant(&c, name)
			if err != nil {
				return nil, err
			}
			goal.digests = map[string]string{image: digest}
			c.Rule.PinDigests = true
		}
		bump, err := p.force(ctx, world, &c, goal)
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
func (p *Plan) movable(name string) ([]*Component, error) {
	named, err := p.named(name)
	if err != nil {
		return nil, err
	}
	hasTag := func(c *Component) bool { return c.Current != "" && c.Pins[0].Unresolved == "" }
	if named = prefer(named, hasTag); !hasTag(named[0]) {
		pin := named[0].Pins[0]
		return nil, fmt.Errorf("%s:%d: %s has no tag to change: %s", pin.File, pin.Line, pin.Image, named[0].Reason)
	}
	return named, nil
}

// toSet picks the components that Set is asked to move.
func (p *Plan) toSet(name string, to version.Tag, from string) ([]*Component, error) {
	components, err := p.movable(name)
	if err != nil {
		return nil, err
	}
	if from != "" {
		from, _, _ = strings.Cut(from, "@")
		isAtFrom := func(c *Component) bool { return version.Same(version.Parse(c.Current), version.Parse(from)) }
		switch {
		case slices.ContainsFunc(components, isAtFrom):
			return oneProduct(name, prefer(prefer(components, isAtFrom), (*Component).isLive))
		case slices.ContainsFunc(components, func(c *Component) bool { return c.Current == to.String() }):
			return nil, nil
		}
		return nil, usageErrorf("%s is not pinned at %s: there is %s", name, from, describe(components))
	}
	if components, err = oneProduct(name, prefer(components, (*Component).isLive)); err != nil {
		return nil, err
	}
	components = prefer(components, func(c *Component) bool { return version.Parse(c.Current).Versioned() })
	components = prefer(components, func(c *Component) bool { return version.Parse(c.Current).Flavour() == to.Flavour() })
	components = prefer(components, func(c *Component) bool { return c.lineAt(c.Current) == c.lineAt(to.String()) })
	for _, other := range components[1:] {
		if first := components[0]; other.lineAt(other.Current) != first.lineAt(first.Current) || other.Keys[0].Flavour != first.Keys[0].Flavour {
			return nil, usageErrorf("%s is pinned on several release lines: pick %s with --from", name, describe(components))
		}
	}
	return components, nil
}

// lineAt returns the release line that a tag of the component is on.
func (c *Component) lineAt(tag string) string {
	if c.Rule.FollowsKubernetes {
		return version.Parse(tag).Line(2)
	}
	return version.Parse(tag).Line(stepParts(&c.Rule))
}

// withPartners adds the images whose release histories match, which only the registry can tell.
func (p *Plan) withPartners(ctx context.Context, world *fetcher, components []*Component) (joined []Component) {
	isWanted := func(c Component) bool {
		return slices.ContainsFunc(components, func(wanted *Component) bool { return wanted.Name == c.Name })
	}
	for _, batch := range neighbourhoods(p.Components) {
		if slices.ContainsFunc(batch, isWanted) {
			joined = append(joined, world.join(ctx, batch, isWanted)...)
		}
	}
	return joined
}

// imageMeant returns the image that a digest given on the command line belongs to.
func (p *Plan) imageMeant(c *Component, name string) (string, error) {
	if len(c.Images) == 1 {
		return c.Images[0], nil
	}
	meant := slices.DeleteFunc(slices.Clone(c.Images), func(image string) bool { return !strings.HasSuffix("/"+image, "/"+name) })
	if len(meant) != 1 {
		return "", usageErrorf("%s has several images, and a digest belongs to one: name that image, or leave the digest out and work online", c.Name)
	}
	return meant[0], nil
}

// force returns the bump of a component to a target, or nil when it is there.
func (p *Plan) force(ctx context.Context, world *fetcher, c *Component, to target) (*Bump, error) {
	judge := &planner{Options: p.options, platforms: p.platforms(ctx)}
	var v verdict
	var err error
	if p.options.Sources == nil {
		v, err = onTrust(c, to)
	} else {
		known := newFacts()
		world.settle(ctx, known, func() { v, err = judge.gate(c, to, known) })
	}
	switch {
	case err != nil:
		return nil, err
	case v.missing != "":
		return nil, fmt.Errorf("%s has no tag %s: check its spelling, or use --offline to write it unchecked", v.missing, to.tag)
	case v.refusal.Reason != "" && v.refusal.Until.IsZero() && !v.leftover: // a person may well want a very new or very old tag
		v.caution(fmt.Sprintf("Check %s before you deploy it: %s.", to.tag, v.refusal.Reason))
	}
	bump := judge.bump(c, to.tag, levelOf(&c.Rule, version.Parse(c.Current), version.Parse(to.tag)), v)
	digests := map[string]string{}
	for _, image := range bump.Images {
		digests[image.Name] = image.To.Digest
		bump.Rule.PinDigests = bump.Rule.PinDigests && image.To.Digest != ""
	}
	if bump.From == bump.To && !bump.Relocates && !c.needsDigests(digests) {
		return nil, nil
	}
	return &bump, nil
}

// onTrust stands in for the gates offline.
func onTrust(c *Component, to target) (v verdict, err error) {
	for _, name := range c.Images {
		pinned, wanted := c.digestOf(name), to.digests[name]
		if wanted == "" && to.tag == c.Current {
			wanted = pinned
		}
		if pinned != "" && wanted == "" {
			pin := c.Pins[slices.IndexFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Image == name && pin.Digest != "" })]
			return v, usageErrorf("%s:%d: %s is pinned by digest too: give %s@sha256:… (to rollback, with --to), or drop --offline to look it up", pin.File, pin.Line, name, to.tag)
		}
		v.images = append(v.images, BumpedImage{
			Name: name, NewName: cmp.Or(to.homes[name], name),
			From: registry.Image{Digest: pinned}, To: registry.Image{Digest: wanted},
		})
	}
	return v, nil
}
