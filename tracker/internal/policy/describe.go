package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// DescribeRules returns the rules that apply to a component, one phrase each.
func (p *Planner) DescribeRules(c *model.Component) (rules []string) {
	rule := &c.Rule
	say := func(applies bool, format string, args ...any) {
		if applies {
			rules = append(rules, fmt.Sprintf(format, args...))
		}
	}
	current := version.Parse(c.Current)
	say(current.Versioned(), "candidates have the scheme, precision and flavour of %s", c.Current)
	say(true, "steps up to %s are proposed", rule.Level)
	say(rule.MinAge > 0, "a tag must be at least %s old", rule.MinAge)
	say(len(c.Upstreams) > 1, "its images move together, %s", whyTogether(c))
	constraints, _ := constraintsOf(c) // a bad one is the component's Reason
	for _, constraint := range constraints {
		say(true, "versions must satisfy %s", constraint)
	}
	say(rule.TagPattern.Regexp != nil, "tags must match %s", rule.TagPattern.Regexp)
	say(len(rule.Platforms) > 0, "the platforms that it must keep are %s", strings.Join(rule.Platforms, ", "))
	say(rule.MajorParts > 1, "the first %d numbers name a major release", rule.MajorParts)
	say(rule.Step != 0, "it takes the newest release of its line first, then one %s at a time", rule.Step)
	say(rule.Step != 0 && rule.Stops.Regexp != nil, "it may skip the lines that do not match %s", rule.Stops.Regexp)
	toCluster, followsCluster := p.Cluster.Edge(c)
	say(followsCluster, "its minor version follows the cluster's, so it goes to %s",
		cmp.Or(toCluster.At.String(), "no other until `kubernetes` is set in "+config.FileName))
	say(rule.FollowsKubernetes && p.Cluster.Source == relation.Tree, "the cluster is at %s", p.Cluster)
	for _, other := range c.Partners {
		isWhole := relation.Shared(current, version.Parse(other.Current), c.PartnerParts) == relation.AllParts
		say(isWhole, "it goes to one version with %s, which is at %s", other.Name, other.Current)
		say(!isWhole, "it goes to one release line with %s, which is at %s", other.Name, other.Current)
	}
	rules = append(rules, p.describeRelations(c)...)
	say(rule.PinDigests, "it is pinned by digest too")
	say(rule.Group != "", "it shares a pull request with the group %s", rule.Group)
	if c.Promotion != nil && c.Promotion.Part != "" {
		say(true, "%s", describePromotion(c))
	}
	say(rule.Schedule.String() != "", "its pull requests keep to the schedule %s", rule.Schedule)
	say(rule.AutoMerge.String() != "", "its level for auto-merge is %s", rule.AutoMerge)
	for _, hold := range p.HoldsOf(c) {
		say(true, "%s is %s", cmp.Or(hold.Tag, "every version"), describeHold(hold))
		say(hold.File != "" && hold.Reason != "", "that hold is in %s", hold.File)
	}
	if len(p.Config.Extends) > 0 {
		origins := p.Config.Origins(c.Kind, append(imagename.ShortNames(c.Upstreams), c.Representative().Name), c.Upstreams, current)
		for _, place := range slices.Sorted(maps.Keys(origins)) {
			say(true, "%s sets its %s", place, strings.Join(origins[place], ", "))
		}
	}
	say(rule.Source != "", "source of its rule: %s", rule.Source)
	return rules
}

func whyTogether(c *model.Component) string {
	isOneUpstream, sharesVariable := true, false
	for _, key := range c.Keys {
		isOneUpstream = isOneUpstream && imagename.WithoutArchitecture(key.Upstream) == imagename.WithoutArchitecture(c.Keys[0].Upstream)
	}
	for _, pin := range c.Pins {
		sharesVariable = sharesVariable || pin.Variable != ""
	}
	switch {
	case isOneUpstream:
		return "being names of one image"
	case c.Rule.Lockstep:
		return "by a lockstep rule"
	case sharesVariable:
		return "because they share a variable"
	}
	return "because their release histories match"
}
