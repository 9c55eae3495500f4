package model

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
)

// Representative returns the pin that stands for the component. Its pins share a kind and a
// version, and are all live or all not, so the first one tells that and names the program.
func (c *Component) Representative() manifests.Pin { return c.Pins[0] }

// IsLive is false for a component of unresolved pins, test fixtures and the like.
func IsLive(c *Component) bool {
	pin := c.Representative()
	return pin.Unresolved == "" && pin.Skip == ""
}

// TracksDigests reports whether any pin has a digest, or is to get one.
func TracksDigests(c *Component) bool {
	return slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return TracksDigestOf(c, pin) })
}

// TracksDigestOf reports whether one pin has a digest, or is to get one.
func TracksDigestOf(c *Component, pin manifests.Pin) bool {
	return pin.Digest != "" || c.Rule.PinDigests && pin.TakesDigest
}

// DigestOf returns the digest that an upstream is pinned at, or "".
func DigestOf(c *Component, upstream string) string {
	for _, pin := range c.Pins {
		if pin.Upstream == upstream && pin.Digest != "" {
			return pin.Digest
		}
	}
	return ""
}

// LevelOf returns the size of a step by the component's own idea of a major release.
func LevelOf(rule *config.Rule, from, to version.Tag) version.Level {
	level := version.Step(from, to)
	if rule.MajorParts > 1 && level > version.Digest && from.Line(rule.MajorParts) != to.Line(rule.MajorParts) {
		return version.Major
	}
	return level
}

// StepParts returns how many leading numbers name the lines that a component
// must go through one by one.
func StepParts(rule *config.Rule) int {
	if rule.Step == version.Minor {
		return 2
	}
	return max(1, rule.MajorParts)
}

// ReleaseLine returns the release line that a tag of the component is on.
func ReleaseLine(c *Component, tag string) string {
	if c.Rule.FollowsKubernetes {
		return version.Parse(tag).Line(2)
	}
	return version.Parse(tag).Line(StepParts(&c.Rule))
}

// RepositoryOf returns where the versions of one of a component's upstreams are listed.
func RepositoryOf(c *Component, upstream string) Repository {
	repo := Repository{Kind: c.Kind, Name: upstream}
	if i := slices.IndexFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Upstream == upstream }); i >= 0 {
		repo.TagPrefix = c.Pins[i].TagPrefix
	}
	return repo
}

// ProgramOf tells a pin from the others that one git repository releases.
func ProgramOf(pin manifests.Pin) string {
	if pin.Apart {
		return pin.Name
	}
	return pin.TagPrefix
}

// IsGuess tells whether only a lookup can confirm the component's upstream.
func IsGuess(c *Component) bool {
	return !slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return !pin.Guessed })
}
