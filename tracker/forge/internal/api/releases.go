package api

import (
	"context"
	"errors"
	"slices"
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

// Upstream holds the pages that have arrived of one project's releases and tags. Its methods
// return a whole list, or an error and what has arrived. After a transient failure, a later
// call asks for the rest.
type Upstream struct{ releases, tags listing }

// listing is one list, and how its last reading ended.
type listing struct {
	mu    sync.Mutex
	pages List[Release, string]

	found    []Release
	err      error
	failures int
	retryAt  time.Time
}

// NewUpstream reads nothing yet.
func NewUpstream(releases, tags Page[Release]) *Upstream {
	key := func(r Release) string { return r.Tag }
	return &Upstream{listing{pages: List[Release, string]{Next: releases, Key: key}}, listing{pages: List[Release, string]{Next: tags, Key: key}}}
}

// List returns the releases or, of a project that publishes none, the tags.
func (u *Upstream) List(ctx context.Context, now func() time.Time) ([]Release, error) {
	all, err := u.releases.read(ctx, now)
	published := slices.DeleteFunc(slices.Clone(all), func(r Release) bool { return r.Draft })
	if err != nil || len(published) > 0 {
		return published, err
	}
	return u.Tags(ctx, now)
}

// Tags returns the git tags.
func (u *Upstream) Tags(ctx context.Context, now func() time.Time) ([]Release, error) {
	return u.tags.read(ctx, now)
}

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
