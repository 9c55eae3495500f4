package tracker

import (
	"cmp"
	"context"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/internal/group"
)

// Verify finds the lines of one component that disagree. Faults are sure to be
// slips; warnings may be meant. It uses no network.
func (p *Plan) Verify(ctx context.Context) (faults, warnings []manifests.Disagreement, err error) {
	if faults, warnings, err = p.inventory.Verify(ctx); err != nil {
		return nil, nil, err
	}
	sure, unsure := group.Disagreements(p.Components)
	return p.tidy(append(faults, sure...)), p.tidy(append(warnings, unsure...)), nil
}

func (p *Plan) tidy(found []manifests.Disagreement) []manifests.Disagreement {
	found = slices.DeleteFunc(found, func(d manifests.Disagreement) bool { return !p.within(d.File) })
	slices.SortStableFunc(found, func(a, b manifests.Disagreement) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return found
}
