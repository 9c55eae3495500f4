package tracker

import (
	"context"

	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/internal/policy"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// moveCircles decides again about the components that wait for each other. Both lists have one order.
func (p *Plan) moveCircles(ctx context.Context, planner *policy.Planner, undecided, decided []model.Component) {
	for _, circle := range planner.Circles(decided) {
		members := func(all []model.Component) []model.Component {
			return lists.Map(circle, func(i int) model.Component { return all[i] })
		}
		moved := lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) []model.Component {
			return planner.MoveTogether(members(undecided), members(decided), known)
		})
		for k, i := range circle {
			decided[i] = moved[k]
		}
	}
}
