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
	Tag       string
	Published time.Time
	Body      string
	Draft     bool
}

// Upstream holds the pages that have arrived of one project's releases.
type Upstream struct {
	mu             sync.Mutex
	releases, tags List[Release, string]

	found    []Release
	err      error
	failures int
	retryAt  time.Time
}

// NewUpstream reads tags only of a project that has published no release.
func NewUpstream(releases, tags Page[Release]) *Upstream {
	key := func(r Release) string { return r.Tag }
	return &Upstream{releases: List[Release, string]{Next: releases, Key: key}, tags: List[Release, string]{Next: tags, Key: key}}
}

// List returns all releases, or an error and those that have arrived. After a
// transient failure, a later call asks for the rest.
func (u *Upstream) List(ctx context.Context, now func() time.Time) ([]Release, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.err != nil && (!Transient(u.err) || now().Before(u.retryAt)) {
		return u.found, u.err
	}
	found, err := u.read(ctx)
	if err != nil && ctx.Err() != nil { // only this caller has given up
		return found, ctx.Err()
	}
	if u.found, u.err = found, err; err != nil {
		// The pauses grow, or each repository of a fleet would wait for the same failure.
		u.retryAt = now().Add(max(time.Duration(u.failures)*time.Minute, AsError(err).Pause()))
		u.failures++
	}
	return found, err
}

func (u *Upstream) read(ctx context.Context) ([]Release, error) {
	all, err := u.releases.Read(ctx)
	published := slices.DeleteFunc(slices.Clone(all), func(r Release) bool { return r.Draft })
	if err != nil || len(published) > 0 {
		return published, err
	}
	return u.tags.Read(ctx)
}

// Transient reports whether asking again later may help.
func Transient(err error) bool { return Uncertain(err) || errors.Is(err, forge.ErrRateLimited) }
