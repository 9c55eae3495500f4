package pulls

import (
	"context"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// check scans a base and looks its components up. Later plans only decide again.
func (r *run) check(ctx context.Context, b *base) error {
	opts := r.planOptions(b)
	opts.Released = func(keys []model.Key, tag string) bool { return b.Asked[marker.EarlyRelease(b.Target, keys, tag)] }
	opts.MajorsApart, opts.DefersRollbacks, opts.Requested = true, true, b.requested(nil)
	plan, err := tracker.Check(ctx, b.files, opts)
	if err != nil {
		return err
	}
	b.Scope = reconcile.Scope{Pins: plan.Pins, Problems: plan.Problems, Unread: plan.Unread, Untracked: plan.Untracked, Config: *b.config, Partial: plan.Partial, ByPath: len(opts.Paths) > 0, Level: r.Plan.Level}
	b.plan, b.history, b.Scope.Skipped = plan, opts.History, plan.Skipped()
	b.Scope.Components, b.Steps, err = b.trace(ctx, plan, plan.Components)
	return err
}

// requested is true of the majors that are ticked on the dashboard, and those that are open.
func (b *base) requested(openMajors []marker.Member) func([]model.Key) bool {
	return func(keys []model.Key) bool {
		return b.Asked[marker.ComponentBranch(b.Target, marker.MajorTrack, keys)] || slices.ContainsFunc(openMajors, func(m marker.Member) bool {
			c, found := b.Scope.Component(m)
			return found && slices.Equal(c.Keys, keys)
		})
	}
}

// trace finds the edits of the components' bumps. One that cannot be made, alone or
// in its pull request, fails its component.
func (b *base) trace(ctx context.Context, plan *tracker.Plan, components []model.Component) ([]model.Component, []reconcile.Candidate, error) {
	components = slices.Clone(components)
	bumps := (&tracker.Plan{Components: components}).Bumps()
	changes, err := plan.Trace(ctx, bumps)
	if err != nil {
		return nil, nil, err
	}
	steps := make([]reconcile.Candidate, len(bumps))
	for i, bump := range bumps {
		steps[i] = reconcile.NewStep(bump, changes[i])
	}
	failed := map[[2]string]bool{} // by name and tag
	for _, o := range reconcile.Gather(b.Target, steps) {
		together := o.Changes()
		if len(together) > 1 {
			if _, err := plan.RewritePossible(together); err != nil {
				return nil, nil, err
			}
		}
		for i, s := range o.Steps {
			if cause := together[i].Err; cause != nil {
				failed[[2]string{s.Name, s.To}] = true
				model.Fail(&components[slices.IndexFunc(components, func(c model.Component) bool { return c.Name == s.Name })], cause)
			}
		}
	}
	return components, slices.DeleteFunc(steps, func(s reconcile.Candidate) bool {
		return failed[[2]string{s.Name, s.To}] || failed[[2]string{s.Lead().Name, s.Lead().To}]
	}), nil
}

// catchUp brings a base's plan up to date with the forge: the base may have moved during
// the lookups, majors that the rules leave out may be open, and steps may have been refused.
func (r *run) catchUp(ctx context.Context, b *base, pulls []reconcile.Pull) (*base, error) {
	if r.tips[b.Base] != b.Tip {
		moved, err := r.openBase(ctx, b.Base)
		if err == nil {
			moved.Asked = b.Asked
			err = r.check(ctx, moved)
		}
		if err != nil {
			return b, err
		}
		b = moved
	}
	var open, majors []marker.Member
	for _, p := range pulls {
		for _, m := range p.Body.Marker.Members {
			if b.Scope.FollowMoves(m); !p.IsOpen() {
				continue
			}
			if open = append(open, m); p.Body.Marker.Track == marker.MajorTrack {
				majors = append(majors, m)
			}
		}
	}
	// What is open already is not looked up in the history again, so that a quiet night fetches none.
	var fresh []model.Bump
	for _, s := range b.Steps {
		if !slices.ContainsFunc(open, func(m marker.Member) bool { return s.Is(m) && s.To == m.To }) {
			fresh = append(fresh, s.Bump())
		}
	}
	lacksMajor := slices.ContainsFunc(majors, func(m marker.Member) bool {
		return !slices.ContainsFunc(b.Steps, func(s reconcile.Candidate) bool { return s.Track == marker.MajorTrack && s.Is(m) })
	})
	isHeld := b.plan.HoldRollbacks(ctx, fresh)
	if r.warnOfPlan(b); isHeld || lacksMajor {
		plan, err := b.plan.Decide(ctx, b.requested(majors), nil)
		if err == nil {
			b.plan = plan
			b.Scope.Components, b.Steps, err = b.trace(ctx, plan, plan.Components)
		}
		if err != nil {
			return b, err
		}
	}
	for _, t := range []marker.Track{marker.MovesTrack, marker.RegularTrack} {
		r.inferMarkers(ctx, b, pulls)
		if err := b.decideInstead(ctx, t, majors, pulls); err != nil {
			return b, err
		}
	}
	r.inferMarkers(ctx, b, pulls)
	return b, nil
}

// decideInstead adds what remains for the components whose step on a track was refused:
// after a move to another registry, the steps at the old one, and after a version, a lower one.
func (b *base) decideInstead(ctx context.Context, t marker.Track, openMajors []marker.Member, pulls []reconcile.Pull) error {
	refused := map[string]string{} // tags by name
	for _, s := range b.Steps {
		if _, isRefused := b.RefusalOf(s, pulls); isRefused && s.Track == t {
			refused[s.Name] = s.To
		}
	}
	if len(refused) == 0 {
		return nil
	}
	isRefused := func(c model.Component) bool { return refused[c.Name] != "" }
	plan, err := b.plan.Decide(ctx, b.requested(openMajors), func(bump model.Bump) bool {
		if refused[bump.Name] == "" || bump.Relocates || marker.TrackOf(bump) != t {
			return bump.Relocates
		}
		_, declined := reconcile.Refusal(pulls, reconcile.NewStep(bump, manifests.Change{}))
		return declined
	})
	if err != nil {
		return err
	}
	components, steps, err := b.trace(ctx, plan, slices.DeleteFunc(plan.Components, func(c model.Component) bool { return !isRefused(c) }))
	b.Steps = append(b.Steps, slices.DeleteFunc(steps, func(s reconcile.Candidate) bool {
		return t == marker.RegularTrack && (s.Track != t || s.To == refused[s.Name])
	})...)
	b.Scope.Components = append(slices.DeleteFunc(b.Scope.Components, isRefused), components...)
	return err
}

// failures are the components and files of which the plan knows nothing.
func (b *base) failures() []reconcile.Result {
	var results []reconcile.Result
	for _, c := range b.Scope.Components {
		if c.Status == model.Failed {
			results = append(results, reconcile.Result{Outcome: reconcile.Failed, Base: b.Base, Steps: []reconcile.Step{{Name: c.Name, From: c.Current}}, Reason: c.Reason, Lookup: c.Failure.Kind})
		}
	}
	for _, problem := range b.Scope.Problems {
		results = append(results, reconcile.Result{Outcome: reconcile.Failed, Base: b.Base, Title: problem.File, Reason: problem.Err.Error()})
	}
	return results
}
