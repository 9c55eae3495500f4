package tracker

import (
	"context"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/git"
	"github.com/bumper/bumper/tracker/internal/group"
)

// copyMerger merges the copies of a release's manifests with git, and holds what they gain to the plan's rules.
type copyMerger struct{ plan *Plan }

func (copyMerger) Merge(ctx context.Context, ours, base, theirs string) (string, bool, error) {
	merged, isClean, err := git.MergeFile(ctx, []byte(ours), []byte(base), []byte(theirs))
	return string(merged), isClean, err
}

// Refusal asks the components that the file has of that upstream, or else the one that the pin would make.
// It goes by all pins, since the plan's components may be only those that were asked for.
func (m copyMerger) Refusal(pin manifests.Pin) string {
	isReplaced := func(old manifests.Pin) bool { return old.Upstream == pin.Upstream && old.File == pin.File }
	pins := m.plan.inventory.Pins
	if !slices.ContainsFunc(pins, isReplaced) {
		pins = append(slices.Clip(pins), pin)
	}
	for _, c := range group.Components(pins, m.plan.rules) {
		if !slices.ContainsFunc(c.Pins, isReplaced) {
			continue
		}
		if why := m.plan.planner.Forbids(&c, pin.Tag); why != "" {
			return why
		}
	}
	return ""
}
