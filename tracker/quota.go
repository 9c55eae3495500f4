package tracker

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

// quotaQueue holds the components whose registry may run out of inspections.
// Deciding them all at once would leave each half done.
type quotaQueue struct {
	mu      sync.Mutex
	waiting []queued
}

type queued struct {
	*Component
	allowed shortlist
	quota   func() int
	decide  func()
}

// quotaOf returns what tells how many inspections the component's registry has
// left, or nil when it sets no limit or none is needed.
func (f *fetcher) quotaOf(ctx context.Context, c *Component, allowed shortlist) func() int {
	source, isMetered := f.sources[c.Kind].(metered)
	if !isMetered || len(allowed.steps) == 0 || allowed.steps[0].level > c.Rule.Level {
		return nil
	}
	for _, image := range c.Images {
		tag := allowed.steps[len(allowed.steps)-1].tag.String()
		if _, limited := source.Quota(ctx, image, tag); limited {
			return func() int {
				left, _ := source.Quota(ctx, image, tag)
				return left
			}
		}
	}
	return nil
}

func (q *quotaQueue) add(item queued) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, item)
}

// drain decides the most urgent first, and as many at a time as the quota can finish.
func (q *quotaQueue) drain() {
	slices.SortFunc(q.waiting, byUrgency)
	for len(q.waiting) > 0 {
		var wave sync.WaitGroup
		// With nothing left, only what is cached can be decided, and that in any order.
		left := q.waiting[0].quota()
		for spent := 0; len(q.waiting) > 0; q.waiting = q.waiting[1:] {
			cost := 2 * len(q.waiting[0].Images) // the current tag and the new
			if spent > 0 && left > 0 && spent+cost > left {
				break
			}
			spent += cost
			wave.Go(q.waiting[0].decide)
		}
		wave.Wait()
	}
}

// byUrgency puts a tag that is gone first, then what lacks a patch, as fixes of
// security are, and then what is furthest behind.
func byUrgency(a, b queued) int {
	return cmp.Or(
		cmp.Compare(min(len(b.allowed.unlisted), 1), min(len(a.allowed.unlisted), 1)),
		cmp.Compare(a.allowed.steps[0].level, b.allowed.steps[0].level),
		cmp.Compare(len(b.allowed.steps), len(a.allowed.steps)),
		cmp.Compare(a.Name, b.Name))
}
