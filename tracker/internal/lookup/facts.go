package lookup

import (
	"errors"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// errNotYetKnown stands for an answer that has not been fetched.
var errNotYetKnown = errors.New("not yet looked up")

// Facts answers a pure step from what has been fetched, and notes what it lacks.
type Facts struct {
	known   map[question]answer
	missing []question
}

func (f *Facts) ask(q question) answer {
	found, ok := f.known[q]
	if !ok {
		f.missing = append(f.missing, q)
		return answer{err: errNotYetKnown}
	}
	return found
}

// Listed returns a repository's tags as its source spells them.
func (f *Facts) Listed(repo model.Repository) ([]string, error) {
	found := f.ask(question{about: aboutTags, repo: repo})
	return found.tags, found.err
}

// gitTagsOf returns the same repository, asked for its git tags in place of its releases.
func gitTagsOf(repo model.Repository) model.Repository {
	repo.Kind = manifests.Action
	return repo
}

// Tags returns a repository's tags in the spelling of the current one. Helm and
// zeitgeist take 1.2.3 and v1.2.3 for one version of a chart or a release, so a pin may
// differ from its source by a v, and keeps its spelling. An image's tag must be exact.
func (f *Facts) Tags(repo model.Repository, current string) ([]string, error) {
	tags, err := f.Listed(repo)
	hasCurrent := func(tags []string) bool {
		return slices.Contains(tags, current) || slices.Contains(tags, version.ToggleV(current))
	}
	// Some projects release only a part of what they tag, or have stopped.
	if repo.Kind == manifests.Release && err == nil && !hasCurrent(tags) && !version.Parse(current).Prerelease() {
		if all, failure := f.Listed(gitTagsOf(repo)); hasCurrent(all) || failure != nil && !errors.Is(failure, errNoSource) && !model.IsAbsent(repo.Name, failure) {
			tags, err = all, failure
		}
	}
	// A registry's tag has "_" for a chart's "+", and a pin may be that tag.
	if repo.Kind == manifests.Chart && strings.Contains(current, "_") && !hasCurrent(tags) {
		tags = lists.Map(tags, func(tag string) string { return strings.ReplaceAll(tag, "+", "_") })
	}
	if repo.Kind == manifests.Image || slices.Contains(tags, current) || !slices.Contains(tags, version.ToggleV(current)) {
		return tags, err
	}
	respelled := slices.Clone(tags)
	for i, tag := range tags {
		if strings.HasPrefix(tag, "v") != strings.HasPrefix(current, "v") {
			respelled[i] = version.ToggleV(tag)
		}
	}
	return respelled, err
}

// Inspect looks up a tag, in whichever spelling its source has, or a digest.
func (f *Facts) Inspect(repo model.Repository, reference string) (registry.Image, error) {
	found := f.askEitherSpelling(question{aboutContent, repo, reference})
	return found.image, found.err
}

// Digest returns what a tag points to, in whichever spelling its source has.
func (f *Facts) Digest(repo model.Repository, tag string) (string, error) {
	found := f.askEitherSpelling(question{aboutDigest, repo, tag})
	return found.image.Digest, found.err
}

// Signed reports whether a repository has a signature for a digest.
func (f *Facts) Signed(repo model.Repository, digest string) (bool, error) {
	found := f.ask(question{aboutSignature, repo, digest})
	return found.exists, found.err
}

// Exists reports whether a URL has a file.
func (f *Facts) Exists(url string) (bool, error) {
	found := f.ask(question{about: aboutFile, reference: url})
	return found.exists, found.err
}

func (f *Facts) askEitherSpelling(q question) answer {
	found := f.ask(q)
	if q.repo.Kind == manifests.Image || !errors.Is(found.err, registry.ErrNotFound) || strings.Contains(q.reference, ":") {
		return found
	}
	found = f.ask(question{q.about, q.repo, version.ToggleV(q.reference)})
	if q.repo.Kind == manifests.Release && errors.Is(found.err, registry.ErrNotFound) {
		if tagged := f.askEitherSpelling(question{q.about, gitTagsOf(q.repo), q.reference}); !errors.Is(tagged.err, errNoSource) {
			// Without its commit: only an action is pinned by that.
			return answer{image: registry.Image{Release: tagged.image.Release}, err: tagged.err}
		}
	}
	return found
}
