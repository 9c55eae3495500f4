package history

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// maxStays bounds the search for a part that is far behind: each stay may cost a request to the forge.
const maxStays = 20

// stays goes back until the earlier part's pins had what c has now, or less.
func (p *Promoter) stays(ctx context.Context, c *model.Component, pins []manifests.Pin) ([]model.Stay, error) {
	present := p.stayOf(c, pins)
	if present.Since = p.Now; p.hasReached(c, present) {
		return []model.Stay{present}, nil
	}
	if p.log == nil {
		p.log = sync.OnceValues(func() (history.Log, error) { return p.readLog(ctx) })
	}
	log, err := p.log()
	if err != nil {
		return nil, err
	}
	stays, starts, err := p.staysIn(log, c, pins)
	if err != nil {
		return nil, err
	}
	for i, start := range starts {
		if err := p.date(ctx, c, &stays[i], start); err != nil {
			return nil, err
		}
		if i > 0 {
			stays[i].Until = stays[i-1].Since
		}
	}
	markRollbacks(stays)
	return stays, nil
}

// readLog asks at once for the files of every part that another waits for. Where commits are so
// many that the log does not cover the longest wait, it goes further back.
func (p *Promoter) readLog(ctx context.Context) (log history.Log, err error) {
	query, longest := history.Query{Fetch: true}, time.Duration(0)
	for _, pin := range p.Inventory.Pins {
		rule := p.RuleOf(pin)
		if order := rule.Promote.Order; len(order) > 0 && slices.Contains(order[:len(order)-1], identity.PartOfPin(rule.Split, pin)) {
			longest = max(longest, time.Duration(rule.Promote.After))
			for _, spelling := range p.Inventory.Spellings(pin) {
				for _, piece := range slices.Concat(spelling.Name, spelling.Tag, spelling.Digest) {
					if piece.File != "" {
						query.Files = append(query.Files, piece.File)
					}
				}
			}
		}
	}
	for log, err = range p.History.Deepening(ctx, query) {
		if log.Oldest != nil && p.Now.Sub(log.Oldest.Time) >= longest {
			break
		}
	}
	if err == nil && log.Oldest == nil {
		err = cmp.Or(log.Missing, errors.New("this run has no git history"))
	}
	return log, err
}

// staysIn returns the stays without their times, and the commit that began each.
func (p *Promoter) staysIn(log history.Log, c *model.Component, pins []manifests.Pin) (stays []model.Stay, starts []*history.Commit, err error) {
	var traced []*tracedPin
	var commits []*history.Commit
	for _, pin := range pins {
		for _, spelling := range p.Inventory.Spellings(pin) {
			t := trace(log, pin, spelling)
			traced, commits = append(traced, t), append(commits, t.commits()...)
		}
	}
	slices.SortFunc(commits, func(a, b *history.Commit) int { return a.Distance - b.Distance })
	stays = []model.Stay{p.stayOf(c, pins)}
	for _, commit := range slices.Compact(commits) {
		pins, err := pinsBefore(commit, traced)
		if err != nil {
			return nil, nil, cmp.Or(log.Missing, err)
		}
		if older := p.stayOf(c, pins); !isSameState(older, stays[len(stays)-1]) {
			if starts = append(starts, commit); older.Tag == "" || p.hasReached(c, older) || len(stays) == maxStays {
				return stays, starts, nil
			}
			stays = append(stays, older)
		}
	}
	// The last stay is older than the log, so no commit is named for it.
	return stays, append(starts, &history.Commit{Time: log.Oldest.Time}), log.Missing
}

// date gives a stay its start. A commit that is no merge may have waited long for its review, and
// then only the forge knows when it reached the branch.
func (p *Promoter) date(ctx context.Context, c *model.Component, stay *model.Stay, start *history.Commit) error {
	stay.Commit, stay.Since = start.ID, cmp.Or(start.Time, p.Now)
	if start.ID == "" || c.Rule.Promote.After == 0 {
		return nil
	}
	var merged time.Time
	var err error
	if p.MergedAt != nil {
		merged, err = p.MergedAt(ctx, start.ID)
	}
	if merged.After(stay.Since) {
		stay.Since = merged
	}
	stay.MayBeShorter = merged.IsZero() && !start.IsMerge
	return err
}

// stayOf leaves the digests out for a component that takes none.
func (p *Promoter) stayOf(c *model.Component, pins []manifests.Pin) model.Stay {
	stay := model.Stay{Digests: map[string]string{}}
	for _, pin := range lowest(c, pins) {
		if stay.Tag = pin.Tag; pin.Digest != "" && model.TracksDigests(c) {
			stay.Digests[p.homeOf(pin)] = pin.Digest
		}
	}
	return stay
}

func isSameState(a, b model.Stay) bool { return a.Tag == b.Tag && maps.Equal(a.Digests, b.Digests) }

// hasReached reports whether a stay has nothing to give to c.
func (p *Promoter) hasReached(c *model.Component, stay model.Stay) bool {
	if tag, current := version.Parse(stay.Tag), version.Parse(c.Current); !version.Same(tag, current) {
		return version.Compare(tag, current) < 0
	}
	return !slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool {
		digest := stay.Digests[p.homeOf(pin)]
		return digest != "" && digest != pin.Digest && model.TracksDigestOf(c, pin)
	})
}

// markRollbacks finds the stays after which the part went lower, or back to what it had before.
func markRollbacks(stays []model.Stay) {
	for i := range stays {
		stays[i].RolledBack = slices.ContainsFunc(stays[:i], func(newer model.Stay) bool {
			return version.Compare(version.Parse(newer.Tag), version.Parse(stays[i].Tag)) < 0 ||
				slices.ContainsFunc(stays[i+1:], func(older model.Stay) bool { return isSameState(older, newer) })
		})
	}
}
