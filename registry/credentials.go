package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

// findCredentials has a timeout of its own, since a credential helper cannot be
// cancelled and may wait for a prompt that nobody sees.
func findCredentials(keychain authn.Keychain, host name.Registry, timeout time.Duration) (authn.AuthConfig, error) {
	var config *authn.AuthConfig
	done := make(chan error, 1)
	go func() {
		authenticator, err := keychain.Resolve(host)
		if err == nil {
			config, err = authenticator.Authorization()
		}
		done <- err
	}()
	select {
	case err := <-done:
		return *cmp.Or(config, &authn.AuthConfig{}), err
	case <-time.After(timeout):
		return authn.AuthConfig{}, fmt.Errorf("the credential helper gave no answer in %s", timeout)
	}
}

// exchange trades the credentials, if there are any, for a token.
func (l *login) exchange(ctx context.Context, scopes []string) (string, error) {
	authenticator := authn.Anonymous
	if config, _ := l.credentials(); config != (authn.AuthConfig{}) {
		authenticator = authn.FromConfig(config)
	}
	ctx = withReplyLimit(withConsumer(ctx, nil), maxDocument)
	token, err := transport.Exchange(ctx, l.registry, authenticator, l.limiter, scopes, l.challenge.Load())
	if err == nil {
		return cmp.Or(token.AccessToken, token.Token), nil
	}
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		refusal.Request = &http.Request{URL: &url.URL{Host: l.registry.RegistryStr()}} // where to log in
		return "", explain(refusal)
	}
	if _, ok := errors.AsType[*url.Error](err); ok {
		return "", withoutURL(err)
	}
	if strings.HasPrefix(err.Error(), "invalid realm") {
		return "", unreachable(l.registry.RegistryStr() + ": " + printable(err.Error()))
	}
	// The library's message would quote the reply, which may hold a secret.
	return "", unexpectedReply("the token service of "+l.registry.RegistryStr(), "a token")
}

func refused(resp *http.Response) bool {
	return resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden
}

// parseChallenge returns nil if the reply has none. go-containerregistry offers
// its parser only through Ping, so Ping is handed the reply that we have.
func parseChallenge(ctx context.Context, resp *http.Response) *transport.Challenge {
	if resp.StatusCode != http.StatusUnauthorized {
		return nil
	}
	anywhere, _ := name.NewRegistry(name.DefaultRegistry)
	challenge, _ := transport.Ping(ctx, anywhere, roundTripFunc(func(*http.Request) (*http.Response, error) {
		return &http.Response{StatusCode: resp.StatusCode, Header: resp.Header, Body: http.NoBody}, nil
	}))
	if challenge == nil || challenge.Scheme == "" {
		return nil
	}
	return challenge
}

type roundTripFunc func(*http.Request) (*http.Response, error)

func (f roundTripFunc) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }
