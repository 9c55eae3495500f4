package pulls

import (
	"fmt"
	"maps"
	"slices"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/proposal"
)

// wanted is what one base branch calls for.
type wanted struct {
	target
	tip   string // the base's commit
	steps []step
	scope scope
	// asked holds the branch names of the boxes that are ticked on the dashboard.
	asked map[string]bool
	// recipe and settings go into the fingerprints of edits and of text.
	recipe, settings string
}

// shown is what the forge has of bumper's for one base branch.
type shown struct {
	pulls []pull // oldest first
	heads map[string]head
	local bool // there are branches, but no forge
}

// pull is a pull request from one of bumper's own branches.
type pull struct {
	number       int
	url, title   string
	state        forge.State
	base, branch string
	commit       string
	target       target // as the marker has it
	body         body
	unreadable   error // why the body has no marker to go by
}

func (p pull) isOpen() bool { return p.state == forge.Open }

// head is the tip of a branch.
type head struct {
	commit string
	// sealed is bumper's commit: the tip itself, or the one that was since merged
	// with the base or rebased on it. parent is the base's commit below the tip.
	sealed, parent string
	// edits is the fingerprint of what bumper committed. It is empty when the
	// branch has someone else's work.
	edits     string
	conflicts bool // with the base
	orphan    bool // bumper pushed it, and it never had a pull request
}

func (h head) foreign() bool { return h.commit != "" && h.edits == "" }

type verb int

const (
	report   verb = iota // nothing to write
	create               // a branch and a pull request
	update               // the body, and the branch if rebuild is set
	complete             // what a killed run left pending
	retire               // close an obsolete pull request
	prune                // delete a branch that a killed run left
)

// action is one thing to do about one pull request.
type action struct {
	verb    verb
	outcome Outcome
	reason  string
	offer   *offer
	pull    pull
	branch  string
	head    head // zero for a branch that does not exist, or must stay
	// rebuild and reword say that the commit, or the text, is out of date.
	rebuild, reword bool
	// asked lifts the limit on open pull requests.
	asked bool
}

// reconcile compares what is wanted with what the forge shows. It is pure.
// Closing comes first, because it makes room under the limit.
func reconcile(w wanted, s shown) []action {
	steps, declined := w.dropDeclined(s)
	offers := gather(w.target, w.dropTaken(steps, s))
	matched, unmatched := s.match(offers)
	var closing, writing []action
	for _, p := range unmatched {
		closing = append(closing, w.unwanted(p, s, offers))
	}
	for _, o := range offers {
		o.edits, o.text = o.fingerprintEdits(w.recipe), o.fingerprintText(w.settings)
		if p, ok := matched[o]; ok {
			writing = append(writing, w.existing(o, p, s))
		} else {
			writing = append(writing, w.fresh(o, s))
		}
	}
	return slices.Concat(closing, s.leftovers(writing), writing, declined)
}

func (w wanted) isAsked(s step) bool {
	return w.asked[componentBranch(w.target, s.track, s.Keys)]
}

// refusalOf is refusal, unless someone has asked for the step again.
func (w wanted) refusalOf(s step, pulls []pull) (pull, bool) {
	p, refused := refusal(pulls, s)
	return p, refused && !w.isAsked(s)
}

func (w wanted) dropDeclined(s shown) (steps []step, declined []action) {
	for _, candidate := range w.steps {
		p, refused := w.refusalOf(candidate, s.pulls)
		if !refused {
			steps = append(steps, candidate)
			continue
		}
		reason := "closed without merging"
		if p.state == forge.Merged {
			reason = "merged, then reverted"
		}
		alone := &offer{steps: []step{candidate}}
		branch := componentBranch(w.target, candidate.track, candidate.Keys)
		declined = append(declined, action{outcome: Declined, reason: reason, offer: alone, pull: p, branch: branch})
	}
	return steps, declined
}

// dropTaken leaves out the steps of pull requests that must stay as they are, which
// another grouping would otherwise propose a second time.
func (w wanted) dropTaken(steps []step, s shown) []step {
	for _, p := range s.pulls {
		if mark := p.body.marker; p.isOpen() && w.handsOff(p, s) != "" {
			steps = slices.DeleteFunc(steps, func(s step) bool { return s.track == mark.Track && slices.ContainsFunc(mark.Members, s.is) })
		}
	}
	return steps
}

// match pairs offers with open pull requests: by branch, and failing that by
// component, since a branch keeps the name that it was given first.
func (s shown) match(offers []*offer) (map[*offer]pull, []pull) {
	rest := slices.DeleteFunc(slices.Clone(s.pulls), func(p pull) bool { return !p.isOpen() })
	byBranch := func(o *offer, p pull) bool { return p.branch == o.branch }
	matched := map[*offer]pull{}
	for _, fits := range []func(*offer, pull) bool{byBranch, (*offer).continues} {
		for _, o := range offers {
			if _, done := matched[o]; done {
				continue
			}
			if i := slices.IndexFunc(rest, func(p pull) bool { return fits(o, p) }); i >= 0 {
				matched[o] = rest[i]
				rest = slices.Delete(rest, i, i+1)
			}
		}
	}
	return matched, rest
}

func (o *offer) continues(p pull) bool {
	mark := p.body.marker
	if p.unreadable != nil || mark.Track != o.track || mark.Group != o.group {
		return false
	}
	return o.group != "" || o.track == movesTrack || slices.ContainsFunc(mark.Members, o.moves)
}

