package tracker

import (
	"path"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/version"
)

// planner decides about one component at a time. Its methods are pure
// functions of the component, the facts, the options and the other pins.
type planner struct {
	Options
	holds []hold
	// lines has the pinned versions of each key, whatever its release line.
	lines map[Key][]version.Tag
	// peers has the versions that are tied together though their tags differ.
	peers map[bond][]pinned
	// platforms reads the tree, which few runs need.
	platforms func() []manifests.Platform
}

type hold struct {
	config.Hold
	of selector
}

// pinned is one repository at one version.
type pinned struct {
	repo    repository
	current string
}

func newPlanner(options Options, components []Component) *planner {
	p := &planner{Options: options, lines: map[Key][]version.Tag{}, peers: map[bond][]pinned{}}
	for _, entry := range options.Config.Holds {
		if entry.Until.Time.IsZero() || options.Now.Before(entry.Until.Time) {
			p.holds = append(p.holds, hold{entry, newSelector(options.Config, entry.Component)})
		}
	}
	for i := range components {
		c := &components[i]
		if c.Status == Skipped {
			continue
		}
		for _, key := range c.Keys {
			if key.Line != "" {
				key.Line = ""
				p.lines[key] = append(p.lines[key], version.Parse(c.Current))
			}
		}
		for _, tie := range c.ties() {
			for _, image := range c.Images {
				p.peers[tie] = append(p.peers[tie], pinned{repository{c.Kind, image}, c.Current})
			}
		}
	}
	return p
}

// ties returns the bonds that hold across tags: a variable in both 1.2.3 and
// 1.2.3-alpine, and a lockstep set whose members, in one namespace, have drifted
// within a release line.
func (c *Component) ties() []bond {
	var ties []bond
	if tag := version.Parse(c.Current); c.Rule.Lockstep {
		line := c.lineAt(c.Current) + tag.Flavour()
		ties = append(ties, bond{kind: c.Kind, set: c.Rule.Set, image: path.Dir(c.Images[0]), part: c.Keys[0].Part, tag: line})
	}
	seen := map[string]bool{"": true}
	for _, pin := range c.Pins {
		if !seen[pin.Variable] {
			seen[pin.Variable] = true
			ties = append(ties, bond{variable: pin.Variable})
		}
	}
	return ties
}

// peersOf returns the other repositories that must have a release before c may go to it.
func (p *planner) peersOf(c *Component) []pinned {
	var peers []pinned
	for _, tie := range c.ties() {
		for _, other := range p.peers[tie] {
			isOwn := other.repo.kind == c.Kind && slices.Contains(c.Images, other.repo.name)
			if !isOwn || tie.variable != "" && other.current != c.Current {
				peers = append(peers, other)
			}
		}
	}
	return peers
}

func (p *planner) holdsOf(c *Component) []config.Hold {
	if len(p.holds) == 0 {
		return nil
	}
	var holds []config.Hold
	names := c.names()
	for _, entry := range p.holds {
		if entry.of.selects(c, names) {
			holds = append(holds, entry.Hold)
		}
	}
	return holds
}

// levelOf returns the size of a step by the component's own idea of a major release.
func levelOf(rule *config.Rule, from, to version.Tag) version.Level {
	level := version.Step(from, to)
	if rule.MajorParts > 1 && level > version.Digest && from.Line(rule.MajorParts) != to.Line(rule.MajorParts) {
		return version.Major
	}
	return level
}
