package registry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// The most that one reply may hold. The distribution spec asks clients to take
// manifests of 4 MiB, and Google's tag lists reach tens.
const (
	maxDocument = 8 << 20
	maxListing  = 64 << 20
)

const (
	// progressStep is how much of a reply must arrive within each timeout. A
	// large reply may take long, while one that stalls or drips is cut off.
	progressStep = 256 << 10
	// Only maxLargeReplies replies at a time grow past largeReply, so that memory does
	// not multiply with the number of requests.
	largeReply      = 4 * progressStep
	maxLargeReplies = 2
)

var errTooLarge = errors.New("too large")

type replyLimitKey struct{}

// withReplyLimit sets the limit for a request and its redirects.
func withReplyLimit(ctx context.Context, limit int) context.Context {
	return context.WithValue(ctx, replyLimitKey{}, limit)
}

func replyLimit(ctx context.Context) int {
	limit, _ := ctx.Value(replyLimitKey{}).(int)
	return cmp.Or(limit, maxListing)
}

type consumerKey struct{}

// withConsumer hands the body of a successful reply to consume, in place of reading
// it whole. After a broken transfer it is called again, with the whole body.
func withConsumer(ctx context.Context, consume func(io.Reader) error) context.Context {
	return context.WithValue(ctx, consumerKey{}, consume)
}

// pacedReader extends the deadline while a reply makes progress, and fails past the size limit.
type pacedReader struct {
	body        io.Reader
	extend      func()
	read, limit int
}

func (r *pacedReader) Read(p []byte) (int, error) {
	n, err := r.body.Read(p[:min(len(p), progressStep)])
	if (r.read+n)/progressStep > r.read/progressStep {
		r.extend()
	}
	if r.read += n; r.read > r.limit {
		return 0, r.tooLarge()
	}
	return n, err
}

func (r *pacedReader) tooLarge() error {
	return fmt.Errorf("%w: over the limit of %d MiB", errTooLarge, r.limit>>20)
}

// read returns a reply's body, which is empty if a consumer took it.
func (l *hostLimiter) read(ctx context.Context, method string, resp *http.Response, deadline *time.Timer) (*bytes.Buffer, error) {
	var body bytes.Buffer
	paced := &pacedReader{body: resp.Body, extend: func() { deadline.Reset(l.timeout) }, limit: replyLimit(ctx)}
	if resp.ContentLength > int64(paced.limit) && method != http.MethodHead {
		return nil, paced.tooLarge()
	}
	if consume, _ := ctx.Value(consumerKey{}).(func(io.Reader) error); consume != nil {
		if resp.StatusCode == http.StatusOK {
			return &body, consume(paced)
		}
		paced.limit = maxDocument
	}
	if n, err := body.ReadFrom(io.LimitReader(paced, largeReply)); err != nil || n < largeReply {
		return &body, err
	}
	deadline.Stop()
	select {
	case l.largeSlots <- struct{}{}:
		defer func() { <-l.largeSlots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	paced.extend()
	_, err := body.ReadFrom(paced)
	return &body, err
}
