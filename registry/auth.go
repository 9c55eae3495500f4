package registry

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/bumper/bumper/registry/netutil"
)

// probeWait is the longest that other requests wait for the first one to a host,
// whose reply shows how to authenticate.
const probeWait = time.Second

var repositoryPath = regexp.MustCompile(`^/v2/(.+)/(?:tags|manifests|blobs|referrers)/[^/]+$`)

// hostClient adds credentials to the requests for one host that pins name. It sits
// below redirects, so each host on the way gets its own credentials and no other's.
type hostClient struct {
	limiter  *hostLimiter
	keychain authn.Keychain
	logins   netutil.Memo[*login]
}

func (h *hostClient) RoundTrip(req *http.Request) (*http.Response, error) {
	area, scope := req.URL.Host, ""
	if match := repositoryPath.FindStringSubmatch(req.URL.Path); match != nil {
		// A host may guard its registry and its chart indexes in different ways.
		area, scope = area+"/v2/", "repository:"+match[1]+":pull"
	}
	return h.logins.Get(area, func() *login { return h.newLogin(req.URL) }).roundTrip(req, scope)
}

// login is what is known of how one host authenticates. There is no ping: the
// first real request is the probe that draws the challenge, if there is one.
type login struct {
	limiter   *hostLimiter
	registry  name.Registry
	challenge atomic.Pointer[transport.Challenge]
	// credentials asks the keychain, and with it any helper program, once.
	credentials  func() (authn.AuthConfig, error)
	probeStarted atomic.Bool
	probe        context.Context
	endProbe     func()
	pings        netutil.Memo[bool]
	tokens       tokens
}

func (h *hostClient) newLogin(u *url.URL) *login {
	l := &login{limiter: h.limiter}
	l.registry, _ = name.NewRegistry(u.Host) // the host of a parsed URL is valid
	l.probe, l.endProbe = context.WithTimeout(context.Background(), probeWait)
	l.tokens.exchange = l.exchange
	l.credentials = sync.OnceValues(func() (authn.AuthConfig, error) {
		return findCredentials(h.keychain, l.registry, h.limiter.timeout)
	})
	return l
}

func (l *login) roundTrip(req *http.Request, scope string) (*http.Response, error) {
	if scope != "" && l.probeStarted.Swap(true) {
		select {
		case <-l.probe.Done():
		case <-req.Context().Done():
		}
	}
	if l.challenge.Load() == nil {
		resp, err := l.limiter.RoundTrip(req)
		challenged := err == nil && l.learn(req.Context(), resp)
		l.endProbe()
		if !challenged {
			return resp, err
		}
	}
	resp, err := l.authorized(req, scope)
	// Public images need no credentials, so a broken helper matters only now.
	if _, broken := l.credentials(); broken != nil && (errors.Is(err, ErrDenied) || err == nil && refused(resp)) {
		return nil, fmt.Errorf("%w: %s needs credentials; mend Docker's configuration: %s",
			ErrDenied, req.URL.Host, printable(broken.Error()))
	}
	return resp, err
}

// learn stores the challenge in a reply to an anonymous request, and reports whether there is one.
func (l *login) learn(ctx context.Context, resp *http.Response) bool {
	if resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusNotFound {
		l.pingWithCredentials(ctx, resp.Request.URL)
		return l.challenge.Load() != nil
	}
	challenge := parseChallenge(ctx, resp)
	if challenge != nil {
		challenge.Insecure = l.limiter.base.allowsPlain(resp.Request.URL)
		l.challenge.Store(challenge)
	}
	return challenge != nil
}

// pingWithCredentials serves registries that hide private repositories from
// anonymous callers, and challenge them only at /v2/.
func (l *login) pingWithCredentials(ctx context.Context, u *url.URL) {
	if config, _ := l.credentials(); config == (authn.AuthConfig{}) {
		return
	}
	_, _ = l.pings.Do(ctx, "", func() (bool, error) {
		req, err := http.NewRequestWithContext(withConsumer(ctx, nil), http.MethodGet, u.Scheme+"://"+u.Host+"/v2/", nil)
		if err != nil {
			return false, err
		}
		resp, err := l.limiter.RoundTrip(req)
		return err == nil && resp.StatusCode == http.StatusUnauthorized && l.learn(ctx, resp), err
	})
}

func (l *login) authorized(req *http.Request, scope string) (*http.Response, error) {
	config, _ := l.credentials()
	switch {
	case config.RegistryToken != "":
		return l.send(req, "Bearer "+config.RegistryToken)
	case scope != "" && strings.EqualFold(l.challenge.Load().Scheme, "bearer"):
		return l.sendWithToken(req, scope)
	case config.Username != "":
		return l.send(req, "Basic "+base64.StdEncoding.EncodeToString([]byte(config.Username+":"+config.Password)))
	case config.Auth != "":
		return l.send(req, "Basic "+config.Auth)
	}
	return l.limiter.RoundTrip(req)
}

// sendWithToken tries the token at hand, and then one made for this request:
// the first may have expired, or the registry may not honour a shared one.
func (l *login) sendWithToken(req *http.Request, scope string) (*http.Response, error) {
	held, err := l.tokens.get(req.Context(), scope)
	if err != nil {
		return nil, err
	}
	resp, err := l.send(req, "Bearer "+held.token)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode < http.StatusBadRequest {
		held.proven.Store(true)
		return resp, nil
	}
	if resp.StatusCode != http.StatusUnauthorized && !held.unproven() {
		return resp, nil
	}
	var asked string
	if challenge := parseChallenge(req.Context(), resp); challenge != nil {
		asked = challenge.Parameters["scope"]
	}
	fresh, err := l.tokens.renew(req.Context(), scope, asked, held)
	if err != nil {
		return nil, err
	}
	resp, err = l.send(req, "Bearer "+fresh.token)
	if err == nil && resp.StatusCode == http.StatusOK && held.unproven() {
		l.tokens.unbatched.Store(true)
	}
	return resp, err
}

func (l *login) send(req *http.Request, authorization string) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", authorization)
	return l.limiter.RoundTrip(req)
}
