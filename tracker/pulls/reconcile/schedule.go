package reconcile

import (
	"slices"
	"time"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/evidence"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// OnSchedule puts off a new pull request, and a newer version in an open one, while the schedules of all
// its steps are closed. It needs the offer's evidence, since a security bump does not wait.
func (w Wanted) OnSchedule(a Action, now time.Time) Action {
	if a.Verb != Create && !w.onlyAdvances(a) || a.Asked || slices.ContainsFunc(a.Offer.Evidence, evidence.Evidence.Security) {
		return a
	}
	next := slices.MinFunc(lists.Map(a.Offer.Steps, func(s Candidate) time.Time { return s.bump.Rule.Schedule.Next(now) }), time.Time.Compare)
	if !next.After(now) {
		return a
	}
	until := "its schedule opens on " + next.UTC().Format("2006-01-02 15:04 MST")
	if a.Verb == Create {
		return Action{Outcome: Waiting, Reason: until, Offer: a.Offer, Branch: a.Branch}
	}
	return Action{Outcome: Unchanged, Reason: "a newer version waits: " + until, Pull: a.Pull, Branch: a.Branch}
}

// onlyAdvances is true of an update that has something newer for a pull request that is still good as it is.
func (w Wanted) onlyAdvances(a Action) bool {
	mark := a.Pull.Body.Marker
	// One that is set to merge by itself is kept current, since the rules may no longer allow that.
	if a.Verb != Update || a.Pull.Body.Rebase || a.Head.Conflicts || a.Head.Edits == a.Offer.Edits || mark.Given.With(mark.Pending).AutoMerge {
		return false
	}
	isGood := func(m marker.Member) bool {
		return slices.ContainsFunc(a.Offer.Steps, func(s Candidate) bool { return s.Is(m) && s.From == m.From && marker.AtMost(m.To, s.To) }) &&
			!slices.ContainsFunc(w.Scope.Config.Holds, func(hold config.Hold) bool { return hold.Tag == m.To })
	}
	isNew := func(s Candidate) bool {
		return !slices.ContainsFunc(mark.Members, func(m marker.Member) bool { return s.Is(m) && s.To == m.To && s.Content == m.Content })
	}
	return slices.ContainsFunc(a.Offer.Steps, isNew) && !slices.ContainsFunc(mark.Members, func(m marker.Member) bool { return !isGood(m) })
}
