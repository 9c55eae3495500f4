package group

import (
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// Disagreements finds the pins of one product that are at different versions.
func Disagreements(components []model.Component) (faults, warnings []manifests.Disagreement) {
	for _, siblings := range siblingSets(components) {
		sure, unsure := disagreements(siblings)
		faults, warnings = append(faults, sure...), append(warnings, unsure...)
	}
	return faults, warnings
}

// siblingSets returns the sets of components that would be one but for their
// tags, each with its newest first.
func siblingSets(components []model.Component) [][]*model.Component {
	sets := groupsBy(pointersTo(components), siblingLinks)
	for _, set := range sets {
		slices.SortStableFunc(set, func(a, b *model.Component) int {
			return version.Compare(version.Parse(b.Current), version.Parse(a.Current))
		})
	}
	return slices.DeleteFunc(sets, func(set []*model.Component) bool { return len(set) == 1 })
}

func siblingLinks(c *model.Component) []link {
	if !hasTrackedVersion(c) {
		return nil
	}
	tag := version.Parse(c.Current)
	shared := link{kind: c.Kind, part: c.Keys[0].Part, tag: fmt.Sprint(model.ReleaseLine(c, c.Current), tag.Flavour(), len(tag.Numbers()))}
	if c.Rule.Lockstep {
		shared.lockstep = c.Rule.Set
	} else {
		shared.family, shared.program = imagename.WithoutArchitecture(c.Keys[0].Upstream), c.Keys[0].Program
	}
	return []link{shared}
}

// disagreements reports the pins that are behind the newest of their siblings. It is
// a fault when partners in lockstep are apart, and when one file has two patch
// versions of an image. Two files may well hold staging and production.
func disagreements(siblings []*model.Component) (faults, warnings []manifests.Disagreement) {
	newest := siblings[0]
	for _, c := range siblings[1:] {
		step := version.Step(version.Parse(c.Current), version.Parse(newest.Current))
		if step == version.Digest {
			continue
		}
		for _, pin := range c.Pins {
			other := newest.Pins[max(0, slices.IndexFunc(newest.Pins, func(other manifests.Pin) bool { return other.File == pin.File }))]
			found := manifests.Disagreement{
				File: pin.File, Line: pin.Line, Name: identity.BaseName(c),
				Message: fmt.Sprintf("%s is at %s, but %s:%d has %s at %s", pin.Upstream, pin.Tag, other.File, other.Line, other.Upstream, other.Tag),
			}
			inOneFile := other.File == pin.File
			breaksLockstep := c.Rule.Lockstep && !sameUpstreams(c, newest) && (inOneFile || !identity.SharesUpstream(c, newest))
			if breaksLockstep || inOneFile && step == version.Patch {
				faults = append(faults, found)
			} else {
				warnings = append(warnings, found)
			}
		}
	}
	return faults, warnings
}

func sameUpstreams(a, b *model.Component) bool {
	return slices.EqualFunc(a.Keys, b.Keys, func(a, b model.Key) bool { return a.Upstream == b.Upstream })
}
