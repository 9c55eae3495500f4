package history

import (
	"cmp"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// state is what can change about a pin.
type state struct{ image, tag, digest string }

func stateOf(pin manifests.Pin) state { return state{pin.Upstream, pin.Tag, pin.Digest} }

// before returns the state that c's pins had in an older tree, or nil if they
// were as they are now or not there.
func (s *Search) before(c *model.Component, pins []manifests.Pin) *Earlier {
	then, now := s.pinsOf(c, pins), s.pinsOf(c, s.Pins)
	s.follow(then)
	surplus := map[state]int{}
	for _, pin := range then {
		surplus[stateOf(pin)]++
	}
	for _, pin := range now {
		surplus[stateOf(pin)]--
	}
	gained := slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return surplus[stateOf(pin)] < 0 })
	left := slices.DeleteFunc(then, func(pin manifests.Pin) bool { return surplus[stateOf(pin)] <= 0 })
	if !gained || len(left) == 0 {
		return nil
	}
	likeliest := slices.MinFunc(left, func(a, b manifests.Pin) int {
		return remoteness([]manifests.Pin{a}, c) - remoteness([]manifests.Pin{b}, c)
	})
	found := NewEarlier(c, likeliest.Tag)
	for _, pin := range left {
		for _, image := range c.Upstreams {
			if pin.Tag == found.Tag && s.home(c, image) == s.home(c, pin.Upstream) && (pin.Upstream == image || !slices.Contains(c.Upstreams, pin.Upstream)) {
				found.Homes[image], found.Digests[image] = pin.Upstream, cmp.Or(pin.Digest, found.Digests[image])
			}
		}
	}
	return found
}

func (s *Search) home(c *model.Component, image string) string {
	return identity.LastHome(s.Config, c.Kind, image)
}

// pinsOf returns the live pins of c's images, at any version and under any of their names.
func (s *Search) pinsOf(c *model.Component, pins []manifests.Pin) (related []manifests.Pin) {
	for _, pin := range pins {
		if pin.Kind != c.Kind || pin.Tag == "" || pin.Unresolved != "" || pin.Skip != c.Representative().Skip {
			continue
		}
		home, part := s.home(c, pin.Upstream), identity.PartOfPin(c.Rule.Split, pin)
		if slices.ContainsFunc(c.Keys, func(key model.Key) bool {
			return key.Upstream == home && key.Part == part && key.Program == model.ProgramOf(pin)
		}) {
			related = append(related, pin)
		}
	}
	return related
}

// remoteness ranks old pins, all at one tag, as origins of c; the lowest is the likeliest.
// The same file counts most, then the same flavour, then a small step.
func remoteness(old []manifests.Pin, c *model.Component) int {
	from, to := version.Parse(old[0].Tag), version.Parse(c.Current)
	far := int(version.Step(from, to))
	if from.Flavour() != to.Flavour() {
		far += 10
	}
	if !sharesFile(old, c) {
		far += 100
	}
	return far
}

func sharesFile(pins []manifests.Pin, c *model.Component) bool {
	files := make(map[string]bool, len(pins))
	for _, pin := range pins {
		files[pin.File] = true
	}
	return slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return files[pin.File] })
}

// counterparts pairs c's pins with those of an older tree, by their order in
// each file that has as many as it had.
func (s *Search) counterparts(c *model.Component, pins []manifests.Pin) map[manifests.Pin]manifests.Pin {
	byFile := func(pins []manifests.Pin) map[string][]manifests.Pin {
		index := map[string][]manifests.Pin{}
		for _, pin := range s.pinsOf(c, pins) {
			index[pin.File] = append(index[pin.File], pin)
		}
		return index
	}
	then, pairs := byFile(pins), map[manifests.Pin]manifests.Pin{}
	for file, now := range byFile(s.Pins) {
		for i, pin := range now {
			if len(now) == len(then[file]) && pin.Tag == c.Current {
				pairs[pin] = then[file][i]
			}
		}
	}
	return pairs
}
