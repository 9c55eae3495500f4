package github

import (
	"context"
	"crypto/rsa"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// renewalMargin leaves a token enough life for a slow fetch or push.
const renewalMargin = 15 * time.Minute

// app trades a GitHub App's key for a token of each account where it is installed.
type app struct {
	id     string
	key    *rsa.PrivateKey
	now    func() time.Time
	client *github.Client // as the App itself

	mu     sync.Mutex
	tokens map[string]*github.InstallationToken // by account
}

func newApp(id string, pem []byte, now func() time.Time, connect func(api.Credentials) *github.Client) (*app, error) {
	key, err := jwt.ParseRSAPrivateKeyFromPEM(pem)
	if err != nil {
		return nil, errors.New("the App's private key is not an RSA key in PEM form; use the whole .pem file that GitHub gave you")
	}
	a := &app{id: id, key: key, now: now, tokens: map[string]*github.InstallationToken{}}
	a.client = connect(a.sign)
	return a, nil
}

// sign dates the token back, as GitHub advises against drifting clocks.
func (a *app) sign(context.Context, string) (string, error) {
	signed, err := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
		Issuer:    a.id,
		IssuedAt:  jwt.NewNumericDate(a.now().Add(-time.Minute)),
		ExpiresAt: jwt.NewNumericDate(a.now().Add(9 * time.Minute)),
	}).SignedString(a.key)
	return bearer + signed, err
}

func (a *app) credentials(owner string) api.Credentials {
	owner = strings.ToLower(owner)
	return func(ctx context.Context, rejected string) (string, error) {
		a.mu.Lock()
		defer a.mu.Unlock()
		token := a.tokens[owner]
		if token == nil || bearer+token.GetToken() == rejected || token.GetExpiresAt().Sub(a.now()) < renewalMargin {
			var err error
			if token, err = a.newToken(ctx, owner); err != nil {
				return "", err
			}
			a.tokens[owner] = token
		}
		return bearer + token.GetToken(), nil
	}
}

// anyCredentials are for what is public, which the token of any installation
// can read. An App that is installed nowhere has none.
func (a *app) anyCredentials(preferred string) api.Credentials {
	var chosen netutil.Memo[api.Credentials]
	return func(ctx context.Context, rejected string) (string, error) {
		credentials, err := chosen.Try(ctx, "", func() (api.Credentials, error) { return a.choose(ctx, preferred) })
		if err != nil {
			return "", err
		}
		return credentials(ctx, rejected)
	}
}

func (a *app) choose(ctx context.Context, preferred string) (api.Credentials, error) {
	if preferred != "" {
		if _, err := a.credentials(preferred)(ctx, ""); !errors.Is(err, forge.ErrRefused) {
			return a.credentials(preferred), err
		}
	}
	installations, _, err := pages[*github.Installation](a.client, "app/installations", nil)(ctx)
	for _, installation := range installations {
		if account := installation.GetAccount().GetLogin(); account != "" && installation.SuspendedAt == nil {
			return a.credentials(account), nil
		}
	}
	return api.Fixed(""), err
}

func (a *app) newToken(ctx context.Context, owner string) (*github.InstallationToken, error) {
	installation, _, err := a.client.Apps.FindOrganizationInstallation(ctx, owner)
	if api.AsError(err).Status == http.StatusNotFound {
		installation, _, err = a.client.Apps.FindUserInstallation(ctx, owner)
	}
	if err != nil {
		return nil, fmt.Errorf("check that App %s has this key and is installed for %s: %w", a.id, owner, err)
	}
	token, _, err := a.client.Apps.CreateInstallationToken(api.Repeatable(ctx), installation.GetID(), &github.InstallationTokenOptions{})
	return token, api.Doing(err, "get a token for App %s", a.id)
}
