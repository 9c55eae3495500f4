package tracker

import (
	"cmp"
	"context"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// resolveRanges gives each pin of a range the newest version that the range reaches. That is the
// version from which any step counts, and a range that reaches the newest is current.
func (p *Plan) resolveRanges(ctx context.Context) {
	isRange := func(pin manifests.Pin) bool { return pin.Range != "" && pin.Skip == "" && pin.Unresolved == "" }
	repositoryOf := func(pin manifests.Pin) model.Repository { return model.Repository{Kind: pin.Kind, Name: pin.Upstream} }
	var repositories []model.Repository
	for _, pin := range p.wantedAmong(isRange) {
		repositories = append(repositories, repositoryOf(pin))
	}
	if len(repositories) == 0 {
		return
	}
	tags := map[model.Repository][]string{}
	for i, listed := range lists.MapConcurrently(repositories, maxBatchesAtOnce, func(repo model.Repository) []string { return p.fetcher.Tags(ctx, repo) }) {
		tags[repositories[i]] = listed
	}
	p.Pins = slices.Clone(p.Pins)
	for i := range p.Pins {
		// Without the list, the component meets the same failure and is not moved.
		if pin := &p.Pins[i]; isRange(*pin) {
			pin.Tag = cmp.Or(newestWithin(pin.Versions(), tags[repositoryOf(*pin)]), pin.Tag)
		}
	}
}

func newestWithin(allowed version.Range, tags []string) (newest string) {
	for _, tag := range tags {
		if allowed.Allows(tag) && (newest == "" || version.Compare(version.Parse(version.Bare(tag)), version.Parse(newest)) > 0) {
			newest = version.Bare(tag)
		}
	}
	return newest
}
