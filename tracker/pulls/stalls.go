package pulls

import (
	"context"
	"errors"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// markStalls finds the pull requests that were set to merge, and will not until bumper acts.
func (r *run) markStalls(ctx context.Context, b *base, s reconcile.Shown) error {
	watcher, watches := r.Forge.(forge.AutoMergeWatcher)
	for i := 0; watches && i < len(s.Pulls); i++ {
		p, tip := &s.Pulls[i], s.Heads[s.Pulls[i].Branch]
		// Where a push ends auto-merge, bumper could not give a person's back.
		isKept := p.Body.Marker.Given.AutoMerge || p.AutoMerge && !r.pushEndsAutoMerge()
		if !p.IsOpen() || p.Unreadable != nil || tip.Edits == "" || !isKept {
			continue
		}
		stall, err := watcher.Stall(ctx, forge.PullRequest{Number: p.Number, Base: p.Base, AutoMerge: p.AutoMerge}, tip.Parent != b.Tip)
		if err == nil && stall.Ended {
			err = r.oweAutoMerge(ctx, p)
		}
		if err != nil && !errors.Is(err, errOvertaken) {
			if endsRun(ctx, err) {
				return err
			}
			r.warnf("%s: cannot tell whether its auto-merge has stalled: %v", forge.Reference(p.Number, p.URL), err)
		}
		tip.MustRebase = stall.Behind
		s.Heads[p.Branch] = tip
	}
	return nil
}

// oweAutoMerge notes in the marker that auto-merge is due again, before a push hides who ended it.
func (r *run) oweAutoMerge(ctx context.Context, p *reconcile.Pull) error {
	if !r.DryRun {
		current, _, err := r.rereadPull(ctx, p.Number)
		if err != nil {
			return err
		}
		current.Body.Marker.OweAutoMerge()
		if err := r.Forge.EditPull(ctx, p.Number, forge.Edit{Body: current.Body.String()}); err != nil {
			return err
		}
	}
	p.Body.Marker.OweAutoMerge()
	return nil
}

func (r *run) pushEndsAutoMerge() bool {
	ender, ok := r.Forge.(forge.AutoMergeEnder)
	return ok && ender.PushEndsAutoMerge()
}
