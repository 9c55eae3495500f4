package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/internal/placeholder"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// partner is a component that goes to the same version as another, with its own list.
type partner struct {
	*model.Component
	list Shortlist
}

// applyAllRules keeps the versions that a component and its partners all have, and then those
// that the rules of each allow. Every partner comes to the same versions this way.
func (p *Planner) applyAllRules(c *model.Component, list *Shortlist, known Facts) {
	edges := []relation.Edge{edgeTo(c, list.steps)}
	for i := range c.Partners {
		other := partner{&c.Partners[i], p.available(&c.Partners[i], known)}
		isWrongGuess := model.IsGuess(other.Component) && (len(other.list.unlisted) > 0 || model.IsAbsent(other.Upstreams[0], other.list.err))
		if !isWrongGuess {
			list.partners, edges = append(list.partners, other), append(edges, edgeTo(other.Component, other.list.steps))
		} else if c.PartnerParts > 0 {
			edges = append(edges, edgeTo(other.Component, nil)) // the tree ties them, whatever its upstream is
		}
	}
	list.follow(c, edges...)
	p.applyRules(c, list)
	for i := range list.partners {
		other := &list.partners[i]
		other.list.follow(other.Component, edges...)
		p.applyRules(other.Component, &other.list)
		if other.list.err != nil {
			list.steps, list.err = nil, cmp.Or(list.err, partnerError(other.Upstreams[0], other.list.err))
		}
		allowed := slices.DeleteFunc(slices.Clone(other.list.steps), func(s step) bool { return s.level > other.Rule.Level && s.level <= c.Rule.Level })
		edge := edgeTo(other.Component, allowed)
		edge.Source, edge.Reason = relation.Rules, other.Name+" ships with it, and its rules do not allow that version"
		edge.Origin = "`bumper explain " + other.Name + "`"
		list.follow(c, edge)
	}
}

// edgeTo ties a component to a partner that can take these steps.
func edgeTo(leader *model.Component, steps []step) relation.Edge {
	edge := relation.ToPartner(leader.Upstreams[0], leader.Current, lists.Map(steps, func(s step) version.Tag { return s.tag }))
	edge.Parts = leader.PartnerParts
	return edge
}

func partnerError(name string, err error) error {
	return fmt.Errorf("%s, which ships with it: %w", name, err)
}

// edgesToDrifted keeps a component to the versions at which the rest of its lockstep set can join it again.
func (p *Planner) edgesToDrifted(c *model.Component, known Facts) (edges []relation.Edge, err error) {
	for _, other := range p.pinned.Drifted(c) {
		tags, failure := known.Tags(other.Repository, other.Current)
		isOnOtherHost := placeholder.Host(other.Name) != placeholder.Host(c.Upstreams[0])
		if failure != nil && (placeholder.InPath(other.Name) || placeholder.InHost(other.Name) && isOnOtherHost) {
			continue
		}
		if failure != nil {
			err = cmp.Or(err, partnerError(other.Name, failure))
		}
		edges = append(edges, relation.ToPartner(other.Name, other.Current, version.Successors(version.Parse(other.Current), tags)))
	}
	return edges, err
}

// gatePartners returns why a partner cannot come along to a tag's version, or nil.
func (d *decision) gatePartners(tag string) (*model.PassedOver, error) {
	for _, other := range d.partners {
		var refusal *model.PassedOver
		at := version.Parse(other.Current)
		shared := relation.Shared(version.Parse(d.c.Current), at, other.PartnerParts)
		to := version.Parse(tag).Line(shared)
		for _, s := range slices.Backward(other.list.steps) {
			if s.tag.Line(shared) != to || to == at.Line(shared) {
				continue
			}
			v, err := d.gateUnlessReleased(other.Component, d.targetOf(other.Component, s.tag))
			if err != nil {
				return nil, partnerError(other.Upstreams[0], err)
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
