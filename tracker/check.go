package tracker

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/version"
)

// Check finds the components of a tree and plans their bumps. A failed lookup
// is that component's status, not an error.
func Check(ctx context.Context, tree fs.FS, options Options) (*Plan, error) {
	plan, err := newPlan(tree, options)
	if err != nil {
		return nil, err
	}
	if err := plan.check(ctx, newFetcher(options.Sources)); err != nil {
		return nil, err
	}
	return plan, nil
}

func (p *Plan) check(ctx context.Context, world *fetcher) error {
	var early sync.WaitGroup
	defer early.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := p.scan(ctx, p.lookUpEarly(ctx, world, &early)); err != nil {
		return err
	}
	judge := newPlanner(p.options, p.Components)
	judge.platforms = p.platforms(ctx)
	p.narrow()
	wanted, err := p.wanted()
	if err != nil {
		return err
	}
	isWanted := func(c Component) bool { return wanted == nil || wanted[c.Name] }
	p.Partial = p.Partial || wanted != nil && len(wanted) < len(p.Components)

	batches := slices.DeleteFunc(neighbourhoods(p.Components), func(batch []Component) bool { return !slices.ContainsFunc(batch, isWanted) })
	report := progressOf(batches, p.options.Progress)
	var wg sync.WaitGroup
	queue := &quotaQueue{}
	for i, batch := range batches {
		wg.Go(func() {
			batches[i] = world.planBatch(ctx, judge, batch, isWanted, queue)
			report(len(batch))
		})
	}
	wg.Wait()
	queue.drain()
	p.Components = slices.Concat(batches...)
	slices.SortFunc(p.Components, func(a, b Component) int { return cmp.Compare(a.Name, b.Name) })
	return ctx.Err()
}

// lookUpEarly returns a function that starts listing a pin's tags while the
// scan goes on, or nil when it is not yet known which pins are wanted.
func (p *Plan) lookUpEarly(ctx context.Context, world *fetcher, running *sync.WaitGroup) func(manifests.Pin) {
	if len(p.options.Only) > 0 {
		return nil
	}
	var started sync.Map
	book := newRulebook(p.options)
	return func(pin manifests.Pin) {
		if pin.Skip != "" || pin.Unresolved != "" || !p.within(pin.File) || !version.Parse(pin.Tag).Versioned() {
			return
		}
		repo := repository{pin.Kind, pin.Image}
		if _, again := started.LoadOrStore(repo, true); !again && !book.ruleOf(pin).Ignore {
			running.Go(func() { world.fetch(ctx, question{about: aboutTags, repo: repo}) })
		}
	}
}

// planBatch plans the wanted components of one neighbourhood.
func (f *fetcher) planBatch(ctx context.Context, judge *planner, batch []Component, isWanted func(Component) bool, queue *quotaQueue) []Component {
	components := f.join(ctx, batch, isWanted)
	var wg sync.WaitGroup
	for i, c := range components {
		if c.Status == Skipped && !judge.mayMove(&c) {
			continue
		}
		wg.Go(func() {
			known := newFacts()
			var allowed shortlist
			f.settle(ctx, known, func() { allowed = judge.shortlist(&c, known) })
			decide := func() { f.settle(ctx, known, func() { components[i] = judge.decide(c, allowed, known) }) }
			if quota := f.quotaOf(ctx, &c, allowed); quota != nil {
				queue.add(queued{&c, allowed, quota, decide})
			} else {
				decide()
			}
		})
	}
	wg.Wait()
	return components
}

// join merges the components of a neighbourhood whose release histories match,
// and returns those that have a wanted member.
func (f *fetcher) join(ctx context.Context, batch []Component, isWanted func(Component) bool) (joined []Component) {
	known := newFacts()
	var sets [][]Component
	f.settle(ctx, known, func() { sets = byHistory(batch, known) })
	for _, set := range sets {
		if slices.ContainsFunc(set, isWanted) {
			joined = append(joined, merge(set))
		}
	}
	return joined
}

func progressOf(batches [][]Component, progress func(done, total int)) (report func(finished int)) {
	if progress == nil {
		return func(int) {}
	}
	var mu sync.Mutex
	done, total := 0, 0
	for _, batch := range batches {
		total += len(batch)
	}
	progress(0, total)
	return func(finished int) {
		mu.Lock()
		defer mu.Unlock()
		done += finished
		progress(done, total)
	}
}
