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
}

// project holds the pages that have arrived of one upstream project.
type project struct {
	mu             sync.Mutex
	releases, tags api.List[release, string]

	found    []release
	err      error
	failures int
	retryAt  time.Time
}

func newProject(client *github.Client, name string) *project {
	type tag struct{ Name string }
	key := func(r release) string { return r.Tag }
	tags := api.MapPage(pages[tag](client, "repos/"+name+"/tags", nil), func(t tag) release { return release{Tag: t.Name} })
	return &project{
		releases: api.List[release, string]{Next: cutOff(pages[release](client, "repos/"+name+"/releases", nil)), Key: key},
		tags:     api.List[release, string]{Next: tags, Key: key},
	}
}

// list returns all releases, or an error and those that have arrived. After a
// transient failure, a later call asks for the rest.
func (p *project) list(ctx context.Context, now func() time.Time) ([]release, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err != nil && (!isTransient(p.err) || now().Before(p.retryAt)) {
		return p.found, p.err
	}
	found, err := p.read(ctx)
	if err != nil && ctx.Err() != nil { // only this caller has given up
		return found, ctx.Err()
	}
	if p.found, p.err = found, err; err != nil {
		// The pauses grow, or each repository of a fleet would wait for the same failure.
		p.retryAt = now().Add(max(time.Duration(p.failures)*time.Minute, api.AsError(err).Pause()))
		p.failures++
	}
	return found, err
}

func (p *project) read(ctx context.Context) ([]release, error) {
	all, err := p.releases.Read(ctx)
	published := slices.DeleteFunc(slices.Clone(all), func(r release) bool { return r.Draft })
	if err != nil || len(published) > 0 {
		return published, err
	}
	return p.tags.Read(ctx)
}

func isTransient(err error) bool { return api.Uncertain(err) || errors.Is(err, forge.ErrRateLimited) }
