package forge_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/connect"
	"github.com/bumper/bumper/tracker/forge/forgetest"
)

// clock passes only by sleeping.
type clock struct {
	mu    sync.Mutex
	slept time.Duration
}

func (c *clock) elapsed() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.slept
}

func (c *clock) network() forge.Network {
	start := time.Now()
	return forge.Network{
		Now: func() time.Time { return start.Add(c.elapsed()) },
		Sleep: func(_ context.Context, d time.Duration) error {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.slept += d
			return nil
		},
	}
}

func connectTo(t *testing.T, kind string, handler http.Handler, token string, network forge.Network) forge.Host {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	f := forgetest.Forge{Kind: kind, Token: token}
	host, err := connect.New(t.Context(), connect.Options{Kind: kind, URL: server.URL, Getenv: f.Getenv, Network: network})
	if err != nil {
		t.Fatal(err)
	}
	return host
}

func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func drip(w http.ResponseWriter, r *http.Request) {
	for r.Context().Err() == nil {
		_, _ = io.WriteString(w, " ")
		_ = http.NewResponseController(w).Flush()
		time.Sleep(5 * time.Millisecond)
	}
}

// Each fault is tried twice: when it passes after one request the answer is
// right, and when it lasts the error names it.
func TestFaultsOfARead(t *testing.T) {
	const date, tenMinutesOn = "Date: Thu, 01 Jan 2026 00:00:00 GMT", "X-RateLimit-Reset: 1767226200"
	for name, test := range map[string]struct {
		fault   http.HandlerFunc
		wait    time.Duration // at least, and less than two seconds more
		lasting string
	}{
		"429":             {reply(429, `{}`, "Retry-After: 30"), 30 * time.Second, "rate limited"},
		"429 with a date": {reply(429, ``, date, "Retry-After: Thu, 01 Jan 2026 00:00:20 GMT"), 20 * time.Second, "rate limited"},
		"primary limit":   {reply(403, `{}`, "X-RateLimit-Remaining: 0", date, tenMinutesOn), 10 * time.Minute, "rate limited"},
		"secondary limit": {reply(403, `{"message":"You have exceeded a secondary rate limit."}`, "X-RateLimit-Remaining: 9", date, tenMinutesOn), time.Minute, "rate limited"},
		"5xx":             {reply(502, `<html>Bad</html>`), time.Second, "502 Bad Gateway"},
		"stall":           {stall, time.Second, "no whole answer within"},
		"drip":            {drip, time.Second, "no whole answer within"},
		"cut":             {reply(200, `[{"full_na`, "Content-Length: 100"), time.Second, "cut short"},
		"HTML":            {reply(200, `<html>Sign in</html>`), time.Second, "not JSON"},
		"nothing":         {reply(200, ``), time.Second, "not JSON"},
	} {
		for _, kind := range []string{connect.GitHub, connect.GitLab, connect.Gitea} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				var c clock
				network := c.network()
				network.Timeout = 50 * time.Millisecond
				if !strings.HasPrefix(test.lasting, "no whole") {
					network.Timeout = 0
				}
				var requests atomic.Int32
				once := func(w http.ResponseWriter, r *http.Request) {
					if requests.Add(1) == 1 {
						test.fault(w, r)
						return
					}
					reply(200, `[{"full_name":"a/b"}]`)(w, r)
				}
				_, err := connectTo(t, kind, test.fault, "secret", network).Repositories(t.Context(), "a")
				if err == nil || !strings.Contains(err.Error(), test.lasting) || errors.Is(err, forge.ErrRefused) {
					t.Errorf("lasting: got %v, want %q", err, test.lasting)
				}
				before := c.elapsed()
				network.Timeout *= 20 // the good answer must not miss it on a busy machine
				found, err := connectTo(t, kind, http.HandlerFunc(once), "secret", network).Repositories(t.Context(), "a")
				if waited := c.elapsed() - before; err != nil || len(found) != 1 || waited < test.wait || waited >= test.wait+2*time.Second {
					t.Errorf("passing: got %v, %v after %v; want a wait of %v", found, err, waited, test.wait)
				}
			})
		}
	}
}

