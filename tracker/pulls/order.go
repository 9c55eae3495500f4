package pulls

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/proposal"
	"github.com/bumper/bumper/tracker/version"
)

// room is how many more pull requests a base may have once the actions have
// closed theirs.
func (r *run) room(b *base, s shown, actions []action) int {
	room := *cmp.Or(r.Limit, &b.config.PullRequests.Limit)
	if room == 0 || s.local && r.Limit == nil {
		return math.MaxInt
	}
	for _, p := range s.pulls {
		if p.isOpen() && !slices.ContainsFunc(actions, func(a action) bool { return a.verb == retire && a.pull.number == p.number }) {
			room--
		}
	}
	return room
}

// research gathers evidence, in one go, for the texts that may be written. While
// there is room every candidate needs it, to tell which concern security.
func (r *run) research(ctx context.Context, actions []action, room int) {
	var offers []*offer
	var bumps []tracker.Bump
	for _, a := range actions {
		written := a.verb == update && (a.reword || a.rebuild) || a.verb == create && (room > 0 || a.asked)
		if written || a.awaitsEvidence() || r.previews(a) && a.verb != create {
			offers, bumps = append(offers, a.offer), append(bumps, a.offer.bumps()...)
		}
	}
	if r.Researcher == nil || len(bumps) == 0 {
		return
	}
	evidence := r.Researcher.Gather(ctx, bumps)
	for _, o := range offers {
		o.evidence, evidence = evidence[:len(o.steps)], evidence[len(o.steps):]
	}
	for i, a := range actions {
		if a.awaitsEvidence() && !a.offer.isIncomplete() {
			actions[i].verb, actions[i].outcome, actions[i].reason, actions[i].reword = update, Updated, "added the evidence that was missing", true
		}
	}
}

func (a action) awaitsEvidence() bool { return a.outcome == Unchanged && a.pull.body.marker.Incomplete }

func (r *run) previews(a action) bool {
	return r.DryRun && a.offer != nil && slices.Contains([]Outcome{Opened, Updated, Unchanged}, a.outcome)
}

// byUrgency puts new pull requests last. Among them security comes first, then the
// smaller steps, which are quicker to review, then what is pinned in more places.
func byUrgency(a, b action) int {
	if order := cmp.Compare(a.urgency(), b.urgency()); order != 0 || a.verb != create {
		return order
	}
	return cmp.Compare(b.offer.pins(), a.offer.pins())
}

func (o *offer) pins() (count int) {
	for _, s := range o.steps {
		count += len(s.bump.Pins)
	}
	return count
}

func (a action) urgency() version.Level {
	switch {
	case a.verb != create:
		return -1
	case slices.ContainsFunc(a.offer.evidence, proposal.Evidence.Security):
		return 0
	}
	return max(version.Patch, slices.Max(collect(a.offer.steps, func(s step) version.Level { return s.Level })))
}
