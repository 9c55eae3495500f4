package api

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/bumper/bumper/tracker/forge"
)

// Release is a release of an upstream project, or a bare tag.
type Release struct {
	Tag               string
	Published         time.Time
	Body              string
	Draft, Prerelease bool
	// Commit is known only in a list of tags.
	Commit string
	// Assets has digests by name. GitHub states them for what was uploaded since June 2025.
	Assets map[string]string
}

// listing has the pages that have arrived of one list, and how its last reading ended.
type listing struct {
	mu    sync.Mutex
	pages List[Release, string]

	found    []Release
	err      error
	failures int
	retryAt  time.Time
}

// read returns the whole list, or an error and what has arrived. After a transient failure, a
// later call asks for the rest.
func (l *listing) read(ctx context.Context, now func() time.Time) ([]Release, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil && (!Transient(l.err) || now().Before(l.retryAt)) {
		return l.found, l.err
	}
	found, err := l.pages.Read(ctx)
	if err != nil && ctx.Err() != nil { // only this caller has given up
		return found, ctx.Err()
	}
	if l.found, l.err = found, err; err != nil {
		// The pauses grow, or each repository of a fleet would wait for the same failure.
		l.retryAt = now().Add(max(time.Duration(l.failures)*time.Minute, AsError(err).Pause()))
		l.failures++
	}
	return found, err
}

// Transient reports whether asking again later may help.
func Transient(err error) bool { return Uncertain(err) || errors.Is(err, forge.ErrRateLimited) }
