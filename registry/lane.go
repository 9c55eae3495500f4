package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

var errStalled = errors.New("stalled")

// lane carries all requests made for one host that pins name, wherever mirrors
// and redirects send them. It limits their number, and repeats those that fail.
// A reply is read whole, so that one cut short is repeated too.
type lane struct {
	wire    http.RoundTripper
	slots   chan struct{}
	bulk    chan struct{} // slots for large replies, shared by all lanes
	timeout time.Duration
	sleep   func(context.Context, time.Duration) error
	health  perHost[*health]
	quota   quota
}

func (l *lane) RoundTrip(req *http.Request) (*http.Response, error) {
	// A request keeps its slot between attempts, so trouble slows the whole lane.
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-req.Context().Done():
		return nil, req.Context().Err()
	}
	return l.quota.spend(req, l.retry)
}

func (l *lane) retry(req *http.Request) (*http.Response, error) {
	host := l.health.get(quotaKey(req), func() *health { return &health{} })
	started := time.Now()
	var retries retries
	for {
		if err := host.outage(); err != nil {
			return nil, err
		}
		resp, err := l.attempt(req)
		if req.Context().Err() != nil {
			return nil, req.Context().Err()
		}
		setback := judge(req, resp, err)
		if setback == nil {
			host.answered()
			return resp, nil
		}
		pause, again := retries.next(setback)
		if !again {
			host.failed(setback, started)
			return nil, setback.err
		}
		if err := l.sleep(req.Context(), pause); err != nil {
			return nil, err
		}
	}
}

func (l *lane) attempt(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	defer cancel(nil)
	deadline := time.AfterFunc(l.timeout, func() { cancel(fmt.Errorf("%w for %s", errStalled, l.timeout)) })
	defer deadline.Stop()

	sent, err := resend(ctx, req)
	if err != nil {
		return nil, err
	}
	sent.Header.Set("User-Agent", "bumper")
	resp, err := l.wire.RoundTrip(sent)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer resp.Body.Close()
	body, err := l.read(ctx, resp, deadline)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	whole := *resp
	whole.Request, whole.Body = req, io.NopCloser(body)
	return &whole, nil
}

// resend copies a request for another attempt.
func resend(ctx context.Context, req *http.Request) (again *http.Request, err error) {
	again = req.Clone(ctx)
	if req.GetBody != nil {
		again.Body, err = req.GetBody()
	}
	return again, err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
