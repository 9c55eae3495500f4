package policy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// advisories are those of the component and of its partners, which move with it.
func (d *decision) advisories() []model.Advisory {
	all := slices.Clone(model.AdvisoriesOf(d.c))
	for i := range d.c.Partners {
		all = append(all, model.AdvisoriesOf(&d.c.Partners[i])...)
	}
	return all
}

// proposeFix adds a bump of the smallest level that fixes an advisory, so that the fix can be merged
// at once and stays as it is when a larger step comes out. Within a level, the most fixes win.
func (d *decision) proposeFix(highest version.Level) (isDecided bool, err error) {
	leader := d.leaderOfFix()
	switch {
	case leader == nil:
		return false, nil
	case leader != d.c:
		return d.followFix(*leader, highest)
	}
	advisories := d.advisories()
	type rank struct {
		level version.Level
		fixes int
	}
	ranked := map[rank][]step{}
	for _, s := range d.steps {
		if fixes := len(model.FixedBy(advisories, s.tag)); fixes > 0 && s.level <= highest {
			ranked[rank{s.level, fixes}] = append(ranked[rank{s.level, fixes}], s)
		}
	}
	for _, r := range slices.SortedFunc(maps.Keys(ranked), func(a, b rank) int { return cmp.Or(cmp.Compare(a.level, b.level), cmp.Compare(b.fixes, a.fixes)) }) {
		if err := d.proposeAmong(ranked[r], highest); err != nil || len(d.c.Bumps) > 0 {
			return true, err
		}
	}
	return false, nil
}

// leaderOfFix returns the one that chooses the fix for the component and its partners, or nil. All of them find the same.
func (d *decision) leaderOfFix() (leader *model.Component) {
	members := []*model.Component{d.c}
	for _, other := range d.partners {
		members = append(members, other.Component)
	}
	for _, member := range members {
		isFixable := slices.ContainsFunc(model.AdvisoriesOf(member), func(a model.Advisory) bool { return len(a.FixedBy) > 0 })
		if isFixable && (leader == nil || member.Name < leader.Name) {
			leader = member
		}
	}
	return leader
}

// followFix takes the component to where a partner goes for its fix, and no further.
func (d *decision) followFix(leader model.Component, highest version.Level) (isDecided bool, err error) {
	self := *d.c
	self.Partners, self.PassedOver = nil, nil
	leader.Partners = append(slices.DeleteFunc(slices.Clone(d.c.Partners), func(c model.Component) bool { return c.Name == leader.Name }), self)
	bumps := d.Decide(leader, d.Shortlist(&leader, d.known), d.known).Bumps
	if len(bumps) == 0 || bumps[0].Level > highest || len(model.FixedBy(d.advisories(), version.Parse(bumps[0].To))) == 0 {
		return false, nil
	}
	shared := relation.Shared(version.Parse(d.c.Current), version.Parse(leader.Current), leader.PartnerParts)
	isElsewhere := func(s step) bool { return s.tag.Line(shared) != version.Parse(bumps[0].To).Line(shared) }
	return true, d.proposeAmong(slices.DeleteFunc(slices.Clone(d.steps), isElsewhere), highest)
}

// proposeAmong is proposeBetween for some of the steps.
func (d *decision) proposeAmong(some []step, highest version.Level) error {
	all := d.steps
	d.steps = slices.Clone(some)
	err := d.proposeBetween(version.Patch, highest)
	left := d.steps
	d.steps = slices.DeleteFunc(all, func(s step) bool { return s.isAmong(some) && !s.isAmong(left) })
	return err
}

func (s step) isAmong(steps []step) bool {
	return slices.ContainsFunc(steps, func(other step) bool { return other.tag.String() == s.tag.String() })
}

// isNamedFix reports whether an advisory names a tag's release as its fix. A later build of that release is not meant.
func (d *decision) isNamedFix(c *model.Component, text string) bool {
	tag := version.Parse(text)
	release := model.ReleaseOf(tag)
	isEarlierBuild := func(s step) bool { return model.ReleaseOf(s.tag) == release && version.Compare(s.tag, tag) < 0 }
	return slices.ContainsFunc(d.advisories(), func(a model.Advisory) bool { return slices.Contains(a.NamedFixes, release) }) &&
		(c != d.c || !slices.ContainsFunc(d.steps, isEarlierBuild))
}

// gateUnlessReleased lifts the minimum age of a tag that an advisory names as its fix, or that a
// person asked for, in the component or a partner. The gates that a young tag is spared then run too.
func (d *decision) gateUnlessReleased(c *model.Component, to model.Target) (verdict, error) {
	v, err := d.gate(c, to, d.known)
	if err != nil || v.refusal == nil || v.refusal.Until.IsZero() {
		return v, err
	}
	asked := func(c model.Component) bool { return d.Released != nil && d.Released(c.Keys, to.Tag) }
	isFix := d.isNamedFix(c, to.Tag)
	if !isFix && !asked(*d.c) && !slices.ContainsFunc(d.c.Partners, asked) {
		return v, nil
	}
	ageless := *c
	ageless.Rule.MinAge = 0
	if v, err = d.gate(&ageless, to, d.known); isFix {
		v.remarks = append(v.remarks, "An advisory names this version as its fix, so it did not wait for the minimum age of "+c.Rule.MinAge.String()+".")
	} else {
		v.caution("Someone asked for this version before it reached the minimum age of " + c.Rule.MinAge.String() + ".")
	}
	return v, err
}

// hasFix reports whether a step within the component's level fixes an advisory.
func (d *decision) hasFix() bool {
	advisories := d.advisories()
	return slices.ContainsFunc(d.steps, func(s step) bool { return s.level <= d.c.Rule.Level && len(model.FixedBy(advisories, s.tag)) > 0 })
}
