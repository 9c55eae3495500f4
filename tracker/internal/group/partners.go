package group

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/model"
)

// findPartners ties the components that would be one if their tags were spelt alike, and those of each pair.
func findPartners(components []model.Component, pairs []manifests.Pair) {
	released := map[link]bool{}
	for i := range components {
		if c := &components[i]; c.Kind == manifests.Release && hasTrackedVersion(c) && c.Keys[0].Flavour == "" {
			released[projectLink(c, projectOf(c))] = true
		}
	}
	paired, crds := pairLinks(components, pairs), crdCharts(components)
	linksOf := func(c *model.Component) []link {
		return slices.Concat(partnerLinks(c, released), paired[c], crds.linksOf(c))
	}
	for _, set := range groupsBy(pointersTo(components), linksOf) {
		parts := 0
		for _, c := range set {
			for _, l := range paired[c] {
				parts = min(cmp.Or(parts, pairs[l.pair-1].Parts), pairs[l.pair-1].Parts)
			}
		}
		for _, c := range set {
			c.PartnerParts = parts
		}
		tie(set)
	}
}

// isSetApart is true where the user has said that a component moves alone.
func isSetApart(c *model.Component) bool {
	return c.Rule.Set != 0 && !c.Rule.Lockstep || c.Rule.Independent
}

// pairLinks links the two components of each pair, unless the configuration parts them.
func pairLinks(components []model.Component, pairs []manifests.Pair) map[*model.Component][]link {
	owners, links := map[manifests.Pin]*model.Component{}, map[*model.Component][]link{}
	for i := 0; i < len(components) && len(pairs) > 0; i++ {
		for _, pin := range components[i].Pins {
			if c := &components[i]; hasTrackedVersion(c) && !isSetApart(c) {
				// A version that a part defines for itself is a pin of its own, which the pair does not know.
				pin.WrittenIn = ""
				owners[pin] = c
			}
		}
	}
	for i, pair := range pairs {
		if a, b := owners[pair.A], owners[pair.B]; a != nil && b != nil && a != b && a.Keys[0].Part == b.Keys[0].Part {
			links[a], links[b] = append(links[a], link{pair: i + 1}), append(links[b], link{pair: i + 1})
		}
	}
	return links
}

func pointersTo(components []model.Component) []*model.Component {
	pointers := make([]*model.Component, len(components))
	for i := range components {
		pointers[i] = &components[i]
	}
	return pointers
}

func hasTrackedVersion(c *model.Component) bool {
	return c.Status != model.Skipped && version.Parse(c.Current).Versioned()
}

// projectOf returns the name that a release's images and charts are called after.
func projectOf(c *model.Component) string {
	return strings.ToLower(cmp.Or(c.Representative().Name, strings.Trim(c.Representative().TagPrefix, "-/_"), path.Base(c.Upstreams[0])))
}

func projectLink(c *model.Component, project string) link {
	return link{program: project, tag: version.Parse(c.Current).Core(), part: c.Keys[0].Part}
}

func partnerLinks(c *model.Component, released map[link]bool) (links []link) {
	if !hasTrackedVersion(c) {
		return nil
	}
	current, part := version.Parse(c.Current), c.Keys[0].Part
	for _, pin := range c.Pins {
		if pin.Variable != "" {
			links = append(links, link{variable: pin.Variable})
		}
	}
	if isSetApart(c) {
		return links
	}
	if c.Rule.Lockstep {
		links = append(links, link{lockstep: c.Rule.Set, tag: current.Core(), part: part})
	}
	// Nodes that are a patch ahead of their control plane must not leave the line before it.
	if c.Rule.Lockstep && c.Rule.IsKubernetes && c.Keys[0].Line == "" && len(current.Numbers()) > 2 {
		links = append(links, link{lockstep: c.Rule.Set, tag: current.Line(2) + ".", part: part})
	}
	return append(links, projectLinks(c, released)...)
}

// projectLinks ties a remote base or a download to the images and charts that have its whole
// version, and its name or one that goes on from it, as app-webhook does from app.
func projectLinks(c *model.Component, released map[link]bool) (links []link) {
	switch {
	case len(version.Parse(c.Current).Numbers()) < 3, c.Kind == manifests.Action:
		return nil
	case c.Kind == manifests.Release && c.Keys[0].Flavour != "":
		return nil // v1.0.0-queue is one of several things that a repository releases
	case c.Kind == manifests.Release:
		return []link{projectLink(c, projectOf(c))}
	}
	for _, upstream := range c.Upstreams {
		for words := strings.Split(imagename.ShortName(upstream), "-"); len(words) > 0; words = words[:len(words)-1] {
			if project := projectLink(c, strings.Join(words, "-")); released[project] {
				links = append(links, project)
			}
		}
	}
	return links
}

// tie makes components each other's partners. Those that are in no group join the first one's
// that is, or else one that has the shortest of their names.
func tie(set []*model.Component) {
	if len(set) == 1 {
		return
	}
	group := slices.MinFunc(set, func(a, b *model.Component) int { return cmp.Compare(len(a.Name), len(b.Name)) }).Name
	if i := slices.IndexFunc(set, func(c *model.Component) bool { return c.Rule.Group != "" }); i >= 0 {
		group = set[i].Rule.Group
	}
	cluster := slices.IndexFunc(set, func(c *model.Component) bool { return c.Rule.IsKubernetes })
	for _, c := range set {
		c.Rule.Group = cmp.Or(c.Rule.Group, group)
		if cluster >= 0 && c.Rule.FollowsKubernetes {
			c.Rule.IsKubernetes, c.Rule.Step = true, set[cluster].Rule.Step // or each would wait for the other
		}
	}
	for _, c := range set {
		for _, other := range set {
			addPartner(c, *other)
		}
	}
}

func addPartner(c *model.Component, other model.Component) {
	isOther := func(known model.Component) bool { return known.Name == other.Name }
	if other.Partners = nil; !isOther(*c) && !slices.ContainsFunc(c.Partners, isOther) {
		c.Partners = append(slices.Clip(c.Partners), other)
	}
}
