package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
)

// partner is a component that goes to the same version as another, with its own list.
type partner struct {
	*model.Component
	list Shortlist
}

// applyAllRules keeps the versions that a component and its partners all have, and then those
// that the rules of each allow. Every partner comes to the same versions this way.
func (p *Planner) applyAllRules(c *model.Component, list *Shortlist, known Facts) {
	available := []filter{canGoTo(c.Images[0], c.Current, list.steps)}
	for i := range c.Partners {
		other := partner{&c.Partners[i], p.available(&c.Partners[i], known)}
		if model.IsGuess(other.Component) && (len(other.list.unlisted) > 0 || model.IsAbsent(other.Images[0], other.list.err)) {
			continue
		}
		list.partners = append(list.partners, other)
		available = append(available, canGoTo(other.Images[0], other.Current, other.list.steps))
	}
	list.keep(available...)
	p.applyRules(c, list)
	for i := range list.partners {
		other := &list.partners[i]
		other.list.keep(available...)
		p.applyRules(other.Component, &other.list)
		if other.list.err != nil {
			list.steps, list.err = nil, cmp.Or(list.err, partnerError(other.Images[0], other.list.err))
		}
		allowed := slices.DeleteFunc(slices.Clone(other.list.steps), func(s step) bool { return s.level > other.Rule.Level && s.level <= c.Rule.Level })
		ruled := canGoTo(other.Images[0], other.Current, allowed)
		ruled.reason = fmt.Sprintf("%s ships with it, and its rules do not allow that version", other.Name)
		list.keep(ruled)
	}
}

func partnerError(name string, err error) error {
	return fmt.Errorf("%s, which ships with it: %w", name, err)
}

// canGoTo refuses a version that is ahead of a pin, and that none of its steps leads to.
func canGoTo(name, current string, steps []step) filter {
	reached, releases := version.Parse(current), map[string]bool{}
	for _, s := range steps {
		releases[s.tag.Core()] = true
	}
	return filter{
		func(s step) bool {
			return releases[s.tag.Core()] || slices.Compare(s.tag.Numbers(), reached.Numbers()) <= 0
		},
		fmt.Sprintf("%s:%s ships with it and cannot go to that version", name, current),
	}
}

// inDrifted lets the members of a lockstep set that are at different versions meet again.
func (p *Planner) inDrifted(c *model.Component, known Facts) (filters []filter, err error) {
	if !c.Rule.Lockstep {
		return nil, nil
	}
	for _, other := range p.sets[setOf(c)] {
		if slices.Contains(c.Images, other.repo.Name) {
			continue
		}
		tags, failure := known.Tags(other.repo, other.current)
		if failure != nil {
			err = cmp.Or(err, partnerError(other.repo.Name, failure))
		}
		var steps []step
		for _, tag := range version.Successors(version.Parse(other.current), tags) {
			steps = append(steps, step{tag: tag})
		}
		filters = append(filters, canGoTo(other.repo.Name, other.current, steps))
	}
	return filters, err
}

// gatePartners returns why a partner cannot come along to a tag's version, or nil.
func (d *decision) gatePartners(tag string) (*model.PassedOver, error) {
	to := version.Parse(tag).Core()
	for _, other := range d.partners {
		var refusal *model.PassedOver
		for _, s := range slices.Backward(other.list.steps) {
			if s.tag.Core() != to || to == version.Parse(other.Current).Core() {
				continue
			}
			v, err := d.gateUnlessReleased(other.Component, d.targetOf(other.Component, s.tag))
			if err != nil {
				return nil, partnerError(other.Images[0], err)
			}
			if refusal = v.refusal; refusal == nil {
				break
			}
		}
		if refusal != nil {
			reason := fmt.Sprintf("it ships with %s %s, which is passed over: %s", other.Name, refusal.Tag, refusal.Reason)
			return &model.PassedOver{Tag: tag, Reason: reason, Until: refusal.Until}, nil
		}
	}
	return nil, nil
}

// isRequested reports whether a person asked for the major update of the component, or of a partner.
func (d *decision) isRequested() bool {
	asked := func(c model.Component) bool { return d.Requested(c.Keys) }
	return d.Requested != nil && (asked(*d.c) || slices.ContainsFunc(d.c.Partners, asked))
}
