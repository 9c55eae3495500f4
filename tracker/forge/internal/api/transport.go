// Package api holds what the clients of all forges share: a retrying transport,
// paging, and the ways to find pull requests and to write only once.
package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
)

const (
	maxTries = 5
	maxWait  = 61 * time.Minute // GitHub's quota is hourly
)

// Credentials returns an Authorization header. If the server has rejected one,
// that is passed, so that it can be replaced.
type Credentials func(ctx context.Context, rejected string) (string, error)

// Fixed is Credentials that cannot be renewed.
func Fixed(header string) Credentials {
	return func(context.Context, string) (string, error) { return header, nil }
}

// Bearer is Fixed for a token, which may be empty.
func Bearer(token string) Credentials {
	if token == "" {
		return Fixed("")
	}
	return Fixed("Bearer " + token)
}

// Server is one forge's API.
type Server struct {
	forge.Network
	origin *url.URL

	mu          sync.Mutex
	pausedUntil time.Time // GitHub may ban a client that keeps asking while limited
}

// NewServer fills in the network's defaults. Requests go only to origin's scheme and host.
func NewServer(origin *url.URL, n forge.Network) *Server {
	n.Transport = cmp.Or(n.Transport, http.DefaultTransport)
	n.Timeout = cmp.Or(n.Timeout, time.Minute)
	if n.Now == nil {
		n.Now = time.Now
	}
	if n.Sleep == nil {
		n.Sleep = netutil.Sleep
	}
	return &Server{Network: n, origin: origin}
}

// ParseURL reads a forge's web address, as a person types it.
func ParseURL(address string) (*url.URL, error) {
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(strings.TrimRight(address, "/"))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || u.RawQuery != "" {
		return nil, errors.New("the forge's address must look like https://git.example.com, with no user or password in it")
	}
	u.Host = strings.ToLower(u.Host)
	return u, nil
}

// Client returns a client whose replies are whole JSON documents or redirects.
// Any other reply is an *Error.
func (s *Server) Client(credentials Credentials) *http.Client {
	return &http.Client{Transport: &transport{s, credentials}}
}

type repeatableKey struct{}

// Repeatable marks the POST requests made with ctx as harmless to send twice.
func Repeatable(ctx context.Context) context.Context {
	return context.WithValue(ctx, repeatableKey{}, true)
}

type transport struct {
	*Server
	credentials Credentials
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	if !sameOrigin(req.URL, t.origin) {
		return nil, fmt.Errorf("%s redirects to another server, where the token must not go; if the forge has moved, use its new address", t.origin.Host)
	}
	repeatable := req.Method != http.MethodPost || ctx.Value(repeatableKey{}) != nil
	var rejected string
	try := 0
	return netutil.Retry(req, t.Sleep, func(req *http.Request) (*http.Response, error) {
		try++
		if err := t.awaitPause(ctx); err != nil {
			return nil, err
		}
		authorization, err := t.credentials(ctx, rejected)
		if err != nil {
			return nil, err
		}
		resp, err := t.send(req, authorization)
		if err == nil || try == maxTries || ctx.Err() != nil {
			return resp, err
		}
		switch failure := AsError(err); {
		case failure.Status == http.StatusUnauthorized && rejected == "" && authorization != "":
			rejected = authorization
			return nil, netutil.TryAgain(0)
		case failure.limited:
			return nil, cmp.Or(t.pauseAll(cmp.Or(failure.wait, time.Minute<<(try-1)), err), netutil.TryAgain(0))
		case repeatable && Uncertain(err) && failure.wait <= maxWait:
			backoff := time.Second<<(try-1) + rand.N(time.Second)
			return nil, netutil.TryAgain(max(backoff, failure.wait))
		}
		return nil, err
	})
}

// send makes one try, and reads the whole reply within the timeout.
func (t *transport) send(req *http.Request, authorization string) (*http.Response, error) {
	ctx, cancel := context.WithTimeoutCause(req.Context(), t.Timeout, fmt.Errorf("no whole answer within %v", t.Timeout))
	defer cancel()
	req = req.WithContext(ctx)
	if authorization != "" {
		req.Header.Set("Authorization", authorization)
	}
	resp, err := t.Transport.RoundTrip(req)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return ReadReply(req, resp)
}

// pauseAll holds back every request to the server, or fails if the wait is too long.
func (s *Server) pauseAll(wait time.Duration, cause error) error {
	if wait > maxWait {
		return fmt.Errorf("%w; it lasts another %v, so run again later", cause, wait.Round(time.Minute))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if until := s.Now().Add(wait); until.After(s.pausedUntil) {
		s.pausedUntil = until
		if s.Waiting != nil {
			s.Waiting(wait)
		}
	}
	return nil
}

func (s *Server) awaitPause(ctx context.Context) error {
	s.mu.Lock()
	wait := s.pausedUntil.Sub(s.Now())
	s.mu.Unlock()
	if wait <= 0 {
		return nil
	}
	return s.Sleep(ctx, wait)
}
