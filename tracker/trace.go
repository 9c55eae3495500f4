package tracker

import (
	"cmp"
	"context"
	"slices"
	"sort"

	"github.com/bumper/bumper/manifests/inventory"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/internal/policy"
	"github.com/bumper/bumper/tracker/internal/upstream"
)

// Trace finds every line that states the version of each bump, in one pass over the tree. It
// reads nothing else: see [Plan.Finish]. The changes are in the order of the bumps.
func (p *Plan) Trace(ctx context.Context, bumps []model.Bump) ([]manifests.Change, error) {
	return p.trace(ctx, nil, bumps, nil)
}

// Finish is Trace for bumps that are about to be made. It also renews what is derived from each
// version, or says what is left, and may download for that. A failed download sets a Change's Err.
// Others are the plan's further bumps: a line that one of them claims too is left alone.
func (p *Plan) Finish(ctx context.Context, bumps []model.Bump, others ...model.Bump) ([]manifests.Change, error) {
	finishing := &inventory.Finishing{Copies: copyMerger{p}}
	if p.options.Downloads != nil {
		finishing.Upstream = upstream.New(p.fetcher, p.charts.Archive)
		finishing.IsPublished = func(ctx context.Context, download inventory.Download) (has bool, _ error) {
			err := lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) (err error) {
				has, err = policy.IsPublished(download, known)
				return err
			})
			return has, err
		}
	}
	return p.trace(ctx, finishing, bumps, others)
}

func (p *Plan) trace(ctx context.Context, finishing *inventory.Finishing, bumps, others []model.Bump) ([]manifests.Change, error) {
	if finishing != nil {
		finishing.History = p.options.History
	}
	var moves []inventory.Move
	for i, bump := range slices.Concat(bumps, others) {
		if moves = append(moves, p.move(&bump)); i < len(bumps) {
			moves[i].Finish = finishing
		}
	}
	changes, err := p.inventory.Trace(ctx, moves)
	if err != nil {
		return nil, err
	}
	return changes[:len(bumps)], nil
}

// Rewrite returns the files as the changes leave them. It writes nothing.
func (p *Plan) Rewrite(changes ...manifests.Change) ([]manifests.File, error) {
	return p.inventory.Rewrite(changes...)
}

// RewritePossible is Rewrite for the changes that can be made. It sets Err on the others.
func (p *Plan) RewritePossible(changes []manifests.Change) ([]manifests.File, error) {
	rewrite := func(some ...manifests.Change) ([]manifests.File, error) {
		return p.Rewrite(slices.DeleteFunc(slices.Clone(some), func(change manifests.Change) bool { return change.Err != nil })...)
	}
	for {
		files, err := rewrite(changes...)
		if err == nil {
			return files, nil
		}
		first := sort.Search(len(changes)-1, func(i int) bool {
			_, err := rewrite(changes[:i+1]...)
			return err != nil
		})
		culprit := changes[first]
		if _, alone := rewrite(culprit); alone != nil {
			changes[first] = manifests.Change{Err: alone}
			continue
		}
		// Of two that disagree neither is made: each would move the other's version too.
		for i := range changes {
			if _, clash := rewrite(culprit, changes[i]); clash != nil && changes[i].Err == nil {
				changes[i], err = manifests.Change{Err: clash}, clash
			}
		}
		changes[first] = manifests.Change{Err: err}
	}
}

func (p *Plan) move(bump *model.Bump) inventory.Move {
	move := inventory.Move{
		Pins:       bump.Pins,
		Tag:        bump.To,
		Digests:    map[string]string{},
		PinDigests: bump.Rule.PinDigests,
		Renames:    map[string]string{},
		Include:    linesOf(bump.Rule.Include),
		Exclude:    linesOf(bump.Rule.Exclude),
	}
	// A bump from no version only looks for the lines that state one.
	if raise := p.Config.RaiseChartVersion; raise != config.Off && bump.From != "" {
		move.ChartVersions = &inventory.ChartVersions{Always: raise == config.On, History: p.options.History}
	}
	for _, image := range bump.Upstreams {
		move.Published = cmp.Or(move.Published, image.To.Release.Tag)
		if image.To.Digest != "" {
			move.Digests[image.Name] = image.To.Digest
		}
		if image.NewName != image.Name {
			move.Renames[image.Name] = image.NewName
		}
	}
	if len(p.options.Paths) > 0 || len(bump.Rule.Split) > 0 {
		move.Within = func(file string) bool {
			part := identity.PartOf(bump.Rule.Split, file)
			return p.within(file) && slices.ContainsFunc(bump.Keys, func(key model.Key) bool { return key.Part == part })
		}
	}
	return move
}

func linesOf(configured []config.Lines) []manifests.Lines {
	var lines []manifests.Lines
	for _, entry := range configured {
		lines = append(lines, manifests.Lines{Paths: entry.Paths, Pattern: entry.Pattern.Regexp})
	}
	return lines
}
