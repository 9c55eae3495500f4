package registry

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/bumper/bumper/registry/netutil"
)

const (
	// With one request in five failing, twelve in a row fail once in 200 million.
	flakyAttempts = 12
	firstPause    = 25 * time.Millisecond
	longestPause  = time.Second
	// ECR Public serves an anonymous caller one request a second, and its 429
	// does not say how long to wait. All concurrent requests must get their turn.
	limitedAttempts = 16
	limitedPause    = 16 * time.Second
	// maxTotalWait is the most that one request waits between its attempts, in all.
	maxTotalWait = 2 * time.Minute
	// A host is left alone for outageTime once outageStrikes requests in a row
	// have used up their attempts, while it answered no other.
	outageStrikes = 3
	outageTime    = time.Minute
)

// failure is an attempt that failed, and how to retry it.
type failure struct {
	err        error
	attempts   int           // the limit for failures of this kind
	wait       time.Duration // what the server asked for
	longest    time.Duration // the most that backing off adds to that, if not longestPause
	hostWide   bool          // the host's other requests would fare no better
	pausesHost bool          // they must wait too
}

// classify returns nil for a reply that is final, and goes to the caller.
func classify(req *http.Request, resp *http.Response, err error) *failure {
	if err != nil {
		return classifyError(req.URL.Host, err)
	}
	if f := secondaryLimit(resp); f != nil {
		return f
	}
	status := resp.StatusCode
	if status != http.StatusRequestTimeout && status != http.StatusTooManyRequests &&
		(status < http.StatusInternalServerError || status == http.StatusNotImplemented) {
		return nil
	}
	wait, _ := netutil.RetryAfter(resp.Header)
	f := &failure{err: statusError(resp), attempts: flakyAttempts, wait: wait}
	switch {
	case f.wait > maxTotalWait, f.wait == 0 && quotaSpent(resp):
		f.attempts, f.hostWide = 1, true
	case f.wait == 0 && status == http.StatusTooManyRequests:
		f.attempts, f.longest = limitedAttempts, limitedPause
	}
	return f
}

// secondaryLimit knows GitHub's limits on bursts. They answer 403 or 429, last a minute unless
// they say otherwise, and may get a client banned that goes on asking.
func secondaryLimit(resp *http.Response) *failure {
	if resp.StatusCode != http.StatusForbidden && resp.StatusCode != http.StatusTooManyRequests {
		return nil
	}
	body, _ := io.ReadAll(resp.Body) // it is in memory
	resp.Body = io.NopCloser(bytes.NewReader(body))
	wait, given := netutil.RetryAfter(resp.Header)
	if !secondaryLimitWords.Match(body) && (!given || resp.StatusCode != http.StatusForbidden) {
		return nil
	}
	if !given {
		wait = time.Minute
	}
	cause := fmt.Sprintf("%s answered %d, and wants a pause of %s", resp.Request.URL.Host, resp.StatusCode, wait)
	return &failure{err: rateLimited(cause), attempts: flakyAttempts, wait: wait, hostWide: true, pausesHost: wait <= maxTotalWait}
}

var secondaryLimitWords = regexp.MustCompile(`(?i)secondary rate limit|abuse detection`)

// isTooHeavy reports whether an attempt may have failed for the size of its reply.
func isTooHeavy(resp *http.Response, err error) bool {
	if err != nil {
		return errors.Is(err, errStalled) || errors.Is(err, errTooLarge)
	}
	return resp.StatusCode == http.StatusGatewayTimeout || resp.StatusCode == http.StatusBadGateway
}

// quotaSpent knows the quotas that take up to hours to come back: Docker Hub's,
// as in "0;w=21600", and GitHub's.
func quotaSpent(resp *http.Response) bool {
	return strings.HasPrefix(resp.Header.Get("RateLimit-Remaining"), "0;") ||
		resp.Header.Get("X-RateLimit-Remaining") == "0" && resp.Header.Get("X-RateLimit-Resource") != ""
}

func classifyError(host string, err error) *failure {
	f := &failure{err: unreachable(host + ": " + printable(err.Error())), attempts: 1, hostWide: true}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, _ := errors.AsType[*net.DNSError](err)
	timeout, _ := errors.AsType[net.Error](err)
	switch {
	case untrusted:
		f.err = fmt.Errorf("%w: %s: %s; name its CA with --ca-file", ErrUnreachable, host, printable(err.Error()))
	case errors.Is(err, errPlainHTTP), answeredPlainly(err):
		f.err = fmt.Errorf("%w: %s needs plain HTTP; allow that with --insecure-registry %[2]s", ErrUnreachable, host)
	case errors.Is(err, errTooLarge):
		f.err, f.hostWide = fmt.Errorf("the reply of %s is %w", host, err), false
	case lookup != nil && lookup.IsNotFound:
	case errors.Is(err, errStalled), errors.Is(err, context.DeadlineExceeded), timeout != nil && timeout.Timeout():
		f.attempts, f.hostWide = 2, false
	case failedToConnect(err):
		f.attempts = 4
	default:
		f.attempts, f.hostWide = flakyAttempts, false
	}
	return f
}

// retries counts the attempts and the waiting of one request.
type retries struct {
	made   int
	alike  map[int]int // failures so far, by their limit of attempts
	waited time.Duration
}

// next returns the pause before another attempt, if one is worth making.
func (r *retries) next(f *failure) (pause time.Duration, again bool) {
	if r.alike == nil {
		r.alike = map[int]int{}
	}
	backoff := min(firstPause<<r.made, cmp.Or(f.longest, longestPause))
	pause = f.wait + backoff/2 + rand.N(backoff/2)
	r.made++
	r.alike[f.attempts]++
	r.waited += max(f.wait, backoff)
	return pause, r.alike[f.attempts] < f.attempts && r.waited <= maxTotalWait
}

// breakerKey tells apart what can run out separately: Docker Hub goes on listing
// tags and answering HEAD when it refuses to send manifests.
func breakerKey(req *http.Request) string {
	key := req.URL.Scheme + "://" + req.URL.Host
	if req.Method == http.MethodGet && strings.Contains(req.URL.Path, "/manifests/") {
		key += " manifests"
	}
	return key
}

// circuitBreaker stops the requests to a host that keeps failing.
type circuitBreaker struct {
	mu         sync.Mutex
	lastAnswer time.Time
	strikes    int
	cause      error
	downUntil  time.Time
	// pausedUntil ends a pause that the host asked for.
	pausedUntil time.Time
}

func (b *circuitBreaker) pause(wait time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if until := time.Now().Add(wait); until.After(b.pausedUntil) {
		b.pausedUntil = until
	}
}

func (b *circuitBreaker) pauseLeft() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Until(b.pausedUntil)
}

func (b *circuitBreaker) outage() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if time.Now().Before(b.downUntil) {
		return b.cause
	}
	return nil
}

func (b *circuitBreaker) answered() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lastAnswer, b.strikes = time.Now(), 0
}

// failed records that a request which began at started has given up.
func (b *circuitBreaker) failed(f *failure, started time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lastAnswer.Before(started) {
		b.strikes++
	}
	if f.hostWide || b.strikes >= outageStrikes {
		b.cause, b.downUntil = f.err, time.Now().Add(max(outageTime, f.wait))
	}
}
