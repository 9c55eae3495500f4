package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// Scope is what a run learnt of a base, and what it did not look at. It tells a
// pull request that is obsolete from one that this run knows too little about.
type Scope struct {
	Components []model.Component
	Pins       []manifests.Pin
	Problems   []manifests.Problem
	Unread     []manifests.Problem
	Untracked  []manifests.Untracked
	Skipped    []model.Skip
	Config     config.Config
	Partial    bool          // a name or a path hid something
	ByPath     bool          // the run was given paths
	Level      version.Level // the command line's; 0 when configured
}

// doubt says why this run knows too little to update or close a member's pull request,
// or returns "".
func (s Scope) doubt(m marker.Member, mark marker.Marker, steps []Candidate) string {
	t := mark.Track
	c, found := s.Component(m)
	if file := s.unseenFile(m, c); file != "" {
		return file + " was not read in this run"
	}
	proposed := slices.ContainsFunc(steps, func(s Candidate) bool { return s.Is(m) && s.Track == t })
	switch {
	case !found && s.Partial:
		return m.Name + " was not looked at in this run"
	case m.More > 0 && s.ByPath && len(marker.FilesOf(c.Pins)) < len(m.Files)+m.More:
		return "some files of " + m.Name + " were not read in this run"
	case c.Status == model.Failed && c.Kind == manifests.Action:
		return m.Name + " could not be checked in this run" // and its version may be only a comment's word
	case !found, t != marker.MovesTrack && m.ReachedBy(c), c.Status == model.Held:
		return ""
	case c.Status == model.Failed, model.IsUnanswered(&c):
		return m.Name + " could not be checked in this run"
	case s.isUncheckedFix(m, c):
		return "it fixes an advisory, and this run has read none"
	case t == marker.MovesTrack && c.Stranded != nil && !proposed:
		return "this run does not move " + m.Name
	case t == marker.RegularTrack && s.Level != 0 && m.Level > s.Level:
		return fmt.Sprintf("this run proposes nothing above %s level", s.Level)
	case t == marker.RegularTrack && s.Level == 0 && mark.Level != 0 && m.Level > c.Rule.Level:
		return "it was proposed with --level " + mark.Level.String()
	case !proposed && (c.Unlisted || c.Missing != nil) && len(c.Updates) == 0:
		return "the registry does not list the pinned tag of " + m.Name
	case slices.ContainsFunc(c.PassedOver, func(p model.PassedOver) bool { return p.Tag == m.To && !p.Until.IsZero() && p.Part == "" }):
		return m.To + " was proposed ahead of the minimum age"
	}
	return ""
}

// Component finds a member's component. One from before a split matches every
// part, and then the part that is least settled speaks for it.
func (s Scope) Component(m marker.Member) (model.Component, bool) {
	var matches []model.Component
	for _, c := range s.Components {
		if marker.SameComponent(m.Keys, m.From, c.Keys, c.Current) {
			matches = append(matches, c)
		}
	}
	if len(matches) == 0 {
		return model.Component{}, false
	}
	failed := slices.IndexFunc(matches, func(c model.Component) bool { return c.Status == model.Failed })
	if failed >= 0 {
		return matches[failed], true
	}
	return matches[max(0, slices.IndexFunc(matches, func(c model.Component) bool { return !m.ReachedBy(c) }))], true
}

// FollowMoves brings a stored member's keys up to date: a key names an image's last
// home, and a rule that is newer than the marker may know a later one. An older marker
// also lacks the program, which the member's files then tell.
func (s Scope) FollowMoves(m marker.Member) {
	for i, key := range m.Keys {
		isKey := func(c model.Component) bool { return slices.Contains(c.Keys, key) } // as a chart's stays
		if homes := s.Config.Homes(key.Upstream); len(homes) > 0 && !slices.ContainsFunc(s.Components, isKey) {
			m.Keys[i].Upstream = homes[len(homes)-1]
		}
		if programs := s.programsIn(m.Files, key.Upstream); key.Program == "" && len(programs) > 0 && !slices.Contains(programs, "") {
			m.Keys[i].Program = programs[0]
		}
	}
}

func (s Scope) programsIn(files []string, repository string) (programs []string) {
	for _, pin := range s.Pins {
		if pin.Upstream == repository && slices.Contains(files, pin.File) {
			programs = append(programs, model.ProgramOf(pin))
		}
	}
	return programs
}

// StillMatters reports whether a closed pull request could bear on the plan.
func (s Scope) StillMatters(mark marker.Marker) bool {
	return slices.ContainsFunc(mark.Members, func(m marker.Member) bool {
		s.FollowMoves(m)
		c, found := s.Component(m)
		sameTag := slices.ContainsFunc(c.Bumps, func(b model.Bump) bool { return b.To == m.To })
		return found && (sameTag || mark.Track == marker.MovesTrack && c.Stranded != nil || !marker.AtMost(m.To, c.Current))
	})
}

// unseenFile returns a file that pinned the member and in which the run could
// not have found it.
func (s Scope) unseenFile(m marker.Member, c model.Component) string {
	for _, file := range m.Files {
		here := func(pin manifests.Pin) bool { return pin.File == file }
		switch {
		case slices.ContainsFunc(c.Pins, here):
		case slices.ContainsFunc(slices.Concat(s.Problems, s.Unread), func(p manifests.Problem) bool { return strings.HasPrefix(file+"/", p.File+"/") }),
			len(c.Pins) == 0 && slices.ContainsFunc(s.Untracked, func(v manifests.Untracked) bool { return v.File == file && v.IsUnconfirmed }),
			s.ByPath && !slices.ContainsFunc(s.Pins, here),
			len(c.Pins) == 0 && s.Config.Exclude.Covers(file),
			len(c.Pins) == 0 && slices.ContainsFunc(s.Pins, func(pin manifests.Pin) bool { return here(pin) && m.MayBe(pin) }):
			return file
		}
	}
	return ""
}

// whyObsolete explains, member by member, why a pull request is closed.
func (s Scope) whyObsolete(mark marker.Marker, offers []*Offer) string {
	reasons := lists.Map(mark.Members, func(m marker.Member) string {
		c, found := s.Component(m)
		switch {
		case !found:
			return m.Name + " is no longer pinned"
		case m.ReachedBy(c):
			return m.Name + " is at " + c.Current + " now"
		case c.Status == model.Held || c.Status == model.Skipped:
			return fmt.Sprintf("%s is %s (%s)", m.Name, c.Status, WhyIdle(c))
		case slices.ContainsFunc(offers, func(o *Offer) bool {
			return o.moves(m) && (o.Track == marker.MajorTrack) == (mark.Track == marker.MajorTrack)
		}):
			return m.Name + " moves in another pull request"
		}
		return m.Name + " " + m.To + " is no longer proposed"
	})
	return strings.Join(reasons, "; ")
}

// WhyIdle is the reason of a component that is held or skipped, for use after that word.
func WhyIdle(c model.Component) string {
	if c.Hold != nil && c.Hold.Reason != "" && c.Hold.Until.Time.IsZero() {
		return c.Hold.Reason
	}
	return c.Reason
}
