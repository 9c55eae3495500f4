// Package reconcile decides what to do about each pull request, from what a base branch
// calls for and what the forge shows. It is pure.
package reconcile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

type verb int

// What can be done about a pull request.
const (
	NoAction verb = iota // nothing to write
	Create               // a branch and a pull request
	Update               // the body, and the branch if rebuild is set
	Complete             // what a killed run left pending
	Retire               // close an obsolete pull request
	Prune                // delete a branch that a killed run left
)

// Action is one thing to do about one pull request.
type Action struct {
	Verb    verb
	Outcome Outcome
	Reason  string
	Offer   *Offer
	Pull    Pull
	Branch  string
	Head    Head // zero for a branch that does not exist, or must stay
	// Rebuild and Reword say that the commit, or the text, is out of date.
	Rebuild, Reword bool
	// Asked lifts the limit on open pull requests, and the schedule. A person asks, or an advisory.
	Asked bool
}

// Actions compares what is wanted with what the forge shows. It is pure.
// Closing comes first, because it makes room under the limit.
func Actions(w Wanted, s Shown) []Action {
	steps, declined := w.dropDeclined(s)
	offers := Gather(w.Target, w.dropTaken(steps, s))
	matched, unmatched := s.match(offers)
	var closing, writing []Action
	for _, p := range unmatched {
		closing = append(closing, w.unwanted(p, s, offers))
	}
	for _, o := range offers {
		o.Edits, o.Text = o.fingerprintEdits(w.Recipe), o.fingerprintText(w.Settings)
		if p, ok := matched[o]; ok {
			writing = append(writing, w.existing(o, p, s))
		} else {
			writing = append(writing, w.fresh(o, s))
		}
	}
	return slices.Concat(closing, s.leftovers(writing), writing, declined)
}

func (w Wanted) isAsked(s Candidate) bool {
	return w.Asked[marker.ComponentBranch(w.Target, s.Track, s.Keys)] || w.Asked[marker.EarlyRelease(w.Target, s.Keys, s.To)]
}

// RefusalOf returns the pull request by which people refused a step, unless someone has asked for it again.
func (w Wanted) RefusalOf(s Candidate, pulls []Pull) (Pull, bool) {
	s = s.Lead()
	p, refused := Refusal(pulls, s)
	return p, refused && !w.isAsked(s)
}

func (w Wanted) dropDeclined(s Shown) (steps []Candidate, declined []Action) {
	for _, candidate := range w.Steps {
		p, refused := w.RefusalOf(candidate, s.Pulls)
		if !refused {
			steps = append(steps, candidate)
			continue
		}
		reason := "closed without merging"
		if p.State == forge.Merged {
			reason = "merged, then reverted"
		}
		alone := &Offer{Steps: []Candidate{candidate}}
		branch := marker.ComponentBranch(w.Target, candidate.Track, candidate.Keys)
		declined = append(declined, Action{Outcome: Declined, Reason: reason, Offer: alone, Pull: p, Branch: branch})
	}
	return steps, declined
}

// dropTaken leaves out the steps of pull requests that must stay as they are, which
// another grouping would otherwise propose a second time.
func (w Wanted) dropTaken(steps []Candidate, s Shown) []Candidate {
	for _, p := range s.Pulls {
		if mark := p.Body.Marker; p.IsOpen() && w.handsOff(p, s) != "" {
			steps = slices.DeleteFunc(steps, func(s Candidate) bool { return s.Track == mark.Track && slices.ContainsFunc(mark.Members, s.Is) })
		}
	}
	return steps
}

// match pairs offers with open pull requests: by branch, and failing that by
// component, since a branch keeps the name that it was given first.
func (s Shown) match(offers []*Offer) (map[*Offer]Pull, []Pull) {
	rest := slices.DeleteFunc(slices.Clone(s.Pulls), func(p Pull) bool { return !p.IsOpen() })
	byBranch := func(o *Offer, p Pull) bool { return p.Branch == o.branch }
	matched := map[*Offer]Pull{}
	for _, fits := range []func(*Offer, Pull) bool{byBranch, (*Offer).continues} {
		for _, o := range offers {
			if _, done := matched[o]; done {
				continue
			}
			if i := slices.IndexFunc(rest, func(p Pull) bool { return fits(o, p) }); i >= 0 {
				matched[o] = rest[i]
				rest = slices.Delete(rest, i, i+1)
			}
		}
	}
	return matched, rest
}

func (o *Offer) continues(p Pull) bool {
	mark := p.Body.Marker
	if p.Unreadable != nil || mark.Track != o.Track || mark.Group != o.Group {
		return false
	}
	return o.Group != "" || o.Track == marker.MovesTrack || slices.ContainsFunc(mark.Members, o.moves)
}

func (o *Offer) moves(m marker.Member) bool {
	return slices.ContainsFunc(o.Steps, func(s Candidate) bool { return s.Is(m) })
}

// handsOff says why an open pull request must not be touched, or returns "".
func (w Wanted) handsOff(p Pull, s Shown) string {
	switch tip := s.Heads[p.Branch]; {
	case p.Unreadable != nil:
		return p.Unreadable.Error()
	case p.Base != w.Base:
		return "someone changed its base to " + p.Base
	case tip.Commit == "":
		return "its branch is gone"
	case tip.Foreign():
		return "its branch has someone else's commit"
	}
	for _, m := range p.Body.Marker.Members {
		if doubt := w.Scope.doubt(m, p.Body.Marker, w.Steps); doubt != "" {
			return doubt
		}
	}
	return ""
}

