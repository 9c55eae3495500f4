package pulls

import (
	"context"
	"slices"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/version"
)

// makePlan works out a base's steps. The majors that are open stay asked for.
func (b *base) makePlan(ctx context.Context, opts tracker.Options, openMajors []member) (err error) {
	opts.Config, opts.MajorsApart = b.config, true
	if !b.isDefault {
		opts.MaxLevel = version.Patch
	}
	opts.Requested = func(keys []tracker.Key) bool {
		return b.asked[componentBranch(b.target, majorTrack, keys)] || slices.ContainsFunc(openMajors, func(m member) bool {
			c, found := b.scope.component(m)
			return found && slices.Equal(c.Keys, keys)
		})
	}
	if b.plan, err = tracker.Check(ctx, b.files, opts); err != nil {
		return err
	}
	b.scope = scope{
		components: slices.Clone(b.plan.Components), pins: b.plan.Pins, problems: b.plan.Problems,
		config: *b.config, partial: b.plan.Partial, byPath: len(opts.Paths) > 0, level: opts.Level,
	}
	return b.trace(ctx)
}

// trace finds each bump's edits. One that cannot be made fails its component.
func (b *base) trace(ctx context.Context) error {
	bumps := b.plan.Bumps()
	changes, err := b.plan.Trace(ctx, bumps)
	if err != nil {
		return err
	}
	steps := make([]step, len(bumps))
	for i, bump := range bumps {
		steps[i] = step{member: memberOf(bump), track: trackOf(bump), group: bump.Rule.Group, bump: bump, change: changes[i]}
	}
	causes := map[[2]string]error{} // by name and tag
	for _, o := range gather(b.target, steps) {
		together := o.changes()
		if len(together) > 1 {
			if _, err := b.plan.RewritePossible(together); err != nil {
				return err
			}
		}
		for i, s := range o.steps {
			causes[[2]string{s.Name, s.To}] = together[i].Err
		}
	}
	b.steps = slices.DeleteFunc(steps, func(s step) bool {
		cause := causes[[2]string{s.Name, s.To}]
		if cause != nil {
			c := &b.scope.components[slices.IndexFunc(b.scope.components, func(c tracker.Component) bool { return c.Name == s.Name })]
			c.Status, c.Reason = tracker.Failed, cause.Error()
		}
		return cause != nil
	})
	return nil
}

// catchUp plans again if the base moved during the lookups, if a major that the
// policy leaves out is open, or if a step was refused. The lookups are not repeated.
func (r *run) catchUp(ctx context.Context, b *base, pulls []pull) (*base, error) {
	b.followMoves(pulls)
	var majors []member
	for _, p := range pulls {
		if p.isOpen() && p.body.marker.Track == majorTrack {
			majors = append(majors, p.body.marker.Members...)
		}
	}
	unplanned := slices.ContainsFunc(majors, func(m member) bool {
		return !slices.ContainsFunc(b.steps, func(s step) bool { return s.track == majorTrack && s.is(m) })
	})
	hasMoved := r.tips[b.base] != b.tip
	if hasMoved {
		moved, err := r.openBase(ctx, b.base)
		if err != nil {
			return b, err
		}
		moved.asked, moved.scope = b.asked, b.scope
		b = moved
	}
	if hasMoved || unplanned {
		if err := b.makePlan(ctx, r.Plan, majors); err != nil {
			return b, err
		}
	}
	for _, t := range []track{movesTrack, regularTrack} {
		r.inferMarkers(ctx, b, pulls)
		if err := b.planInstead(ctx, t, r.Plan, majors, pulls); err != nil {
			return b, err
		}
	}
	r.inferMarkers(ctx, b, pulls)
	return b, nil
}

// followMoves brings the keys of markers up to date: a key names an image's last
// home, and a rule that is newer than the marker may know a later one.
func (b *base) followMoves(pulls []pull) {
	for _, p := range pulls {
		for _, m := range p.body.marker.Members {
			b.scope.followMoves(m)
		}
	}
}

// planInstead adds what remains for the components whose step on a track was
// refused: after a move, the steps at the old home, and after a version, a lower one.
func (b *base) planInstead(ctx context.Context, t track, opts tracker.Options, openMajors []member, pulls []pull) error {
	refused := map[string]string{} // tags by name
	for _, s := range b.steps {
		if _, isRefused := b.refusalOf(s, pulls); isRefused && s.track == t {
			refused[s.Name] = s.To
		}
	}
	if len(refused) == 0 {
		return nil
	}
	other, settings := *b, *b.config
	other.config, settings.Moves, opts.Moves = &settings, false, false
	if t == regularTrack {
		opts.Declined = func(bump tracker.Bump) bool {
			if refused[bump.Name] == "" || trackOf(bump) != t {
				return false
			}
			_, isRefused := refusal(pulls, step{member: memberOf(bump)})
			return isRefused
		}
	}
	if err := other.makePlan(ctx, opts, openMajors); err != nil {
		return err
	}
	b.steps = append(b.steps, slices.DeleteFunc(other.steps, func(s step) bool {
		return refused[s.Name] == "" || t == regularTrack && (s.track != t || s.To == refused[s.Name])
	})...)
	b.scope.components = slices.Concat(
		slices.DeleteFunc(b.scope.components, func(c tracker.Component) bool { return refused[c.Name] != "" }),
		slices.DeleteFunc(other.scope.components, func(c tracker.Component) bool { return refused[c.Name] == "" }))
	return nil
}

// failures are the components and files of which the plan knows nothing.
func (b *base) failures() []Result {
	var results []Result
	for _, c := range b.scope.components {
		if c.Status == tracker.Failed {
			results = append(results, Result{Outcome: Failed, Base: b.base, Steps: []Step{{Name: c.Name, From: c.Current}}, Reason: c.Reason})
		}
	}
	for _, problem := range b.scope.problems {
		results = append(results, Result{Outcome: Failed, Base: b.base, Title: problem.File, Reason: problem.Err.Error()})
	}
	return results
}
