// Package lookup gets the facts that a pure step asks for from the sources, each once.
package lookup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/model"
)

// question is one thing that a Source can tell.
type question struct {
	about     topic
	repo      model.Repository
	reference string
}

type topic int

const (
	aboutTags topic = iota
	aboutContent
	aboutDigest
	// aboutSignature has a digest for its reference.
	aboutSignature
	// aboutFile has a URL for its reference, and no repository.
	aboutFile
)

type answer struct {
	tags   []string
	image  registry.Image
	exists bool
	err    error
}

// Fetcher puts each question to its source once. It is safe for concurrent use.
type Fetcher struct {
	Sources map[manifests.Kind]model.Source
	// Downloads may be nil: every file is then taken to exist.
	Downloads *registry.Downloads

	answers netutil.Memo[answer]
}

// Settle runs a pure step again and again, until it lacks no facts. What one run
// lacks is fetched all at once: the sources limit their own pace.
func Settle[T any](ctx context.Context, f *Fetcher, step func(*Facts) T) T {
	known := &Facts{known: map[question]answer{}}
	for {
		result := step(known)
		if len(known.missing) == 0 {
			return result
		}
		var wg sync.WaitGroup
		for _, q := range known.missing {
			wg.Go(func() { f.fetch(ctx, q) })
		}
		wg.Wait()
		for _, q := range known.missing {
			known.known[q] = f.fetch(ctx, q)
		}
		known.missing = nil
	}
}

// Tags lists a repository now, whether or not a step has asked.
func (f *Fetcher) Tags(ctx context.Context, repo model.Repository) []string {
	return f.fetch(ctx, question{about: aboutTags, repo: repo}).tags
}

// Commits returns the commit of each tag of a git repository, or nil if it cannot be listed.
// That takes no further request, since a list of git tags has the commits.
func (f *Fetcher) Commits(ctx context.Context, repo model.Repository) map[string]string {
	listed := f.fetch(ctx, question{about: aboutTags, repo: repo})
	if listed.err != nil {
		return nil
	}
	commits := make(map[string]string, len(listed.tags))
	for _, tag := range listed.tags {
		commits[tag] = f.lookUp(ctx, question{aboutDigest, repo, tag}).image.Digest
	}
	return commits
}

func (f *Fetcher) fetch(ctx context.Context, q question) answer {
	return f.answers.Get(fmt.Sprintf("%#v", q), func() answer { return f.lookUp(ctx, q) })
}

func (f *Fetcher) lookUp(ctx context.Context, q question) (found answer) {
	switch source := f.Sources[q.repo.Kind]; {
	case q.about == aboutFile:
		if found.exists = f.Downloads == nil; !found.exists {
			found.exists, found.err = f.Downloads.Exists(ctx, q.reference)
		}
	case source == nil:
		found.err = fmt.Errorf("%s: %w for a pin of kind %s", q.repo.Name, errNoSource, q.repo.Kind)
	case q.about == aboutTags:
		found.tags, found.err = source.Tags(ctx, q.repo.Name)
		found.tags = after(q.repo.TagPrefix, found.tags)
	case q.about == aboutSignature:
		if signer, keepsSignatures := source.(signatures); keepsSignatures {
			found.exists, found.err = signer.Signed(ctx, q.repo.Name, q.reference)
		}
	case q.about == aboutContent:
		if found.image, found.err = source.Inspect(ctx, q.repo.Name, q.repo.TagPrefix+q.reference); q.repo.Kind == manifests.Release || q.repo.Kind == manifests.Action {
			found.image.Release.Tag = q.reference
		}
	default:
		found.image.Digest, found.err = source.Digest(ctx, q.repo.Name, q.repo.TagPrefix+q.reference)
	}
	if q.repo.Kind == manifests.Release {
		found.image.Digest = "" // only an action is pinned by commit
	}
	return found
}

// signatures is a Source that keeps them, as a registry does.
type signatures interface {
	Signed(ctx context.Context, repository, digest string) (bool, error)
}

var errNoSource = errors.New("this run has no source")

// after returns what follows the prefix in the tags that have it.
func after(prefix string, tags []string) (rests []string) {
	if prefix == "" {
		return tags
	}
	for _, tag := range tags {
		if rest, found := strings.CutPrefix(tag, prefix); found {
			rests = append(rests, rest)
		}
	}
	return rests
}