func (w Wanted) existing(o *Offer, p Pull, s Shown) Action {
	if reason := w.handsOff(p, s); reason != "" {
		return Action{Outcome: Left, Reason: reason, Pull: p, Branch: p.Branch}
	}
	mark, tip := p.Body.Marker, s.Heads[p.Branch]
	a := Action{Verb: Update, Outcome: Updated, Offer: o, Pull: p, Branch: p.Branch, Head: tip, Asked: o.FixesAdvisory() || slices.ContainsFunc(o.Steps, w.isAsked)}
	a.Reword = p.Body.Rebase || mark.Text != o.Text
	a.Rebuild = tip.Edits != o.Edits || tip.Conflicts || tip.MustRebase || p.Body.Rebase && tip.Parent != w.Tip
	switch {
	case p.Body.Rebase:
		a.Reason = "rebased on request"
	case tip.Conflicts && !a.Reword:
		a.Reason = "rebased on a conflict"
	case tip.MustRebase && !a.Reword:
		a.Reason = "rebased, since it must be up to date to merge"
	case a.Rebuild || a.Reword || mark.Obsolete || mark.Commit != tip.Sealed:
	case mark.Pending.AutoMerge && mark.Pending.Without(marker.Extras{AutoMerge: true}).IsZero():
		a.Verb, a.Reason = Complete, "set to merge by itself"
	case !mark.Pending.IsZero():
		a.Verb, a.Reason = Complete, "completed what an earlier run began"
	default:
		a.Verb, a.Outcome = NoAction, Unchanged
	}
	return a
}

// fresh finds a branch for a new pull request. It passes over one that an old
// pull request left with a person's commit on it, or that a declined one needs.
func (w Wanted) fresh(o *Offer, s Shown) Action {
	a := Action{Verb: Create, Outcome: Opened, Offer: o, Branch: o.branch, Reword: true}
	a.Asked = o.FixesAdvisory() || w.Asked[o.branch] || slices.ContainsFunc(o.Steps, w.isAsked)
	for n := 2; s.Heads[a.Branch].Foreign() || s.IsOpen(a.Branch) || s.keepsDecline(a.Branch, o); n++ {
		if s.IsOpen(a.Branch) || s.Local {
			return Action{Outcome: Left, Reason: "its branch has someone else's commit", Offer: o, Branch: a.Branch}
		}
		a.Branch = fmt.Sprintf("%s-%d", o.branch, n)
	}
	// A killed run may have pushed the very commit already.
	a.Head = s.Heads[a.Branch]
	a.Rebuild = a.Head.Edits != o.Edits || a.Head.Conflicts || !s.Local && a.Head.Parent != w.Tip
	switch {
	case s.Local && !a.Rebuild:
		a.Verb, a.Outcome = NoAction, Unchanged
	case s.Local && a.Head.Commit != "":
		a.Outcome = Updated
	}
	return a
}

// keepsDecline is true of a branch that holds another step, which was declined: GitHub
// reopens no pull request whose branch has moved, and the commit may be the only record.
func (s Shown) keepsDecline(branch string, o *Offer) bool {
	p, tip := s.lastOn(branch), s.Heads[branch]
	return p.State == forge.Closed && !p.Body.Marker.Obsolete && tip.Commit != "" && tip.Edits != o.Edits
}

func (w Wanted) unwanted(p Pull, s Shown, offers []*Offer) Action {
	a := Action{Outcome: Left, Reason: w.handsOff(p, s), Pull: p, Branch: p.Branch}
	switch {
	case a.Reason != "":
		return a
	case p.Body.Marker.Obsolete:
		a.Reason = "someone reopened it"
		return a
	}
	a.Verb, a.Outcome, a.Reason = Retire, Closed, w.Scope.whyObsolete(p.Body.Marker, offers)
	// Two runs at once can open two pull requests from one branch.
	if !slices.ContainsFunc(s.Pulls, func(q Pull) bool { return q.IsOpen() && q.Branch == p.Branch && q.Number != p.Number }) {
		a.Head = s.Heads[p.Branch]
	}
	return a
}

// leftovers finds the branches that a killed run left, after it closed the pull request
// or before it opened one. The latter are kept until they conflict with the base, since
// another run may be about to open their pull request.
func (s Shown) leftovers(writing []Action) []Action {
	var actions []Action
	for _, branch := range slices.Sorted(maps.Keys(s.Heads)) {
		p, tip := s.lastOn(branch), s.Heads[branch]
		retired := p.State == forge.Closed && p.Body.Marker.Obsolete && tip.Commit == p.Body.Marker.Commit
		abandoned := tip.Orphan && tip.Conflicts
		if (retired || abandoned) && !slices.ContainsFunc(writing, func(a Action) bool { return a.Branch == branch }) {
			actions = append(actions, Action{Verb: Prune, Outcome: Closed, Reason: "deleted a branch that an earlier run left", Pull: p, Branch: branch, Head: tip})
		}
	}
	return actions
}
