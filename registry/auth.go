package registry

import (
	"context"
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
)

// scoutTime is how long other requests wait for the first one to a host, which
// may be slow for reasons of its own.
const scoutTime = time.Second

var repositoryPath = regexp.MustCompile(`^/v2/(.+)/(?:tags|manifests|blobs)/[^/]+$`)

// authorizer answers challenges. It sits below redirects, so each host on the
// way gets its own credentials and no other's.
type authorizer struct {
	lane     *lane
	wire     *wire
	keychain authn.Keychain
	logins   perHost[*login]
}

func (a *authorizer) RoundTrip(req *http.Request) (*http.Response, error) {
	area, scope := req.URL.Host, ""
	if match := repositoryPath.FindStringSubmatch(req.URL.Path); match != nil {
		// A host may guard its registry and its chart indexes in different ways.
		area, scope = area+"/v2/", "repository:"+match[1]+":pull"
	}
	return a.logins.get(area, func() *login { return a.newLogin(req.URL) }).roundTrip(req, scope)
}

// login is what is known of how one host authenticates. There is no ping: the
// first real request draws the challenge, if there is one.
type login struct {
	lane      http.RoundTripper
	registry  name.Registry
	plain     bool // its token service may use plain HTTP
	challenge atomic.Pointer[transport.Challenge]
	// credentials asks the keychain, and with it any helper program, once.
	credentials func() (authn.AuthConfig, error)
	scouting    atomic.Bool
	scouted     context.Context
	endScouting func()
	pings       memo[bool]
	tokens      tokens
}

func (a *authorizer) newLogin(u *url.URL) *login {
	l := &login{lane: a.lane, plain: a.wire.allowsPlain(u)}
	l.registry, _ = name.NewRegistry(u.Host) // the host of a parsed URL is valid
	l.scouted, l.endScouting = context.WithTimeout(context.Background(), scoutTime)
	l.tokens.exchange = l.exchange
	l.credentials = sync.OnceValues(func() (authn.AuthConfig, error) {
		return findCredentials(a.keychain, l.registry, a.lane.timeout)
	})
	return l
}

func (l *login) roundTrip(req *http.Request, scope string) (*http.Response, error) {
	if scope != "" && l.scouting.Swap(true) {
		select {
		case <-l.scouted.Done():
		case <-req.Context().Done():
		}
	}
	if l.challenge.Load() == nil {
		resp, err := l.lane.RoundTrip(req)
		challenged := err == nil && l.learn(req.Context(), resp)
		l.endScouting()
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

// learn reports whether a reply to an anonymous request calls for credentials.
func (l *login) learn(ctx context.Context, resp *http.Response) bool {
	if resp.StatusCode == http.StatusForbidden || resp.StatusCode == http.StatusNotFound {
		l.pingWithCredentials(ctx, resp.Request.URL)
		return l.challenge.Load() != nil
	}
	challenge := parseChallenge(ctx, resp)
	if challenge != nil {
		challenge.Insecure = l.plain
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
	_, _ = l.pings.do(ctx, "", func() (bool, error) {
		req, err := http.NewRequestWithContext(withConsumer(ctx, nil), http.MethodGet, u.Scheme+"://"+u.Host+"/v2/", nil)
		if err != nil {
			return false, err
		}
		resp, err := l.lane.RoundTrip(req)
		return err == nil && resp.StatusCode == http.StatusUnauthorized && l.learn(ctx, resp), err
	})
}

func (l *login) authorized(req *http.Request, scope string) (*http.Response, error) {
	config, _ := l.credentials()
	switch {
	case config.RegistryToken != "":
		return l.sendBearer(req, config.RegistryToken)
	case scope != "" && strings.EqualFold(l.challenge.Load().Scheme, "bearer"):
		return l.sendWithToken(req, scope)
	case config.Username != "":
		req = req.Clone(req.Context())
		req.SetBasicAuth(config.Username, config.Password)
	case config.Auth != "":
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", "Basic "+config.Auth)
	}
	return l.lane.RoundTrip(req)
}

// sendWithToken tries the token at hand, and then one made for this request:
// the first may have expired, or the registry may not honour a shared one.
func (l *login) sendWithToken(req *http.Request, scope string) (*http.Response, error) {
	held, err := l.tokens.get(req.Context(), scope)
	if err != nil {
		return nil, err
	}
	resp, err := l.sendBearer(req, held.token)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode < http.StatusBadRequest {
		held.proven.Store(true)
		return resp, nil
	}
	if resp.StatusCode != http.StatusUnauthorized && !held.doubtful() {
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
	resp, err = l.sendBearer(req, fresh.token)
	if err == nil && resp.StatusCode == http.StatusOK && held.doubtful() {
		l.tokens.singly.Store(true)
	}
	return resp, err
}

func (l *login) sendBearer(req *http.Request, token string) (*http.Response, error) {
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+token)
	return l.lane.RoundTrip(req)
}
