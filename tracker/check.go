package tracker

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/internal/group"
	"github.com/bumper/bumper/tracker/internal/history"
	"github.com/bumper/bumper/tracker/internal/lookup"
	"github.com/bumper/bumper/tracker/internal/policy"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// Check finds the components of a tree and plans their bumps. A failed lookup
// is that component's status, not an error.
func Check(ctx context.Context, tree fs.FS, options Options) (*Plan, error) {
	plan, err := newPlan(tree, options)
	if err != nil {
		return nil, err
	}
	var early sync.WaitGroup
	defer early.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := plan.scan(ctx, plan.lookUpEarly(ctx, &early)); err != nil {
		return nil, err
	}
	plan.identifyCommits(ctx)
	plan.resolveRanges(ctx)
	plan.group(ctx)
	wanted, err := plan.wanted(ctx)
	if err != nil {
		return nil, err
	}
	for i := range plan.Components {
		if c := &plan.Components[i]; slices.ContainsFunc(c.Partners, func(partner model.Component) bool { return wanted[partner.Name] }) {
			wanted[c.Name] = true
		}
	}
	plan.Partial = plan.Partial || len(wanted) < len(plan.Components)
	plan.batches = plan.batchesOf(wanted)
	if plan, err = plan.Decide(ctx, options.Requested, nil); err != nil || options.DefersRollbacks {
		return plan, err
	}
	if !plan.HoldRollbacks(ctx, plan.Bumps()) {
		return plan, ctx.Err()
	}
	return plan.Decide(ctx, options.Requested, nil)
}

// HoldRollbacks holds each version that people went back from to the start of one of the bumps. It tells
// whether there was any, and the plan must then be decided again. With no bumps it reads no history.
func (p *Plan) HoldRollbacks(ctx context.Context, bumps []model.Bump) bool {
	holds, err := history.RolledBack(ctx, p.options.History, bumps)
	if err != nil {
		p.Warnings = append(p.Warnings, "a version that was rolled back may be proposed again, since the history could not be read: "+err.Error())
	}
	p.planner.AddHolds(holds)
	return len(holds) > 0
}

// lookUpEarly returns a function that starts listing a pin's tags while the
// scan goes on, or nil when it is not yet known which pins are wanted.
func (p *Plan) lookUpEarly(ctx context.Context, running *sync.WaitGroup) func(manifests.Pin) {
	if len(p.options.Only) > 0 {
		return nil
	}
	var started sync.Map
	return func(pin manifests.Pin) {
		if pin.Skip != "" || pin.Unresolved != "" || !p.within(pin.File) || !version.Parse(pin.Tag).Versioned() {
			return
		}
		repo := model.Repository{Kind: pin.Kind, Name: pin.Upstream, TagPrefix: pin.TagPrefix}
		if _, again := started.LoadOrStore(repo, true); !again && !p.rules.RuleOf(pin).Ignore {
			running.Go(func() { p.fetcher.Tags(ctx, repo) })
		}
	}
}

// batch is components that may turn out to ship together. Only their lists of tags can tell.
type batch struct {
	members []model.Component
	wanted  map[string]bool

	once   sync.Once
	joined []model.Component
}

// batchesOf returns the batches that hold the components with these names.
func (p *Plan) batchesOf(wanted map[string]bool) (found []*batch) {
	for _, members := range group.Batches(p.Components) {
		if b := (&batch{members: members, wanted: wanted}); b.hasWanted(members) {
			found = append(found, b)
		}
	}
	return found
}

func (b *batch) hasWanted(components []model.Component) bool {
	return slices.ContainsFunc(components, func(c model.Component) bool { return b.wanted[c.Name] })
}

// join puts the members whose release histories match together, and returns the wanted ones with their partners.
func (b *batch) join(ctx context.Context, sources *lookup.Fetcher) []model.Component {
	b.once.Do(func() {
		for _, set := range lookup.Settle(ctx, sources, func(known *lookup.Facts) [][]model.Component { return group.ByHistory(b.members, known.Listed) }) {
			if b.hasWanted(set) {
				for _, c := range group.Join(set) {
					b.joined = append(b.joined, withoutWrongGuesses(ctx, sources, c))
				}
			}
		}
	})
	return slices.Clone(b.joined)
}

func withoutWrongGuesses(ctx context.Context, sources *lookup.Fetcher, c model.Component) model.Component {
	c.Partners = lists.Map(c.Partners, func(partner model.Component) model.Component { return withoutWrongGuesses(ctx, sources, partner) })
	return lookup.Settle(ctx, sources, func(known *lookup.Facts) model.Component { return group.WithoutWrongGuesses(c, known.Tags) })
}

// maxBatchesAtOnce keeps many hosts busy. More would only wait for them, and hold memory meanwhile.
const maxBatchesAtOnce = 256

// Decide returns a plan from Check as it is when people have asked for some majors, and
// declined some steps, which are then passed over. It repeats no scan and no lookup.
// Either function may be nil. The Bump that declined gets has no images.
func (p *Plan) Decide(ctx context.Context, requested func([]model.Key) bool, declined func(model.Bump) bool) (*Plan, error) {
	planner := *p.planner
	planner.Requested, planner.Declined = requested, declined
	planner.CompareCharts, planner.CompareBundles = p.charts.Gate(ctx), p.charts.Bundles(ctx)
	decided, report := make([][]model.Component, len(p.batches)), progressOf(p.batches, p.options.Progress)
	var queue lookup.Queue
	var all sync.WaitGroup
	slots := make(chan struct{}, maxBatchesAtOnce)
	for i, b := range p.batches {
		slots <- struct{}{}
		all.Go(func() {
			defer func() { <-slots }()
			decided[i] = p.undecided(ctx, b)
			var each sync.WaitGroup
			for k := range decided[i] {
				each.Go(func() { p.decideOne(ctx, &planner, &decided[i][k], &queue) })
			}
			each.Wait()
			report(len(b.members))
		})
	}
	all.Wait()
	queue.Drain()
	components := slices.Concat(decided...)
	undecided := lists.Map(p.batches, func(b *batch) []model.Component { return p.undecided(ctx, b) })
	components = p.moveCircles(ctx, &planner, slices.Concat(undecided...), components)
	p.charts.FollowCharts(ctx, planner, slices.Concat(undecided...), components)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	plan := *p
	plan.Components = components
	slices.SortFunc(plan.Components, func(a, b model.Component) int { return cmp.Compare(a.Name, b.Name) })
	return &plan, nil
}

func (p *Plan) decideOne(ctx context.Context, planner *policy.Planner, c *model.Component, queue *lookup.Queue) {
	if c.Status == model.Skipped && !planner.MayMove(c) {
		return
	}
	allowed := lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) policy.Shortlist { return planner.Shortlist(c, known) })
	urgency, tag := allowed.Urgency(c)
	queue.Do(ctx, p.options.Sources[c.Kind], c, urgency, tag, func() {
		*c = lookup.Settle(ctx, p.fetcher, func(known *lookup.Facts) model.Component { return planner.Decide(*c, allowed, known) })
		dropWrongExposure(c)
	})
}

func progressOf(batches []*batch, progress func(done, total int)) (report func(finished int)) {
	if progress == nil {
		return func(int) {}
	}
	var mu sync.Mutex
	done, total := 0, 0
	for _, b := range batches {
		total += len(b.members)
	}
	progress(0, total)
	return func(finished int) {
		mu.Lock()
		defer mu.Unlock()
		done += finished
		progress(done, total)
	}
}
