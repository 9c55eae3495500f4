package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// assumption has the versions that the pins of a circle may go to. A pin with none is free to go to any.
type assumption map[manifests.Pin][]version.Tag

func (a assumption) set(c *model.Component, versions ...version.Tag) {
	for _, pin := range c.Pins {
		a[pin] = versions
	}
}

// assume puts what is assumed of their leaders into the edges.
func (p *Planner) assume(edges []relation.Edge) (kept []relation.Edge) {
	for _, edge := range edges {
		if versions, isOpen := p.assumed[edge.Pin]; !isOpen {
			kept = append(kept, edge)
		} else if len(versions) > 0 {
			kept = append(kept, edge.Assuming(versions))
		}
	}
	return kept
}

// Circles returns the indexes of each set of components that wait for each other, with their partners.
func (p *Planner) Circles(decided []model.Component) (circles [][]int) {
	stalled := map[manifests.Pin]int{}
	for i, c := range decided {
		if isStalled(&c) {
			for _, pin := range c.Pins {
				stalled[pin] = i
			}
		}
	}
	awaited := map[int][]int{}
	for _, i := range stalled {
		if awaited[i] == nil {
			awaited[i] = p.awaitedBy(i, decided, stalled)
		}
	}
	taken := map[int]bool{}
	for i := range decided {
		circle := slices.DeleteFunc(slices.Clone(awaited[i]), func(other int) bool { return taken[other] || !slices.Contains(awaited[other], i) })
		// Partners alone wait for nothing but their tags.
		isStranger := func(other int) bool { return other != i && !isPartner(&decided[i], &decided[other]) }
		if slices.ContainsFunc(circle, isStranger) {
			// By name, so that a run for one of them comes to the same steps and group.
			slices.SortFunc(circle, func(a, b int) int { return cmp.Compare(decided[a].Name, decided[b].Name) })
			circles = append(circles, circle)
			for _, member := range circle {
				taken[member] = true
			}
		}
	}
	return circles
}

// isStalled is true of a component that a relation keeps from any step but a patch.
func isStalled(c *model.Component) bool {
	isHeldBack := slices.ContainsFunc(c.PassedOver, func(passed model.PassedOver) bool { return passed.HeldBy != nil })
	return isHeldBack && c.Status != model.Failed && !slices.ContainsFunc(c.Bumps, func(b model.Bump) bool { return b.Level > version.Patch })
}

// Awaited returns a pin of each component that a stalled one may wait for.
func (p *Planner) Awaited(c *model.Component) []manifests.Pin {
	if !isStalled(c) {
		return nil
	}
	pins := lists.Map(c.Partners, func(partner model.Component) manifests.Pin { return partner.Representative() })
	return append(pins, lists.Map(p.holdingEdges(c), func(edge relation.Edge) manifests.Pin { return edge.Pin })...)
}

func isPartner(c, other *model.Component) bool {
	return slices.ContainsFunc(c.Partners, func(partner model.Component) bool { return partner.Name == other.Name })
}

// awaitedBy returns a component, and the stalled ones that it waits for, also through others.
func (p *Planner) awaitedBy(first int, decided []model.Component, stalled map[manifests.Pin]int) []int {
	found := []int{first}
	for next := 0; next < len(found); next++ {
		for _, pin := range p.Awaited(&decided[found[next]]) {
			if leader, waits := stalled[pin]; waits {
				found = lists.AppendNew(found, leader)
			}
		}
	}
	return found
}

// MoveTogether takes the members of a circle before and after their own decisions. It returns them with the
// steps that keep every relation if they are made at once, or as they were if there are no such steps.
func (p *Planner) MoveTogether(undecided, decided []model.Component, known Facts) (_ []model.Component, isJoint bool) {
	isRequested := p.Requested != nil && slices.ContainsFunc(undecided, func(c model.Component) bool { return p.Requested(c.Keys) })
	unlimited := slices.Clone(undecided)
	for i := range unlimited {
		unlimited[i].Rule.Level = version.Major
		unlimited[i].Partners = lists.Map(unlimited[i].Partners, func(partner model.Component) model.Component {
			partner.Rule.Level = version.Major
			return partner
		})
	}
	if isRequested {
		undecided = unlimited
	}
	if moved := p.jointStep(undecided, known); moved != nil {
		return inOnePullRequest(moved), true
	}
	// A major that they could take together is offered like any other.
	decided = slices.Clone(decided)
	for i, moved := range p.jointStep(unlimited, known) {
		if len(moved.Bumps) > 0 && moved.Bumps[0].Level == version.Major {
			lesser := slices.DeleteFunc(slices.Clone(decided[i].Updates), func(u model.Update) bool { return u.Level == version.Major })
			decided[i].Updates, decided[i].Status = slices.Concat(lesser, []model.Update{{Tag: moved.Bumps[0].To, Level: version.Major}}), model.Outdated
		}
	}
	return decided, false
}

