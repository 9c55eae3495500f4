package tracker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/version"
)

// step is a newer tag and its distance from the current one.
type step struct {
	tag   version.Tag
	level version.Level
}

// shortlist is the newer tags that the rules allow, before any is inspected.
type shortlist struct {
	steps []step // lowest first
	// passedOver has the newest tag that each rule refuses.
	passedOver []PassedOver
	// unlisted are the images whose lists lack the current tag.
	unlisted []string
	// held is the reason of a hold that kept a step off the list.
	held string
	// move is the way to a stranded component's new home.
	move   *relocation
	newest string // at that home
	err    error
}

// objection returns why a step is not allowed, or "".
type objection func(step) string

func (p *planner) shortlist(c *Component, known *facts) (list shortlist) {
	current := version.Parse(c.Current)
	var tags [][]string
	if current.Versioned() {
		tags, list.err = listsOf(c, c.Images, known)
	}
	partners, err := p.partnerRules(c, known)
	list.newest, list.move = p.relocation(c, known)
	if list.err = cmp.Or(list.err, err); list.err != nil || !current.Versioned() {
		return list
	}
	list.steps = stepsOf(c, tags)
	if len(list.steps) == 0 {
		list.noteContinuation(current, tags[0])
	}
	for i, image := range c.Images {
		// A source of releases lists no pre-releases.
		if !slices.Contains(tags[i], c.Current) && (c.Kind != manifests.Release || !current.Prerelease()) {
			list.unlisted = append(list.unlisted, image)
		}
	}
	if len(list.steps) == 0 && len(list.unlisted) > 0 {
		list.passedOver = append(list.passedOver, PassedOver{Tag: c.Current, Reason: "its repository does not list the pinned tag"})
	}
	list.sift(lockstepRule(c.Images, tags))
	for _, rule := range partners {
		list.sift(rule)
	}
	p.applyPolicy(c, &list)
	return list
}

// listsOf asks for all the lists before it gives up on one, so that they are fetched together.
func listsOf(c *Component, images []string, known *facts) (lists [][]string, err error) {
	for _, image := range images {
		tags, failure := known.tagsAsPinned(repository{c.Kind, image}, c.Current)
		if failure != nil && (len(images) > 1 || image != c.Images[0]) {
			failure = fmt.Errorf("%s: %w", image, failure)
		}
		lists, err = append(lists, tags), cmp.Or(err, failure)
	}
	return lists, err
}

// stepsOf returns the successors in any of the lists.
func stepsOf(c *Component, lists [][]string) []step {
	tags := lists[0]
	if len(lists) > 1 {
		tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
	}
	current := version.Parse(c.Current)
	successors := version.Successors(current, tags)
	if c.Kind != manifests.Image && !strings.Contains(c.Current, "-") {
		// Charts and releases keep to semver, where the -1 of 1.3.0-1 is no rebuild but a pre-release.
		successors = slices.DeleteFunc(successors, func(tag version.Tag) bool { return strings.Contains(tag.String(), "-") })
	}
	steps := make([]step, len(successors))
	for i, tag := range successors {
		steps[i] = step{tag, levelOf(&c.Rule, current, tag)}
	}
	return steps
}

// noteContinuation says why a pin with nothing newer may not be current after all.
func (l *shortlist) noteContinuation(current version.Tag, tags []string) {
	if next, found := version.Continuation(current, tags); found {
		l.passedOver = append(l.passedOver, PassedOver{Tag: next.Tag.String(), Reason: next.Reason + ": go there with `bumper set`"})
	}
}

// sift drops the steps that a rule objects to, and notes the newest for each reason.
func (l *shortlist) sift(object objection) (firstReason string) {
	noted := map[string]int{}
	l.steps = slices.DeleteFunc(l.steps, func(s step) bool {
		reason := object(s)
		if reason == "" {
			return false
		}
		if _, ok := noted[reason]; !ok {
			noted[reason] = len(l.passedOver)
			l.passedOver = append(l.passedOver, PassedOver{Reason: reason})
		}
		l.passedOver[noted[reason]].Tag = s.tag.String()
		firstReason = cmp.Or(firstReason, reason)
		return true
	})
	return firstReason
}

// lockstepRule objects to a tag that one of the images lacks.
func lockstepRule(images []string, lists [][]string) objection {
	if len(lists) == 1 {
		return func(step) string { return "" }
	}
	sorted := make([][]string, len(lists))
	for i, tags := range lists {
		sorted[i] = slices.Sorted(slices.Values(tags))
	}
	return func(s step) string {
		for i, tags := range sorted {
			if _, found := slices.BinarySearch(tags, s.tag.String()); !found {
				return images[i] + " ships with it and has no such tag"
			}
		}
		return ""
	}
}

// partnerRules object to a version that is ahead of a peer, and that the peer cannot go to.
func (p *planner) partnerRules(c *Component, known *facts) (rules []objection, err error) {
	for _, other := range p.peersOf(c) {
		tags, failure := known.tagsAsPinned(other.repo, other.current)
		if failure != nil {
			err = cmp.Or(err, fmt.Errorf("%s, which ships with it: %w", other.repo.name, failure))
		}
		current := version.Parse(other.current)
		releases := map[string]bool{}
		for _, tag := range version.Successors(current, tags) {
			releases[tag.Core()] = true
		}
		reason := fmt.Sprintf("%s:%s ships with it and cannot go to that version", other.repo.name, other.current)
		rules = append(rules, func(s step) string {
			return unless(releases[s.tag.Core()] || slices.Compare(s.tag.Numbers(), current.Numbers()) <= 0, reason)
		})
	}
	return rules, err
}

func unless(allowed bool, reason string) string {
	if allowed {
		return ""
	}
	return reason
}