func (o *offer) moves(m member) bool {
	return slices.ContainsFunc(o.steps, func(s step) bool { return s.is(m) })
}

// handsOff says why an open pull request must stay as it is, if it must.
func (w wanted) handsOff(p pull, s shown) string {
	switch tip := s.heads[p.branch]; {
	case p.unreadable != nil:
		return p.unreadable.Error()
	case p.base != w.base:
		return "someone changed its base to " + p.base
	case tip.commit == "":
		return "its branch is gone"
	case tip.foreign():
		return "its branch has someone else's commit"
	}
	for _, m := range p.body.marker.Members {
		if doubt := w.scope.doubt(m, p.body.marker, w.steps); doubt != "" {
			return doubt
		}
	}
	return ""
}

func (w wanted) existing(o *offer, p pull, s shown) action {
	if reason := w.handsOff(p, s); reason != "" {
		return action{outcome: Left, reason: reason, pull: p, branch: p.branch}
	}
	mark, tip := p.body.marker, s.heads[p.branch]
	a := action{verb: update, outcome: Updated, offer: o, pull: p, branch: p.branch, head: tip}
	a.reword = p.body.rebase || mark.Text != o.text || mark.Given.AutoMerge && len(proposal.Doubts(o.bumps(), o.changes(), nil)) > 0
	a.rebuild = tip.edits != o.edits || tip.conflicts || p.body.rebase && tip.parent != w.tip
	switch {
	case p.body.rebase:
		a.reason = "rebased on request"
	case tip.conflicts && !a.reword:
		a.reason = "rebased on a conflict"
	case a.rebuild || a.reword || mark.Obsolete || mark.Commit != tip.sealed:
	case !mark.Pending.IsZero():
		a.verb, a.reason = complete, "completed what an earlier run began"
	default:
		a.verb, a.outcome = report, Unchanged
	}
	return a
}

// fresh finds a branch for a new pull request. It passes over one that an old
// pull request left with a person's commit on it, or that a declined one needs.
func (w wanted) fresh(o *offer, s shown) action {
	a := action{verb: create, outcome: Opened, offer: o, branch: o.branch, reword: true}
	a.asked = w.asked[o.branch] || slices.ContainsFunc(o.steps, w.isAsked)
	for n := 2; s.heads[a.branch].foreign() || s.isOpen(a.branch) || s.keepsDecline(a.branch, o); n++ {
		if s.isOpen(a.branch) || s.local {
			return action{outcome: Left, reason: "its branch has someone else's commit", offer: o, branch: a.branch}
		}
		a.branch = fmt.Sprintf("%s-%d", o.branch, n)
	}
	// A killed run may have pushed the very commit already.
	a.head = s.heads[a.branch]
	a.rebuild = a.head.edits != o.edits || a.head.conflicts || !s.local && a.head.parent != w.tip
	switch {
	case s.local && !a.rebuild:
		a.verb, a.outcome = report, Unchanged
	case s.local && a.head.commit != "":
		a.outcome = Updated
	}
	return a
}

// keepsDecline is true of a branch that holds another step, which was declined: GitHub
// reopens no pull request whose branch has moved, and the commit may be the only record.
func (s shown) keepsDecline(branch string, o *offer) bool {
	p, tip := s.lastOn(branch), s.heads[branch]
	return p.state == forge.Closed && !p.body.marker.Obsolete && tip.commit != "" && tip.edits != o.edits
}

func (s shown) isOpen(branch string) bool {
	return s.lastOn(branch).isOpen()
}

// lastOn returns the open pull request from a branch, or else the latest.
func (s shown) lastOn(branch string) (last pull) {
	for _, p := range s.pulls {
		if p.branch == branch && !last.isOpen() {
			last = p
		}
	}
	return last
}

func (w wanted) unwanted(p pull, s shown, offers []*offer) action {
	a := action{outcome: Left, reason: w.handsOff(p, s), pull: p, branch: p.branch}
	switch {
	case a.reason != "":
		return a
	case p.body.marker.Obsolete:
		a.reason = "someone reopened it"
		return a
	}
	a.verb, a.outcome, a.reason = retire, Closed, w.scope.whyObsolete(p.body.marker, offers)
	// Two runs at once can open two pull requests from one branch.
	if !slices.ContainsFunc(s.pulls, func(q pull) bool { return q.isOpen() && q.branch == p.branch && q.number != p.number }) {
		a.head = s.heads[p.branch]
	}
	return a
}

// leftovers finds the branches that a killed run left: it had closed the pull
// request, or had not yet opened one. The latter stay while they could be merged,
// since another run may be about to open theirs.
func (s shown) leftovers(writing []action) []action {
	var actions []action
	for _, branch := range slices.Sorted(maps.Keys(s.heads)) {
		p, tip := s.lastOn(branch), s.heads[branch]
		retired := p.state == forge.Closed && p.body.marker.Obsolete && tip.commit == p.body.marker.Commit
		abandoned := tip.orphan && tip.conflicts
		if (retired || abandoned) && !slices.ContainsFunc(writing, func(a action) bool { return a.branch == branch }) {
			actions = append(actions, action{verb: prune, outcome: Closed, reason: "deleted a branch that an earlier run left", pull: p, branch: branch, head: tip})
		}
	}
	return actions
}