// jointStep lets each member in turn take the newest version that the rest can match. It returns nil if that gains nothing.
func (p *Planner) jointStep(members []model.Component, known Facts) []model.Component {
	joint := *p
	joint.assumed, joint.MajorsApart, joint.Moves = assumption{}, false, false
	for i := range members {
		joint.assumed.set(&members[i])
	}
	choices := make([][]version.Tag, len(members))
	for i, c := range members {
		choices[i] = []version.Tag{version.Parse(c.Current)}
		for _, s := range joint.Shortlist(&c, known).steps {
			if s.level <= c.Rule.Level {
				choices[i] = append(choices[i], s.tag)
			}
		}
	}
	for range maxTries {
		for i := range members {
			joint.assumed.set(&members[i], choices[i]...)
		}
		moved := joint.decideInTurn(members, known)
		if slices.ContainsFunc(moved, func(c model.Component) bool { return c.Status == model.Failed }) {
			return nil
		}
		if !slices.ContainsFunc(moved, joint.breaksRelation) {
			// Once more, since a step's cautions depend on where the later members go.
			if moved = joint.decideInTurn(members, known); slices.ContainsFunc(moved, p.breaksRelation) {
				return moved
			}
			return nil // each can take its step alone
		}
		// A gate refused what an earlier member had counted on.
		for i, c := range moved {
			choices[i] = slices.DeleteFunc(choices[i], func(tag version.Tag) bool {
				return slices.ContainsFunc(c.PassedOver, func(passed model.PassedOver) bool { return passed.HeldBy == nil && passed.Tag == tag.String() })
			})
		}
	}
	return nil
}

// decideInTurn assumes each member's step for those that come after it.
func (p *Planner) decideInTurn(members []model.Component, known Facts) (moved []model.Component) {
	for _, c := range members {
		c = p.Decide(c, p.Shortlist(&c, known), known)
		p.assumed.set(&c, destination(&c))
		moved = append(moved, c)
	}
	return moved
}

func destination(c *model.Component) version.Tag {
	if len(c.Bumps) == 0 {
		return version.Parse(c.Current)
	}
	return version.Parse(c.Bumps[0].To)
}

func (p *Planner) breaksRelation(c model.Component) bool {
	return slices.ContainsFunc(p.holdingEdges(&c), func(edge relation.Edge) bool { return !edge.Allows(version.Parse(c.Current), destination(&c)) })
}

func (p *Planner) holdingEdges(c *model.Component) []relation.Edge {
	return slices.DeleteFunc(append(p.clusterEdges(c), p.statedEdges(c)...), func(edge relation.Edge) bool { return edge.Warns })
}

// inOnePullRequest gives the members one group. A major has a pull request of its own, which the lesser steps join.
func inOnePullRequest(members []model.Component) []model.Component {
	group := cmp.Or(append(lists.Map(members, func(c model.Component) string { return c.Rule.Group }), members[0].Name)...)
	names := strings.Join(lists.Map(members, func(c model.Component) string { return c.Name }), ", ")
	var major *model.Bump
	var bumps []*model.Bump
	for i := range members {
		members[i].Rule.Group = group
		for k := range members[i].Bumps {
			bump := &members[i].Bumps[k]
			if bump.Rule.Group, bumps = group, append(bumps, bump); bump.Level == version.Major {
				major = bump
			}
		}
	}
	for _, bump := range bumps {
		bump.Remarks = append(bump.Remarks, "These wait for each other, and so move together: "+names+".")
		if bump.Level < version.Major {
			bump.MovesWith = major
		}
	}
	return members
}
