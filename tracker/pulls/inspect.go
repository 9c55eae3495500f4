package pulls

import (
	"context"
	"io/fs"

	"github.com/bumper/bumper/tracker"
)

// Planner is tracker.Check or tracker.Scan.
type Planner func(context.Context, fs.FS, tracker.Options) (*tracker.Plan, error)

// Inspect plans each base under the rules that Sync would apply, and hands the plan to visit.
// It reads no pull request and writes nothing. The report's results are the bases that failed.
func Inspect(ctx context.Context, opts Options, plan Planner, visit func(base string, plan *tracker.Plan)) (Report, error) {
	opts.DryRun, opts.WorkTree = true, nil // what is checked out may be any branch
	return withRun(ctx, opts, func(r *run) error {
		_, err := r.planBases(ctx, func(b *base) (err error) {
			if b.plan, err = plan(ctx, b.files, r.planOptions(b)); err == nil {
				visit(b.Base, b.plan)
			}
			return err
		})
		return err
	})
}
