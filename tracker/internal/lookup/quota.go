package lookup

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/bumper/bumper/tracker/model"
)

// metered is a Source that may run out of inspections, as Docker Hub does.
type metered interface {
	Quota(ctx context.Context, repository, tag string) (inspections int, limited bool)
}

// Queue holds back the work on components whose registry may run out of inspections.
// Doing it all at once would leave each half done. It is safe for concurrent use.
type Queue struct {
	mu      sync.Mutex
	waiting []queued
}

type queued struct {
	*model.Component
	urgency []int
	quota   func() (int, bool)
	work    func()
}

// Do does work at once, unless the source has a quota. tag is one that work will inspect, if any.
func (q *Queue) Do(ctx context.Context, source model.Source, c *model.Component, urgency []int, tag string, work func()) {
	if source, isMetered := source.(metered); isMetered && tag != "" {
		for _, image := range c.Upstreams {
			quota := func() (int, bool) { return source.Quota(ctx, image, tag) }
			if _, limited := quota(); limited {
				q.mu.Lock()
				defer q.mu.Unlock()
				q.waiting = append(q.waiting, queued{c, urgency, quota, work})
				return
			}
		}
	}
	work()
}

// Drain does what is vulnerable and then the most urgent work first, and as much at a time as the quota can finish.
func (q *Queue) Drain() {
	slices.SortFunc(q.waiting, func(a, b queued) int {
		isVulnerable := func(c *model.Component) int { return min(len(model.AdvisoriesOf(c)), 1) }
		return cmp.Or(isVulnerable(b.Component)-isVulnerable(a.Component), slices.Compare(a.urgency, b.urgency), cmp.Compare(a.Name, b.Name))
	})
	for len(q.waiting) > 0 {
		var wave sync.WaitGroup
		// With nothing left, only what is cached can be decided, and that in any order.
		left, _ := q.waiting[0].quota()
		for spent := 0; len(q.waiting) > 0; q.waiting = q.waiting[1:] {
			cost := 2 * len(q.waiting[0].Upstreams) // the current tag and the new
			if spent > 0 && left > 0 && spent+cost > left {
				break
			}
			spent += cost
			wave.Go(q.waiting[0].work)
		}
		wave.Wait()
	}
}
