package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// provenStay returns the last stay of a tag in the earlier part that was long enough and not rolled back, or nil.
func (p *Planner) provenStay(c *model.Component, tag version.Tag) *model.Stay {
	if c.Promotion == nil {
		return nil
	}
	for i, stay := range c.Promotion.Stays {
		lasted := max(0, cmp.Or(stay.Until, p.Now).Sub(stay.Since))
		if version.Same(version.Parse(stay.Tag), tag) && !stay.RolledBack && lasted >= time.Duration(c.Rule.Promote.After) {
			return &c.Promotion.Stays[i]
		}
	}
	return nil
}

// keepProven leaves the steps that the earlier part has proven, and notes the version that it is proving.
func (p *Planner) keepProven(c *model.Component, list *Shortlist) {
	promotion, after := c.Promotion, c.Rule.Promote.After
	if promotion.Err != nil {
		list.steps, list.err = nil, promotion.Err
		return
	}
	if promotion.Unknown != "" {
		list.follow(c, relation.Edge{Kind: relation.After, Source: relation.Rules, Leader: promotion.Part, Reason: describeWait(promotion)})
		if !version.Parse(c.Current).Versioned() { // it has no steps, and its digest waits
			list.passedOver = append(list.passedOver, model.PassedOver{Tag: c.Current, Reason: describeWait(promotion)})
		}
		return
	}
	present := promotion.Stays[0]
	tag := version.Parse(present.Tag)
	isOffered := slices.ContainsFunc(list.steps, func(s step) bool { return version.Same(s.tag, tag) }) ||
		present.Tag == c.Current && needsDigests(c, p.digestsOf(c, &present))
	if until := present.Since.Add(time.Duration(after)); isOffered && until.After(p.Now) {
		reason := fmt.Sprintf("%s has had it for less than %s", promotion.Part, after)
		list.passedOver = append(list.passedOver, model.PassedOver{Tag: present.Tag, Reason: reason, Until: until, Part: promotion.Part})
		list.steps = slices.DeleteFunc(list.steps, func(s step) bool { return version.Same(s.tag, tag) && p.provenStay(c, s.tag) == nil })
	}
	edge := relation.Edge{Kind: relation.After, Source: relation.Rules, Leader: promotion.Part, At: tag, Reason: describePromotion(c)}
	for _, s := range list.steps {
		if p.provenStay(c, s.tag) != nil {
			edge.Tags = append(edge.Tags, s.tag.String())
		}
	}
	slices.Sort(edge.Tags)
	list.follow(c, edge)
}

func describeWait(promotion *model.Promotion) string {
	return fmt.Sprintf("%s waits for %s, but %s", promotion.For, promotion.Part, promotion.Unknown)
}

// waitsForUnknown reports whether a version was passed over because nothing shows what the earlier part runs.
func waitsForUnknown(c *model.Component) bool {
	return c.Promotion != nil && slices.ContainsFunc(c.PassedOver, func(p model.PassedOver) bool { return p.Reason == describeWait(c.Promotion) })
}

// promotionCaution returns what promotion cannot vouch for in a proposed bump, or "".
func (p *Planner) promotionCaution(c *model.Component, bump *model.Bump) string {
	isDeployed := c.Kind == manifests.Image || c.Kind == manifests.Chart
	isInNoPart := len(c.Rule.Promote.Order) > 0 && c.Promotion == nil && c.Keys[0].Part == ""
	if isDeployed && isInNoPart {
		return fmt.Sprintf("%s is in no part of split, so this is no promotion: each part that builds on it takes the version at once.", c.Representative().File)
	}
	if stay := p.promotedStay(c, bump); stay != nil && stay.MayBeShorter {
		return fmt.Sprintf("Check that %s has had %s for %s: commit %.12s is dated %s, but nothing shows when it reached the branch.",
			c.Promotion.Part, stay.Tag, c.Rule.Promote.After, stay.Commit, stay.Since.UTC().Format(time.DateOnly))
	}
	return ""
}

// promotedStay returns the stay that a bump relies on, or nil.
func (p *Planner) promotedStay(c *model.Component, bump *model.Bump) *model.Stay {
	if bump.Level > version.Digest || !bump.Relocates && followsDigests(c) {
		return p.provenStay(c, version.Parse(bump.To))
	}
	return nil
}

func describePromotion(c *model.Component) string {
	text := fmt.Sprintf("%s takes only what %s has had", c.Promotion.For, c.Promotion.Part)
	if after := c.Rule.Promote.After; after > 0 {
		text += " for " + after.String()
	}
	return text + ", and not rolled back"
}

// digestsOf returns a stay's digests by the names that c has for its images.
func (p *Planner) digestsOf(c *model.Component, stay *model.Stay) map[string]string {
	digests := map[string]string{}
	for i := 0; stay != nil && i < len(c.Upstreams); i++ {
		if digest := stay.Digests[identity.LastHome(p.Config, c.Kind, c.Upstreams[i])]; digest != "" {
			digests[c.Upstreams[i]] = digest
		}
	}
	return digests
}

// targetOf is a tag, with the digests that the earlier part had under it.
func (p *Planner) targetOf(c *model.Component, tag version.Tag) model.Target {
	return model.Target{Tag: tag.String(), Digests: p.digestsOf(c, p.provenStay(c, tag))}
}

// followsDigests is false where the earlier part has the same tag with no digest, and so runs whatever that points to.
func followsDigests(c *model.Component) bool {
	if c.Promotion == nil {
		return false
	}
	stays := c.Promotion.Stays
	return len(stays) == 0 || stays[0].Tag != c.Current || len(stays[0].Digests) > 0
}

// promoteDigest adds a bump when the earlier part has proven another digest of the current tag.
func (d *decision) promoteDigest() error {
	current := version.Parse(d.c.Current)
	to := d.targetOf(d.c, current)
	if !needsDigests(d.c, to.Digests) || d.isHeld(step{current, version.Digest}) {
		return nil
	}
	_, err := d.try(to, version.Digest)
	return err
}

func (p *Planner) promotionRemark(c *model.Component, stay *model.Stay) string {
	text := fmt.Sprintf("%s has had %s %s since %s", c.Promotion.Part, identity.BaseName(c), stay.Tag, stay.Since.UTC().Format(time.DateOnly))
	if !stay.Until.IsZero() {
		text = fmt.Sprintf("%s had %s %s from %s to %s", c.Promotion.Part, identity.BaseName(c), stay.Tag, stay.Since.UTC().Format(time.DateOnly), stay.Until.UTC().Format(time.DateOnly))
	}
	if stay.Commit != "" {
		text += ", by commit " + stay.Commit // forges link it, and from there its pull request
	}
	return "This is a promotion: " + text + "."
}
