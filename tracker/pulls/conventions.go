package pulls

import (
	"context"
	"sync"

	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/convention"
)

// conventionsOf reads a base's conventions when the first text is written, so a quiet night reads none.
// They are in no fingerprint: an open pull request stays as it is when they shift.
func (r *run) conventionsOf(ctx context.Context, b *base, checkout tracker.Checkout) func() *convention.Repository {
	return sync.OnceValue(func() *convention.Repository {
		if settings := b.config.PullRequests; settings.Title != "" && settings.SignOff != config.Unset {
			return new(convention.Repository)
		}
		found, err := b.plan.Conventions(ctx, checkout)
		if err != nil {
			r.warnf("%s: titles and sign-off are chosen without history: %v", b.Base, err)
		}
		return found
	})
}

func (b *base) signsOff() bool {
	set := b.config.PullRequests.SignOff
	return set == config.On || set == config.Unset && b.conventions().SignOff() != ""
}
