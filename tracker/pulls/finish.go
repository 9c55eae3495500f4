package pulls

import (
	"cmp"
	"context"
	"slices"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// finisher finishes the offers of one base when the first is needed, together with the others that will be.
type finisher struct {
	*run
	base *base
	done map[*reconcile.Offer]error
}

// finish returns the first of the remaining actions as its finished offer calls for.
func (f *finisher) finish(ctx context.Context, remaining []reconcile.Action, room int) (reconcile.Action, error) {
	a := remaining[0]
	isWritten := a.NeedsFinishing()
	if !isWritten && !f.previews(a) {
		return a, nil
	}
	if _, isDone := f.done[a.Offer]; !isDone {
		if err := f.finishTogether(ctx, f.upcoming(remaining, room)); err != nil {
			return a, err
		}
	}
	if err := f.done[a.Offer]; err != nil || !isWritten {
		return a, err
	}
	return a.AfterFinishing(), nil
}

// upcoming returns the offers that will be needed if no action fails.
func (f *finisher) upcoming(actions []reconcile.Action, room int) (offers []*reconcile.Offer) {
	for _, a := range actions {
		if a.Verb == reconcile.Create {
			if room--; room < 0 && !a.Asked {
				continue
			}
		}
		if _, isDone := f.done[a.Offer]; !isDone && (a.NeedsFinishing() || f.previews(a)) {
			offers = append(offers, a.Offer)
		}
	}
	return offers
}

func (f *finisher) finishTogether(ctx context.Context, offers []*reconcile.Offer) error {
	var bumps, others []model.Bump
	isTaken := map[[2]string]bool{}
	for _, o := range offers {
		for _, s := range o.Steps {
			bumps, isTaken[[2]string{s.Name, s.To}] = append(bumps, s.Bump()), true
		}
	}
	for _, s := range f.base.Steps {
		if !isTaken[[2]string{s.Name, s.To}] {
			others = append(others, s.Bump())
		}
	}
	changes, err := f.base.plan.Finish(ctx, bumps, others...)
	if err != nil {
		return err
	}
	for _, o := range offers {
		own := slices.Clone(changes[:len(o.Steps)])
		changes, f.done[o] = changes[len(o.Steps):], nil
		for _, change := range own {
			f.done[o] = cmp.Or(f.done[o], change.Err)
		}
		o.Finish(own)
	}
	return nil
}
