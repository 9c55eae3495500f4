// Package group sorts pins into components, the images that move together.
package group

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// link is something that pins have in common and that makes them move together.
// Each kind of link fills some of the fields.
type link struct {
	kind      manifests.Kind
	tag, part string
	family    string // one image, under its old homes and for each architecture
	program   string
	lockstep  int // a lockstep rule
	variable  string
	pair      int // a pair of pins, counted from 1
	// unresolved keeps the pins that cannot move apart from those that can.
	unresolved string
}

// profile is what the rules say about one repository at one version.
type profile struct {
	rule config.Rule
	home string
	// family is the same for all names of one image.
	family string
}

type grouper struct {
	book     *Rulebook
	profiles map[[4]string]*profile // by kind, image, name and tag
}

// Components turns pins into components with keys and unique names, sorted by name.
func Components(pins []manifests.Pin, book *Rulebook, pairs ...manifests.Pair) []model.Component {
	g := grouper{book, map[[4]string]*profile{}}
	var components []model.Component
	for _, together := range groupsBy(pins, g.links) {
		components = append(components, g.component(together))
	}
	assignLines(components)
	assignNames(components)
	slices.SortFunc(components, func(a, b model.Component) int { return cmp.Compare(a.Name, b.Name) })
	findPartners(components, pairs)
	return components
}

func (g *grouper) profile(pin manifests.Pin) *profile {
	at := [4]string{string(pin.Kind), pin.Upstream, pin.Name, pin.Tag}
	if g.profiles[at] == nil {
		home := identity.LastHome(&g.book.config, pin.Kind, pin.Upstream)
		g.profiles[at] = &profile{g.book.RuleOf(pin), home, imagename.WithoutArchitecture(home)}
	}
	return g.profiles[at]
}

func (g *grouper) links(pin manifests.Pin) []link {
	known := g.profile(pin)
	part := identity.PartOfPin(known.rule.Split, pin)
	links := []link{{kind: pin.Kind, tag: pin.Tag, part: part, family: known.family, program: model.ProgramOf(pin), unresolved: pin.Unresolved}}
	if pin.Unresolved != "" || pin.Tag == "" {
		return links
	}
	if known.rule.Lockstep {
		links = append(links, link{kind: pin.Kind, tag: pin.Tag, part: part, lockstep: known.rule.Set})
	}
	if pin.Variable != "" && pin.Skip == "" {
		links = append(links, link{kind: pin.Kind, tag: pin.Tag, variable: pin.Variable})
	}
	return links
}

func (g *grouper) component(pins []manifests.Pin) model.Component {
	if slices.ContainsFunc(pins, func(pin manifests.Pin) bool { return pin.Skip == "" }) {
		pins = slices.DeleteFunc(pins, func(pin manifests.Pin) bool { return pin.Skip != "" })
	} else if slices.ContainsFunc(pins, func(pin manifests.Pin) bool { return !pin.Unused }) {
		pins = slices.DeleteFunc(pins, func(pin manifests.Pin) bool { return pin.Unused })
	}
	c := model.Component{Kind: pins[0].Kind, Current: pins[0].Tag, Pins: pins}
	flavour, homes := version.Parse(c.Current).Flavour(), map[string]string{}
	for _, pin := range pins {
		known := g.profile(pin)
		c.Upstreams = append(c.Upstreams, pin.Upstream)
		c.Keys = append(c.Keys, model.Key{Upstream: known.home, Program: model.ProgramOf(pin), Flavour: flavour, Part: identity.PartOfPin(known.rule.Split, pin)})
		if known.home != pin.Upstream {
			homes[pin.Upstream] = known.home
		} else if pin.Kind == manifests.Chart {
			if home := g.book.config.ChartHome(pin.Upstream); home != "" {
				homes[pin.Upstream] = home
			}
		}
	}
	tidyComponent(&c)
	if c.Rule = g.profile(pins[0]).rule; len(c.Upstreams) > 1 {
		c.Rule = g.book.rule(c.Kind, imagename.ShortNames(c.Upstreams), c.Upstreams, c.Current)
	}
	if len(homes) > 0 && pins[0].Unresolved == "" {
		c.Stranded = &model.Stranded{Homes: homes}
	}
	if c.Reason = whySkipped(&c); c.Reason != "" {
		c.Status = model.Skipped
	}
	return c
}

// tidyComponent sorts the images and keys, and drops those that repeat.
func tidyComponent(c *model.Component) {
	slices.Sort(c.Upstreams)
	slices.SortFunc(c.Keys, func(a, b model.Key) int {
		return cmp.Or(cmp.Compare(a.Upstream, b.Upstream), cmp.Compare(a.Program, b.Program), cmp.Compare(a.Part, b.Part))
	})
	c.Upstreams, c.Keys = slices.Clip(slices.Compact(c.Upstreams)), slices.Clip(slices.Compact(c.Keys))
}

func whySkipped(c *model.Component) string {
	switch pin := c.Representative(); {
	case !model.IsLive(c):
		return cmp.Or(pin.Unresolved, pin.Skip)
	case c.Rule.Ignore:
		return model.SkipIgnored
	case pin.Kind == manifests.Action && pin.Digest != "":
		return "" // a lookup tells the tag of a commit
	case pin.Tag == "" && pin.Digest != "":
		return model.SkipDigestAlone
	case pin.Tag == "":
		return model.SkipNoTag
	case !version.Parse(pin.Tag).Versioned() && !model.TracksDigests(c):
		return model.SkipNoVersion
	}
	return ""
}
