package pulls

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// room is how many more pull requests a base may have once the actions have
// closed theirs.
func (r *run) room(b *base, s reconcile.Shown, actions []reconcile.Action) int {
	room := *cmp.Or(r.Limit, &b.config.PullRequests.Limit)
	if room == 0 || s.Local && r.Limit == nil {
		return math.MaxInt
	}
	for _, p := range s.Pulls {
		if p.IsOpen() && !slices.ContainsFunc(actions, func(a reconcile.Action) bool { return a.Verb == reconcile.Retire && a.Pull.Number == p.Number }) {
			room--
		}
	}
	return room
}

// order sorts the actions. It pays for history and downloads only where they can decide who gets the room.
func (f *finisher) order(ctx context.Context, actions []reconcile.Action, room int) {
	// Each round may download for as many offers as there is room for.
	const maxRounds = 3
	rivals := reconcile.Rivals(actions, room)
	log, err := f.base.history.AllOrNothing(ctx, history.Query{Files: reconcile.FilesToWeigh(rivals)})
	if err != nil {
		f.warnf("%s: the queue is ordered without history: %v", f.base.Base, err)
		log = history.Log{}
	}
	for _, o := range rivals {
		o.WeighUpkeep(log)
	}
	slices.SortStableFunc(actions, reconcile.ByUrgency)
	// Only finishing tells that a commit stays unfinished, and that one then gives way to its equals.
	for round := 0; round < maxRounds && len(rivals) > 0; round++ {
		next := f.upcoming(actions, room)
		if len(next) == 0 || f.finishTogether(ctx, next) != nil { // the error comes again when an action needs its offer
			return
		}
		slices.SortStableFunc(actions, reconcile.ByUrgency)
	}
}

// research gathers evidence, in one go, for the texts that may be written. While
// there is room every candidate needs it, to tell which concern security.
func (r *run) research(ctx context.Context, b *base, actions []reconcile.Action, room int) {
	var offers []*reconcile.Offer
	var bumps []model.Bump
	for _, a := range actions {
		written := a.Verb == reconcile.Update && (a.Reword || a.Rebuild) || a.Verb == reconcile.Create && (room > 0 || a.Asked)
		if written || a.AwaitsEvidence() || r.previews(a) && a.Verb != reconcile.Create {
			offers, bumps = append(offers, a.Offer), append(bumps, a.Offer.Bumps()...)
		}
	}
	if r.Collector == nil || len(bumps) == 0 {
		return
	}
	evidence := r.Collector.Gather(ctx, bumps)
	for _, o := range offers {
		o.Evidence, evidence = evidence[:len(o.Steps)], evidence[len(o.Steps):]
		for i, s := range o.Steps {
			o.Evidence[i].Notes.NoteSettingsInUse(b.files, s.Bump().Pins)
		}
	}
	for i, a := range actions {
		if a.AwaitsEvidence() && !a.Offer.IsIncomplete() {
			actions[i].Verb, actions[i].Outcome, actions[i].Reason, actions[i].Reword = reconcile.Update, reconcile.Updated, "added the evidence that was missing", true
		}
	}
}

func (r *run) previews(a reconcile.Action) bool {
	return r.DryRun && a.Offer != nil && slices.Contains([]reconcile.Outcome{reconcile.Opened, reconcile.Updated, reconcile.Unchanged}, a.Outcome)
}
