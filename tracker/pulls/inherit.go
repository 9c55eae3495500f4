package pulls

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// configure reads a base's rules. A release branch that has none takes the default
// branch's, and every release branch takes its holds.
func (r *run) configure(ctx context.Context, b *base) (err error) {
	b.settings = r.settingsOf(b)
	if b.config, err = config.LoadWith(b.settings, r.readShared(ctx)); err != nil || b.IsDefault {
		return err
	}
	own, _ := fs.ReadFile(b.files, config.FileName) // one that is there has just been read
	if b.inherits = len(settingLines(own)) == 0; b.inherits {
		inherited := *r.defaultBase.config
		// The cluster's version is a fact of the default branch's tree, and no rule.
		inherited.Kubernetes, inherited.Holds = config.MinorNumber{}, nil
		b.config, b.settings = &inherited, r.defaultBase.settings
	}
	if r.sharedHolds == nil {
		if r.sharedHolds, err = r.holdsOfDefault(ctx); err != nil {
			return err
		}
	}
	b.config.Holds, b.config.Moves = slices.Concat(b.config.Holds, r.sharedHolds), false
	return nil
}

// holdsOfDefault also names each bad version by its upstreams, since another branch
// may call the component otherwise, or pin only some of its images.
func (r *run) holdsOfDefault(ctx context.Context) ([]config.Hold, error) {
	from := r.defaultBase
	var pinned []model.Component
	if slices.ContainsFunc(from.config.Holds, func(hold config.Hold) bool { return hold.Tag != "" }) {
		plan := from.plan
		if plan == nil {
			var err error
			if plan, err = tracker.Scan(ctx, from.files, tracker.Options{Config: from.config}); err != nil {
				return nil, err
			}
		}
		pinned = plan.Pinned()
	}
	holds := []config.Hold{}
	for _, hold := range from.config.Holds {
		hold.File = cmp.Or(hold.File, config.FileName) + " of " + from.Base
		holds = append(holds, hold)
		held, _ := identity.Matching(from.config, pinned, hold.Component) // it may fit only other branches
		for _, c := range held {
			// An upstream's name would also hold the other parts and programs.
			isWholeUpstream := c.Keys[0].Part == "" && c.Keys[0].Program == ""
			for i := 0; i < len(c.Upstreams) && hold.Tag != "" && isWholeUpstream; i++ {
				hold.Component = c.Upstreams[i]
				holds = append(holds, hold)
			}
		}
	}
	return holds, nil
}
