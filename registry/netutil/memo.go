package netutil

import (
	"cmp"
	"context"
	"sync"
)

// Memo computes each key's result once, for all callers. The zero value is ready.
type Memo[V any] struct {
	results sync.Map // string → *result[V]
}

type result[V any] struct {
	done    chan struct{}
	value   V
	err     error
	dropped bool
}

// Do returns the key's result, be it an error. If the caller that computes it is
// cancelled, one of those that wait takes over.
func (m *Memo[V]) Do(ctx context.Context, key string, compute func() (V, error)) (V, error) {
	return m.do(ctx, key, compute, true)
}

// Try is Do, but keeps no error: the next caller computes again.
func (m *Memo[V]) Try(ctx context.Context, key string, compute func() (V, error)) (V, error) {
	return m.do(ctx, key, compute, false)
}

// Get is Do for a value that is made at once and without fail.
func (m *Memo[V]) Get(key string, create func() V) V {
	value, _ := m.Do(context.Background(), key, func() (V, error) { return create(), nil })
	return value
}

func (m *Memo[V]) do(ctx context.Context, key string, compute func() (V, error), keepError bool) (none V, _ error) {
	for {
		entry, shared := m.results.LoadOrStore(key, &result[V]{done: make(chan struct{})})
		r := entry.(*result[V])
		if !shared {
			if r.value, r.err = compute(); r.err != nil && (ctx.Err() != nil || !keepError) {
				r.err, r.dropped = cmp.Or(ctx.Err(), r.err), true
				m.Forget(key)
			}
			close(r.done)
			return r.value, r.err
		}
		select {
		case <-r.done:
			if !r.dropped {
				return r.value, r.err
			}
		case <-ctx.Done():
			return none, ctx.Err()
		}
	}
}

// Forget makes the next caller compute the key's result again.
func (m *Memo[V]) Forget(key string) { m.results.Delete(key) }

// Peek returns the key's value if it is there already, and else zero.
func (m *Memo[V]) Peek(key string) (value V) {
	if entry, ok := m.results.Load(key); ok {
		r := entry.(*result[V])
		select {
		case <-r.done:
			return r.value
		default:
		}
	}
	return value
}
