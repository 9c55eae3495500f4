package tracker

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/internal/group"
	"github.com/bumper/bumper/tracker/internal/history"
	"github.com/bumper/bumper/tracker/internal/lists"
	"github.com/bumper/bumper/tracker/model"
)

// promotions keeps what history has told, since a plan may be decided again.
type promotions struct {
	sync.Mutex
	found map[string]*model.Promotion
}

// notePromotion tells a component of a later part, and its partners, what the part before has had.
func (p *Plan) notePromotion(ctx context.Context, c *model.Component) {
	c.Partners = slices.Clone(c.Partners)
	for i := range c.Partners {
		p.notePromotion(ctx, &c.Partners[i])
	}
	if len(c.Rule.Promote.Order) == 0 {
		return
	}
	promoter := history.Promoter{
		Config: p.Config, Tree: p.tree, Pins: p.inventory.Pins, Now: p.options.Now,
		FilesOf:   func(pins []manifests.Pin) ([]string, error) { return p.filesStating(ctx, pins) },
		Revisions: func(files []string) iter.Seq2[history.Revision, error] { return p.revisions(ctx, files) },
	}
	p.promotions.Lock()
	defer p.promotions.Unlock()
	key := fmt.Sprint(c.Name, c.Images)
	if c.Promotion = p.promotions.found[key]; c.Promotion == nil {
		c.Promotion = promoter.Of(ctx, c)
		p.promotions.found[key] = c.Promotion
	}
}

// filesStating also looks outside the options' paths.
func (p *Plan) filesStating(ctx context.Context, pins []manifests.Pin) ([]string, error) {
	whole := *p
	whole.options.Paths = nil
	changes, err := whole.statements(ctx, lists.Map(group.Components(pins, p.rules), func(c model.Component) *model.Component { return &c }))
	files := lists.Map(pins, func(pin manifests.Pin) string { return pin.File })
	for _, change := range changes {
		files = append(files, lists.Map(change.Edits, func(edit manifests.Edit) string { return edit.File })...)
	}
	return lists.Union(files), err
}

func (p *Plan) revisions(ctx context.Context, files []string) iter.Seq2[history.Revision, error] {
	return func(yield func(history.Revision, error) bool) {
		if p.options.Revisions == nil {
			yield(history.Revision{}, errors.New("this run has no git history"))
			return
		}
		for revision, err := range p.options.Revisions(ctx, files) {
			if !yield(history.Revision{Commit: revision.ID, Time: revision.Time, ReadFile: revision.ReadFile}, err) {
				return
			}
		}
	}
}
