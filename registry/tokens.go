package registry

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bumper/bumper/registry/netutil"
)

const (
	// scopesPerToken keeps a signed token under the 8 KiB that proxies allow a header.
	scopesPerToken = 20
	// gatherTime is how long a token request waits for more scopes to join it.
	gatherTime = 4 * time.Millisecond
)

// tokens holds one host's bearer tokens. Repositories that need one at about
// the same time share a request for it.
type tokens struct {
	exchange func(ctx context.Context, scopes []string) (string, error)
	// unbatched is set once the host has refused or ignored several scopes.
	unbatched atomic.Bool

	first   netutil.Memo[*grant] // by scope
	renewed netutil.Memo[*grant] // by scope and the token that it replaces
	latest  sync.Map             // scope → *grant, for those renewed

	mu        sync.Mutex
	gathering *batch
}

// grant is a token as one scope uses it.
type grant struct {
	token  string
	shared bool
	proven atomic.Bool // the registry has accepted it for this scope
}

// unproven reports whether a refusal may mean that the registry honours no shared token.
func (g *grant) unproven() bool { return g.shared && !g.proven.Load() }

type batch struct {
	scopes []string
	result netutil.Memo[string]
}

func (t *tokens) get(ctx context.Context, scope string) (*grant, error) {
	if latest, ok := t.latest.Load(scope); ok {
		return latest.(*grant), nil
	}
	return t.first.Do(ctx, scope, func() (*grant, error) {
		if !t.unbatched.Load() {
			b := t.join(scope)
			token, err := b.result.Do(ctx, "", func() (string, error) { return t.exchange(ctx, t.gather(b)) })
			if err == nil {
				return &grant{token: token, shared: len(b.scopes) > 1}, nil
			}
			if ctx.Err() != nil || len(b.scopes) == 1 || errors.Is(err, ErrRateLimited) {
				return nil, err
			}
			t.unbatched.Store(true)
		}
		token, err := t.exchange(ctx, []string{scope})
		return &grant{token: token}, err
	})
}

func (t *tokens) join(scope string) *batch {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.gathering == nil || len(t.gathering.scopes) == scopesPerToken {
		t.gathering = &batch{}
	}
	t.gathering.scopes = append(t.gathering.scopes, scope)
	return t.gathering
}

// gather waits for others to join the batch, and closes it.
func (t *tokens) gather(b *batch) []string {
	time.Sleep(gatherTime)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.gathering == b {
		t.gathering = nil
	}
	return b.scopes
}

// renew replaces a token that was refused. What the registry asked for comes
// first and unsplit, as Docker Hub wants it, and some token services read only one scope.
func (t *tokens) renew(ctx context.Context, scope, asked string, old *grant) (*grant, error) {
	return t.renewed.Do(ctx, scope+" "+old.token, func() (*grant, error) {
		scopes := slices.Compact([]string{cmp.Or(asked, scope), scope})
		token, err := t.exchange(ctx, scopes)
		if err != nil {
			return nil, err
		}
		fresh := &grant{token: token}
		t.latest.Store(scope, fresh)
		return fresh, nil
	})
}
