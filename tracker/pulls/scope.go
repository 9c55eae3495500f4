package pulls

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/version"
)

// scope is what a run learnt of a base, and what it did not look at. It tells a
// pull request that is obsolete from one that this run knows too little about.
type scope struct {
	components []tracker.Component
	pins       []manifests.Pin
	problems   []manifests.Problem
	config     config.Config
	partial    bool          // a name or a path hid something
	byPath     bool          // the run was given paths
	level      version.Level // the command line's; 0 when configured
}

// doubt says why this run cannot judge a member of an open pull request. It
// returns "" when it can.
func (s scope) doubt(m member, mark marker, steps []step) string {
	t := mark.Track
	c, found := s.component(m)
	if file := s.unseenFile(m, c); file != "" {
		return file + " was not read in this run"
	}
	proposed := slices.ContainsFunc(steps, func(s step) bool { return s.is(m) && s.track == t })
	switch {
	case !found && s.partial:
		return m.Name + " was not looked at in this run"
	case m.More > 0 && s.byPath && len(filesOf(c.Pins)) < len(m.Files)+m.More:
		return "some files of " + m.Name + " were not read in this run"
	case !found, t != movesTrack && m.reachedBy(c), c.Status == tracker.Held:
		return ""
	case c.Status == tracker.Failed:
		return m.Name + " could not be checked in this run"
	case t == movesTrack && c.Stranded != nil && !proposed:
		return "this run does not move " + m.Name
	case t == regularTrack && s.level != 0 && m.Level > s.level:
		return fmt.Sprintf("this run proposes nothing above %s level", s.level)
	case t == regularTrack && s.level == 0 && mark.Level != 0 && m.Level > c.Rule.Level:
		return "it was proposed with --level " + mark.Level.String()
	case !proposed && slices.ContainsFunc(c.PassedOver, func(p tracker.PassedOver) bool { return p.Tag == c.Current && p.Until.IsZero() }):
		// A list that lacks the pinned tag may lack others.
		return "the registry does not list the pinned tag of " + m.Name
	case slices.ContainsFunc(c.PassedOver, func(p tracker.PassedOver) bool { return p.Tag == m.To && !p.Until.IsZero() }):
		return m.To + " was proposed ahead of the minimum age"
	}
	return ""
}

// component finds a member's component. One from before a split matches every
// part, and then the part that is least settled speaks for it.
func (s scope) component(m member) (tracker.Component, bool) {
	var matches []tracker.Component
	for _, c := range s.components {
		if sameComponent(m.Keys, m.From, c.Keys, c.Current) {
			matches = append(matches, c)
		}
	}
	if len(matches) == 0 {
		return tracker.Component{}, false
	}
	failed := slices.IndexFunc(matches, func(c tracker.Component) bool { return c.Status == tracker.Failed })
	if failed >= 0 {
		return matches[failed], true
	}
	return matches[max(0, slices.IndexFunc(matches, func(c tracker.Component) bool { return !m.reachedBy(c) }))], true
}

func (s scope) followMoves(m member) {
	for i, key := range m.Keys {
		isKey := func(c tracker.Component) bool { return slices.Contains(c.Keys, key) } // as a chart's stays
		if homes := s.config.Homes(key.Image); len(homes) > 0 && !slices.ContainsFunc(s.components, isKey) {
			m.Keys[i].Image = homes[len(homes)-1]
		}
	}
}

// stillMatters reports whether a closed pull request could bear on the plan.
func (s scope) stillMatters(mark marker) bool {
	return slices.ContainsFunc(mark.Members, func(m member) bool {
		s.followMoves(m)
		c, found := s.component(m)
		sameTag := slices.ContainsFunc(c.Bumps, func(b tracker.Bump) bool { return b.To == m.To })
		return found && (sameTag || mark.Track == movesTrack && c.Stranded != nil || !atMost(m.To, c.Current))
	})
}

// unseenFile returns a file that pinned the member and in which the run could
// not have found it.
func (s scope) unseenFile(m member, c tracker.Component) string {
	for _, file := range m.Files {
		here := func(pin manifests.Pin) bool { return pin.File == file }
		switch {
		case slices.ContainsFunc(c.Pins, here):
		case slices.ContainsFunc(s.problems, func(p manifests.Problem) bool { return strings.HasPrefix(file+"/", p.File+"/") }),
			s.byPath && !slices.ContainsFunc(s.pins, here),
			len(c.Pins) == 0 && s.config.Exclude.Covers(file),
			len(c.Pins) == 0 && slices.ContainsFunc(s.pins, func(pin manifests.Pin) bool { return here(pin) && m.mayBe(pin) }):
			return file
		}
	}
	return ""
}

// mayBe reports whether a pin that could not be resolved may be the member's.
func (m member) mayBe(pin manifests.Pin) bool {
	return pin.Unresolved != "" && slices.ContainsFunc(m.Keys, func(key tracker.Key) bool {
		return strings.Contains(pin.Image, path.Base(key.Image))
	})
}

func (m member) reachedBy(c tracker.Component) bool {
	return c.Current != m.From && atMost(m.To, c.Current)
}

// whyObsolete explains, member by member, why a pull request is closed.
func (s scope) whyObsolete(mark marker, offers []*offer) string {
	reasons := collect(mark.Members, func(m member) string {
		c, found := s.component(m)
		switch {
		case !found:
			return m.Name + " is no longer pinned"
		case m.reachedBy(c):
			return m.Name + " is at " + c.Current + " now"
		case c.Status == tracker.Held || c.Status == tracker.Skipped:
			return fmt.Sprintf("%s is %s (%s)", m.Name, c.Status, strings.TrimPrefix(c.Reason, "held: "))
		case slices.ContainsFunc(offers, func(o *offer) bool { return o.moves(m) && (o.track == majorTrack) == (mark.Track == majorTrack) }):
			return m.Name + " moves in another pull request"
		}
		return m.Name + " " + m.To + " is no longer proposed"
	})
	return strings.Join(reasons, "; ")
}
