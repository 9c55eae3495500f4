package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/bumper/bumper/registry/netutil"
)

var errStalled = errors.New("stalled")

// hostLimiter limits and retries all requests for one host that pins name, wherever
// mirrors and redirects send them. It reads each reply whole, so that one cut short
// is retried too.
type hostLimiter struct {
	base       *baseTransport
	slots      chan struct{}
	largeSlots chan struct{} // shared by all hosts
	timeout    time.Duration
	sleep      func(context.Context, time.Duration) error
	breakers   netutil.Memo[*circuitBreaker]
	quota      quota
}

func (l *hostLimiter) RoundTrip(req *http.Request) (*http.Response, error) {
	// A request keeps its slot between attempts, so a failing host gets fewer new ones.
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-req.Context().Done():
		return nil, req.Context().Err()
	}
	return l.quota.spend(req, l.retry)
}

func (l *hostLimiter) retry(req *http.Request) (*http.Response, error) {
	breaker := l.breakers.Get(breakerKey(req), func() *circuitBreaker { return &circuitBreaker{} })
	started := time.Now()
	var retries retries
	return netutil.Retry(req, l.sleep, func(req *http.Request) (*http.Response, error) {
		if err := breaker.outage(); err != nil {
			return nil, err
		}
		if wait := breaker.pauseLeft(); wait > 0 {
			if err := l.sleep(req.Context(), wait); err != nil {
				return nil, err
			}
		}
		resp, err := l.attempt(req)
		if req.Context().Err() != nil {
			return nil, req.Context().Err()
		}
		// The host may still serve the lookups that the guard does not apply to.
		if errors.Is(err, errLocalAddress) {
			return nil, fmt.Errorf("%w: %s is %w; allow it with --allow-host %s", ErrDenied, req.URL.Host, errLocalAddress, req.URL.Hostname())
		}
		if netutil.IsDivisible(req.Context()) && isTooHeavy(resp, err) {
			return nil, netutil.ErrTooHeavy
		}
		failure := classify(req, resp, err)
		if failure == nil {
			breaker.answered()
			return resp, nil
		}
		if failure.pausesHost {
			breaker.pause(failure.wait)
		}
		pause, again := retries.next(failure)
		if !again {
			breaker.failed(failure, started)
			return nil, failure.err
		}
		return nil, netutil.TryAgain(pause)
	})
}

func (l *hostLimiter) attempt(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	defer cancel(nil)
	deadline := time.AfterFunc(l.timeout, func() { cancel(fmt.Errorf("%w for %s", errStalled, l.timeout)) })
	defer deadline.Stop()

	resp, err := l.base.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer resp.Body.Close()
	body, err := l.read(ctx, req.Method, resp, deadline)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	whole := *resp
	whole.Request, whole.Body = req, io.NopCloser(body)
	return &whole, nil
}
