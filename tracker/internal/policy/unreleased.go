package policy

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/model"
)

// whyUnreleased says why a tag does not count as a version, or returns "". A bare tag counts for a pin
// that is at one itself: some projects release only a part of what they tag, or have stopped.
func whyUnreleased(c *model.Component, from, to registry.Image) string {
	switch {
	case c.Kind != manifests.Release:
	case to.Release.Stage == registry.Prerelease:
		return "it is marked as a pre-release"
	case to.Release.Stage == registry.Unreleased && from.Release.Stage != registry.Unreleased:
		return "it is tagged, but not released"
	}
	return ""
}

// withoutTags is Facts whose lists lack some tags of one repository.
type withoutTags struct {
	Facts
	repo   model.Repository
	hidden map[string]bool
}

func (w withoutTags) Tags(repo model.Repository, current string) ([]string, error) {
	tags, err := w.Facts.Tags(repo, current)
	if repo == w.repo {
		tags = slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return w.hidden[tag] })
	}
	return tags, err
}

// keepReleased makes a shortlist again without the tags that prove to be no releases, since a rule may have
// made one of them a stop. Asking costs quota, so a list with nothing to propose stays as it is.
func (p *Planner) keepReleased(c *model.Component, list Shortlist, known Facts) Shortlist {
	rest := withoutTags{known, model.RepositoryOf(c, c.Upstreams[0]), map[string]bool{}}
	var passedOver []model.PassedOver
	for len(list.steps) > 0 && (list.steps[0].level <= c.Rule.Level || p.Requested != nil && p.Requested(c.Keys)) {
		found := newestUnreleased(c, list.steps, known)
		if len(found) == 0 {
			break
		}
		for _, tag := range found {
			rest.hidden[tag.Tag] = true
			if !slices.ContainsFunc(passedOver, func(newer model.PassedOver) bool { return newer.Reason == tag.Reason }) {
				passedOver = append(passedOver, tag)
			}
		}
		list = p.byTags(c, rest)
	}
	list.passedOver = append(list.passedOver, passedOver...)
	return list
}

// newestUnreleased returns the steps above the newest release of each level. A failed lookup is for the gate to report.
func newestUnreleased(c *model.Component, steps []step, known Facts) (found []model.PassedOver) {
	repo := model.RepositoryOf(c, c.Upstreams[0])
	from, _ := known.Inspect(repo, c.Current)
	var isSettled [version.Major + 1]bool
	for _, s := range slices.Backward(steps) {
		if isSettled[s.level] {
			continue
		}
		to, err := known.Inspect(repo, s.tag.String())
		if why := whyUnreleased(c, from, to); err == nil && why != "" {
			found = append(found, model.PassedOver{Tag: s.tag.String(), Reason: why})
		} else {
			isSettled[s.level] = true
		}
	}
	return found
}
