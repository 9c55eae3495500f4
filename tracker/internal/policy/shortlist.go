package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// step is a newer tag and its distance from the current one.
type step struct {
	tag   version.Tag
	level version.Level
}

// Shortlist is the newer tags that the rules allow, before any is inspected.
type Shortlist struct {
	steps []step // lowest first
	// passedOver has the newest tag that each rule refuses.
	passedOver []model.PassedOver
	// unlisted are the images whose lists lack the current tag.
	unlisted []string
	// hold is the one that kept the lowest step off the list.
	hold *config.Hold
	// relocation is the way to a stranded component's new home.
	relocation *relocation
	newest     string // at that home
	// path has the newest tag of each line that the upgrade must go through.
	path     []version.Tag
	partners []partner
	err      error
}

// Shortlist needs only lists of tags, and of a project that has a candidate, which of them are releases.
func (p *Planner) Shortlist(c *model.Component, known Facts) Shortlist {
	list := p.byTags(c, known)
	if c.Kind == manifests.Release {
		return p.keepReleased(c, list, known)
	}
	return list
}

func (p *Planner) byTags(c *model.Component, known Facts) Shortlist {
	list := p.available(c, known)
	list.newest, list.relocation = p.relocation(c, known)
	if list.err == nil && (version.Parse(c.Current).Versioned() || c.Promotion != nil) {
		p.applyAllRules(c, &list, known)
	}
	return list
}

// available returns the steps that there are tags for.
func (p *Planner) available(c *model.Component, known Facts) (list Shortlist) {
	current := version.Parse(c.Current)
	// A commit lacks a version only when its repository could not be listed, which is then the error.
	if !current.Versioned() && c.Kind != manifests.Action {
		return list
	}
	tags, err := listsOf(c, c.Upstreams, known)
	drifted, failure := p.edgesToDrifted(c, known)
	if list.err = cmp.Or(err, failure); list.err != nil {
		return list
	}
	list.steps = stepsOf(c, tags)
	if len(list.steps) == 0 {
		list.noteContinuation(current, tags[0])
	}
	for i, upstream := range c.Upstreams {
		// A source of releases lists no pre-releases.
		if !slices.Contains(tags[i], c.Current) && (c.Kind != manifests.Release || !current.Prerelease() || model.IsGuess(c)) {
			list.unlisted = append(list.unlisted, upstream)
		}
	}
	if len(list.steps) == 0 && len(list.unlisted) > 0 {
		list.passedOver = append(list.passedOver, model.PassedOver{Tag: c.Current, Reason: "its repository does not list the pinned tag"})
	}
	list.follow(c, append(relation.ToMembers(c.Upstreams, tags), drifted...)...)
	list.follow(c, p.chartEdges(c, list.steps, known)...)
	return list
}

// listsOf asks for all the lists before it gives up on one, so that they are fetched together.
func listsOf(c *model.Component, upstreams []string, known Facts) (lists [][]string, err error) {
	for _, upstream := range upstreams {
		tags, failure := known.Tags(model.RepositoryOf(c, upstream), c.Current)
		if failure != nil && (len(upstreams) > 1 || upstream != c.Upstreams[0]) {
			failure = &model.UpstreamError{Upstream: upstream, Err: failure}
		}
		lists, err = append(lists, tags), cmp.Or(err, failure)
	}
	return lists, err
}

// stepsOf returns the successors in any of the lists.
func stepsOf(c *model.Component, lists [][]string) []step {
	tags := lists[0]
	if len(lists) > 1 {
		tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
	}
	current := version.Parse(c.Current)
	find := version.Successors
	if c.Kind == manifests.Release {
		find = version.ReleaseSuccessors
	}
	successors := find(current, tags)
	if c.Kind != manifests.Image && !strings.Contains(c.Current, "-") {
		// Charts and releases keep to semver, where the -1 of 1.3.0-1 is no rebuild but a pre-release.
		successors = slices.DeleteFunc(successors, func(tag version.Tag) bool { return strings.Contains(tag.String(), "-") })
	}
	steps := make([]step, len(successors))
	for i, tag := range successors {
		steps[i] = step{tag, model.LevelOf(&c.Rule, current, tag)}
	}
	return steps
}

// noteContinuation says why a pin with nothing newer may not be current after all.
func (l *Shortlist) noteContinuation(current version.Tag, tags []string) {
	if next, found := version.Continuation(current, tags); found {
		l.passedOver = append(l.passedOver, model.PassedOver{Tag: next.Tag.String(), Reason: next.Reason + ": go there with `bumper set`"})
	}
}

// keep drops the steps that are not allowed, and notes the newest of them with the reason.
func (l *Shortlist) keep(reason string, allows func(step) bool) {
	var newest string
	l.steps = slices.DeleteFunc(l.steps, func(s step) bool {
		refused := !allows(s)
		if refused {
			newest = s.tag.String()
		}
		return refused
	})
	if newest != "" {
		l.passedOver = append(l.passedOver, model.PassedOver{Tag: newest, Reason: reason})
	}
}

// follow keeps the steps that a component's relations allow.
func (l *Shortlist) follow(c *model.Component, edges ...relation.Edge) {
	current := version.Parse(c.Current)
	for _, edge := range edges {
		before := len(l.passedOver)
		l.keep(edge.Reason, func(s step) bool { return edge.Warns || edge.Allows(current, s.tag) })
		if len(l.passedOver) > before && edge.Remedy != "" {
			l.passedOver[before].HeldBy = &model.Relation{Source: edge.Origin, Remedy: edge.Remedy}
		}
	}
}

// Urgency orders the components whose registry may run out of inspections, lowest first: a
// tag that is gone, then a missing patch, as fixes of security are, then what is furthest
// behind. It also returns a tag to inspect, or "" if none will be.
func (l *Shortlist) Urgency(c *model.Component) (urgency []int, tag string) {
	if len(l.steps) == 0 || l.steps[0].level > c.Rule.Level {
		return nil, ""
	}
	return []int{-min(len(l.unlisted), 1), int(l.steps[0].level), -len(l.steps)}, l.steps[len(l.steps)-1].tag.String()
}
