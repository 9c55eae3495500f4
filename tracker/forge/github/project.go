package github

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// release leaves out the assets, which are most of what GitHub sends.
type release struct {
	Tag               string    `json:"tag_name"`
	Published         time.Time `json:"published_at"`
	Body              string
	Draft, Prerelease bool
	Commit            string `json:"-"` // known only in the list of tags
}

// project holds the pages that have arrived of one upstream project.
type project struct{ releases, tags listing }

// listing is one list, and how its last reading ended.
type listing struct {
	mu    sync.Mutex
	pages api.List[release, string]

	found    []release
	err      error
	failures int
	retryAt  time.Time
}

func newProject(client *github.Client, name string) *project {
	type tag struct {
		Name   string
		Commit struct{ SHA string }
	}
	key := func(r release) string { return r.Tag }
	tags := api.MapPage(pages[tag](client, "repos/"+name+"/tags", nil), func(t tag) release { return release{Tag: t.Name, Commit: t.Commit.SHA} })
	return &project{
		releases: listing{pages: api.List[release, string]{Next: cutOff(pages[release](client, "repos/"+name+"/releases", nil)), Key: key}},
		tags:     listing{pages: api.List[release, string]{Next: tags, Key: key}},
	}
}

// read returns the whole list, or an error and what has arrived. After a
// transient failure, a later call asks for the rest.
func (l *listing) read(ctx context.Context, now func() time.Time) ([]release, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil && (!isTransient(l.err) || now().Before(l.retryAt)) {
		return l.found, l.err
	}
	found, err := l.pages.Read(ctx)
	if err != nil && ctx.Err() != nil { // only this caller has given up
		return found, ctx.Err()
	}
	if l.found, l.err = found, err; err != nil {
		// The pauses grow, or each repository of a fleet would wait for the same failure.
		l.retryAt = now().Add(max(time.Duration(l.failures)*time.Minute, api.AsError(err).Pause()))
		l.failures++
	}
	return found, err
}

// published returns the releases or, of a project that publishes none, the tags.
func (p *project) published(ctx context.Context, now func() time.Time) ([]release, error) {
	all, err := p.releases.read(ctx, now)
	published := slices.DeleteFunc(slices.Clone(all), func(r release) bool { return r.Draft })
	if err != nil || len(published) > 0 {
		return published, err
	}
	return p.tagged(ctx, now)
}

func (p *project) tagged(ctx context.Context, now func() time.Time) ([]release, error) {
	return p.tags.read(ctx, now)
}

func isTransient(err error) bool { return api.Uncertain(err) || errors.Is(err, forge.ErrRateLimited) }
