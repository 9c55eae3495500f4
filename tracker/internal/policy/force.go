package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/model"
)

// Force returns the bump of a component to a target whatever the rules say, or nil when
// it is there. Without facts, the target is taken on trust.
func (p *Planner) Force(c *model.Component, to model.Target, known Facts) (*model.Bump, error) {
	var v verdict
	var err error
	if known == nil {
		v, err = onTrust(c, to)
	} else {
		v, err = p.gate(c, to, known)
	}
	switch {
	case err != nil:
		return nil, err
	case v.missing != "":
		return nil, fmt.Errorf("%s has no tag %s: check its spelling, or use --offline to write it unchecked", v.missing, to.Tag)
	case v.refusal != nil && v.refusal.Until.IsZero() && !v.leftover: // a person may well want a very new or very old tag
		v.caution(fmt.Sprintf("Check %s before you deploy it: %s.", to.Tag, v.refusal.Reason))
	}
	bump := p.bump(c, to.Tag, model.LevelOf(&c.Rule, version.Parse(c.Current), version.Parse(to.Tag)), v)
	bump.Cautions = append(bump.Cautions, partnersLeft(c, version.Parse(to.Tag))...)
	digests := map[string]string{}
	for _, upstream := range bump.Upstreams {
		digests[upstream.Name] = upstream.To.Digest
		bump.Rule.PinDigests = bump.Rule.PinDigests && upstream.To.Digest != ""
	}
	if bump.From == bump.To && !bump.Relocates && !needsDigests(c, digests) {
		return nil, nil
	}
	return &bump, nil
}

// onTrust stands in for the gates offline.
func onTrust(c *model.Component, to model.Target) (v verdict, err error) {
	for _, name := range c.Upstreams {
		pinned, wanted := model.DigestOf(c, name), to.Digests[name]
		if wanted == "" && to.Tag == c.Current {
			wanted = pinned
		}
		if pinned != "" && wanted == "" {
			pin := c.Pins[slices.IndexFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Upstream == name && pin.Digest != "" })]
			by, form := "digest", "sha256:…"
			if c.Kind == manifests.Action {
				by, form = "commit", "COMMIT"
			}
			remedy := to.Tag + "@" + form + " (to rollback, with --to)"
			if len(c.Upstreams) > 1 && c.Kind != manifests.Action {
				remedy = "set --digest " + name + "=" + form
			}
			return v, model.UsageErrorf("%s:%d: %s is pinned by %s too: give %s, or drop --offline to look it up", pin.File, pin.Line, name, by, remedy)
		}
		v.upstreams = append(v.upstreams, model.BumpedUpstream{
			Name: name, NewName: cmp.Or(to.Homes[name], name),
			From: registry.Image{Digest: pinned}, To: registry.Image{Digest: wanted},
		})
	}
	return v, nil
}
