package tracker

import (
	"context"
	"slices"

	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/internal/policy"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// moveCircles decides again about the components that wait for each other. Both lists have one order. The
// result also has those that the options did not select, if they must move with one that they did.
func (p *Plan) moveCircles(ctx context.Context, planner *policy.Planner, undecided, decided []model.Component) []model.Component {
	selected := len(decided)
	undecided, decided = p.withAwaited(ctx, planner, undecided, decided)
	result := slices.Clone(decided[:selected])
	for _, circle := range planner.Circles(decided) {
		members := func(all []model.Component) []model.Component {
			return lists.Map(circle, func(i int) model.Component { return all[i] })
		}
		var moved []model.Component
		isJoint := lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) (isJoint bool) {
			moved, isJoint = planner.MoveTogether(members(undecided), members(decided), known)
			return isJoint
		})
		for k, i := range circle {
			if i < selected {
				result[i] = moved[k]
			} else if isJoint && slices.Min(circle) < selected {
				result = append(result, moved[k])
			}
		}
	}
	planner.WarnOfClashes(result)
	return result
}

// withAwaited adds the components that the selected ones wait for. Those outside the options' paths are never edited, and stay out.
func (p *Plan) withAwaited(ctx context.Context, planner *policy.Planner, undecided, decided []model.Component) (_, _ []model.Component) {
	if len(p.options.Only) == 0 || len(p.options.Paths) > 0 {
		return undecided, decided
	}
	for next := 0; next < len(decided); next++ {
		for _, pin := range planner.Awaited(&decided[next]) {
			hasPin := func(c model.Component) bool { return c.Status != model.Skipped && slices.Contains(c.Pins, pin) }
			i := slices.IndexFunc(p.pinned, hasPin)
			if i < 0 || slices.ContainsFunc(undecided, hasPin) {
				continue
			}
			for _, c := range p.undecided(ctx, &batch{members: p.pinned[i : i+1], wanted: map[string]bool{p.pinned[i].Name: true}}) {
				undecided = append(undecided, c)
				decided = append(decided, lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) model.Component {
					return planner.Decide(c, planner.Shortlist(&c, known), known)
				}))
			}
		}
	}
	return undecided, decided
}