func TestFaultsThatEndAtOnce(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another host was asked") }))
	defer elsewhere.Close()
	endless := func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		reply(200, fmt.Sprintf(`[{"full_name":"a/%d","id":%[1]d}]`, page), fmt.Sprintf(`Link: <?page=%d>; rel="next"`, page+1))(w, r)
	}
	for want, fault := range map[string]http.HandlerFunc{
		"repeats an earlier one":       reply(200, `[{"full_name":"a/b"}]`, `Link: <`+elsewhere.URL+`?page=1>; rel="next"`),
		"limit of 400 pages":           endless,
		"limit of 64 MiB":              reply(200, strings.Repeat(" ", 65<<20)),
		"redirects to another server":  reply(307, ``, "Location: "+elsewhere.URL),
		"another 24h0m0s":              reply(429, ``, "Retry-After: 86400"),
		"wrong or has expired":         reply(401, `{"message":"Bad credentials"}`),
		"403 Forbidden: a [2J ::error": reply(403, `{"message":"a\u001b[2J\n::error"}`),
	} {
		for _, kind := range []string{connect.GitHub, connect.GitLab, connect.Gitea} {
			var c clock
			_, err := connectTo(t, kind, fault, "secret", c.network()).Repositories(t.Context(), "a")
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") || c.elapsed() > 0 {
				t.Errorf("%s: got %v after %v, want %q", kind, err, c.elapsed(), want)
			}
		}
	}
}

func TestARefusalThatNoPermissionMendsAsksForNone(t *testing.T) {
	for _, message := range []string{"the `a` organization has an IP allow list enabled", "Resource protected by organization SAML enforcement."} {
		_, err := connectTo(t, connect.GitHub, reply(403, `{"message":"`+message+`"}`), "secret", forge.Network{}).Repo("a/b").Info(t.Context())
		if !errors.Is(err, forge.ErrRefused) || !strings.HasSuffix(err.Error(), message) {
			t.Errorf("got %v", err)
		}
	}
}

func TestTheLastRequestOfAQuotaFailsNoOther(t *testing.T) {
	reset := fmt.Sprint("X-RateLimit-Reset: ", time.Now().Add(time.Hour).Unix())
	repo := connectTo(t, connect.GitHub, reply(200, `{}`, "X-RateLimit-Remaining: 0", reset), "secret", forge.Network{}).Repo("a/b")
	for range 2 {
		if _, err := repo.Pull(t.Context(), 1); err != nil {
			t.Error(err)
		}
	}
}

func TestAWriteWhoseAnswerIsLostIsMadeOnce(t *testing.T) {
	t.Parallel()
	forgetest.Each(t, func(t *testing.T, f *forgetest.Forge) {
		s := newScene(t, f)
		target, err := url.Parse(f.URL)
		s.ok(err)
		proxy := httputil.NewSingleHostReverseProxy(target)
		var seen sync.Map
		s.repo = connectTo(t, f.Kind, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, again := seen.LoadOrStore(r.Method+r.URL.Path, true); again || r.Method == http.MethodGet {
				proxy.ServeHTTP(w, r)
				return
			}
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		}), f.Token, new(clock).network()).Repo(s.person.Name)

		p := s.open("bumper/a")
		s.ok(s.repo.Comment(t.Context(), p.Number, "Once."))
		s.ok(s.repo.AddLabels(t.Context(), p.Number, []string{"bumper"}))
		issue, err := s.repo.CreateIssue(t.Context(), "Dashboard", "Body", []string{"bumper"})
		s.ok(err)
		s.equal("pull requests", len(s.person.Pulls()), 1)
		s.equal("labels", s.person.Pulls()[0].Labels, []string{"bumper"})
		s.equal("comments", s.person.Comments(p.Number), []string{"Once."})
		s.equal("issues", s.person.Issues(), []forge.Issue{issue})
	})
}

func TestReadingWithoutAToken(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/user") || r.Header.Get("Authorization") != "" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, `[]`)
	}))
	defer server.Close()
	for _, kind := range []string{connect.GitHub, connect.GitLab, connect.Gitea} {
		host, err := connect.New(t.Context(), connect.Options{Kind: kind, URL: server.URL, Getenv: func(string) string { return "" }, Anonymous: true})
		if err == nil {
			_, err = host.Repo("a/b").Issues(t.Context(), "bumper")
		}
		if err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}
