package pulls

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/git"
)

// historyOf gives the same log from every kind of clone. With a forge, one that cannot be had
// whole is an error, since pull requests would otherwise come and go with the network.
func (r *run) historyOf(b *base) history.Reader {
	source := &git.History{Repo: r.Repo, Tip: b.Tip, Remote: r.home, CacheDir: r.CacheDir}
	return func(ctx context.Context, query history.Query) (history.Log, error) {
		query.Fetch = query.Fetch || r.Forge != nil || r.Repo.Shallow()
		log, err := source.Read(ctx, query)
		if r.Forge != nil {
			err = cmp.Or(err, log.Missing)
		}
		return log, err
	}
}

// mergeTimesOf asks once for each commit. It returns nil where there is no forge to ask.
func (r *run) mergeTimesOf(b *base) func(context.Context, string) (time.Time, error) {
	timer, canTell := r.Forge.(forge.MergeTimer)
	if !canTell {
		return nil
	}
	var times netutil.Memo[time.Time]
	return func(ctx context.Context, commit string) (time.Time, error) {
		merged, err := times.Do(ctx, commit, func() (time.Time, error) { return timer.MergedAt(ctx, b.Base, commit) })
		if errors.Is(err, forge.ErrRefused) { // as Gitea answers for a commit of no pull request
			return time.Time{}, nil
		}
		return merged, err
	}
}
