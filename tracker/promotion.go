package tracker

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bumper/bumper/tracker/internal/history"
	"github.com/bumper/bumper/tracker/model"
)

// promotions keeps what history has told, since a plan may be decided again.
type promotions struct {
	sync.Mutex
	promoter *history.Promoter
	found    map[string]*model.Promotion
}

// undecided returns a batch's components as every decision about them starts.
func (p *Plan) undecided(ctx context.Context, b *batch) []model.Component {
	components := b.join(ctx, p.fetcher)
	for i := range components {
		components[i] = p.withoutPlaceholders(ctx, components[i])
		p.notePromotion(ctx, &components[i])
		p.noteExposure(ctx, &components[i])
	}
	return components
}

// notePromotion tells a component of a later part, and its partners, what the part before has had.
func (p *Plan) notePromotion(ctx context.Context, c *model.Component) {
	c.Partners = slices.Clone(c.Partners)
	for i := range c.Partners {
		p.notePromotion(ctx, &c.Partners[i])
	}
	if len(c.Rule.Promote.Order) == 0 || c.Status == model.Skipped && !p.planner.MayMove(c) {
		return
	}
	p.promotions.Lock()
	defer p.promotions.Unlock()
	if p.promotions.promoter == nil {
		p.promotions.promoter = &history.Promoter{
			Config: p.Config, Inventory: p.inventory, RuleOf: p.rules.RuleOf,
			Now: p.options.Now, History: p.options.History, MergedAt: p.options.MergedAt,
		}
	}
	key := fmt.Sprint(c.Name, c.Upstreams)
	if c.Promotion = p.promotions.found[key]; c.Promotion == nil {
		c.Promotion = p.promotions.promoter.Of(ctx, c)
		p.promotions.found[key] = c.Promotion
	}
}
