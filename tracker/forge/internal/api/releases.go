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

// listing has the pages that have arrived of one list, and how its last reading ended.
type listing struct {
	mu    sync.Mutex
	pages List[Release, string]

	// single has the answers about tags that were asked for one by one, nil where there is no release.
	single   map[string]*Release
	err      error
	failures int
	retryAt  time.Time
}

// singlesPerPage is how many tags are asked for one by one before another page is the better bet.
const singlesPerPage = 3

// find returns a tag's release, or nil. The first page has most candidates, and an old pin is cheaper to ask for by its tag.
func (l *listing) find(ctx context.Context, now func() time.Time, p Project, tag string) (*Release, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if release, asked := l.single[tag]; asked {
		return release, nil
	}
	index := func(all []Release) int {
		return slices.IndexFunc(all, func(r Release) bool { return r.Tag == tag && !r.Draft })
	}
	all, err := l.readLocked(ctx, now, func(all []Release) bool {
		return index(all) >= 0 || p.Release != nil && l.err == nil && len(l.single) < singlesPerPage*l.pages.pages
	})
	if i := index(all); i >= 0 {
		return &all[i], nil
	}
	if err != nil || p.Release == nil || l.pages.whole && !p.IsCutOff(len(all)) {
		return nil, err
	}
	release, err := p.Release(ctx, tag)
	if err == nil {
		l.single[tag] = release
	}
	return release, err
}

// read returns the list as far as is enough, or an error and what has arrived. After a transient
// failure, a later call asks for the rest.
func (l *listing) read(ctx context.Context, now func() time.Time, enough func([]Release) bool) ([]Release, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.readLocked(ctx, now, enough)
}

func (l *listing) readLocked(ctx context.Context, now func() time.Time, enough func([]Release) bool) ([]Release, error) {
	if enough(l.pages.items) {
		return l.pages.items, nil
	}
	if l.err != nil && (!Transient(l.err) || now().Before(l.retryAt)) {
		return l.pages.items, l.err
	}
	found, err := l.pages.ReadUntil(ctx, enough)
	if err != nil && ctx.Err() != nil { // only this caller has given up
		return found, ctx.Err()
	}
	if l.err = err; err != nil {
		// The pauses grow, or each repository of a fleet would wait for the same failure.
		l.retryAt = now().Add(max(time.Duration(l.failures)*time.Minute, AsError(err).Pause()))
		l.failures++
	}
	return found, err
}

// Transient reports whether asking again later may help.
func Transient(err error) bool { return Uncertain(err) || errors.Is(err, forge.ErrRateLimited) }
