package api

import (
	"context"
	"fmt"

	"github.com/bumper/bumper/tracker/lists"
)

const maxPages = 400

// Page gets the next page of a list, and tells whether more follow. After a
// failure it asks for the same page again.
type Page[T any] func(context.Context) (items []T, more bool, err error)

// List gathers pages. An item that slips onto the next page meanwhile counts
// once, by its key.
type List[T any, K comparable] struct {
	Next Page[T]
	Key  func(T) K

	items []T
	seen  map[K]bool
	pages int
	whole bool
}

// Read returns the whole list, or an error and the items that have arrived.
// Another call goes on from there.
func (l *List[T, K]) Read(ctx context.Context) ([]T, error) {
	return l.ReadUntil(ctx, neverEnough)
}

// ReadUntil is Read, but asks for no further page once the items are enough.
func (l *List[T, K]) ReadUntil(ctx context.Context, enough func([]T) bool) ([]T, error) {
	if l.seen == nil {
		l.seen = map[K]bool{}
	}
	for !l.whole && !enough(l.items) {
		if l.pages == maxPages {
			return l.items, fmt.Errorf("a list is longer than the limit of %d pages", maxPages)
		}
		items, more, err := l.Next(ctx)
		if err != nil {
			return l.items, err
		}
		l.pages++
		before := len(l.items)
		for _, item := range items {
			if key := l.Key(item); !l.seen[key] {
				l.seen[key] = true
				l.items = append(l.items, item)
			}
		}
		// Gitea filters some lists after paging them, so an empty page proves nothing.
		if more && len(items) > 0 && len(l.items) == before {
			return l.items, fmt.Errorf("page %d of a list repeats an earlier one; check any proxy before the forge", l.pages)
		}
		l.whole = !more
	}
	return l.items, nil
}

// All returns a whole list, or nothing.
func All[T any, K comparable](ctx context.Context, page Page[T], key func(T) K) ([]T, error) {
	items, err := (&List[T, K]{Next: page, Key: key}).Read(ctx)
	if err != nil {
		return nil, err
	}
	return items, nil
}

// MapPage converts the items of each page.
func MapPage[T, U any](page Page[T], convert func(T) U) Page[U] {
	return func(ctx context.Context) ([]U, bool, error) {
		items, more, err := page(ctx)
		return lists.Map(items, convert), more, err
	}
}
