package forgetest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

const (
	appID   = "7"
	appUser = "bumps[bot]"
	userID  = 41 // everybody's
)

// InstallApp makes a GitHub App that is installed everywhere.
func (s *StandIn) InstallApp() (id string, privateKey []byte) {
	s.t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		s.t.Fatal(err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.appKey = &key.PublicKey
	return appID, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
}

// ExpireTokens ends all tokens but Person's. The App can get new ones.
func (s *StandIn) ExpireTokens() {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.users, func(_, user string) bool { return user != Person })
}

// authenticate returns the user, or "".
func (s *StandIn) authenticate(r *http.Request) string {
	if len(r.Header.Values("Authorization")) != 1 {
		return ""
	}
	if _, password, isBasic := r.BasicAuth(); isBasic {
		return s.users[password]
	}
	_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.Contains(r.Pattern, "/app") && !strings.HasSuffix(r.Pattern, "/installation") {
		return s.users[token]
	}
	if s.appKey == nil {
		return ""
	}
	var claims jwt.RegisteredClaims
	_, err := jwt.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return s.appKey, nil }, jwt.WithValidMethods([]string{"RS256"}))
	if err != nil || claims.Issuer != appID || claims.IssuedAt == nil || claims.ExpiresAt == nil || time.Until(claims.ExpiresAt.Time) > 10*time.Minute {
		return ""
	}
	return appUser
}

func (s *StandIn) getUser(c *call) (int, any) {
	if strings.HasSuffix(c.user, "[bot]") {
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	return http.StatusOK, object{"login": c.user}
}

func (s *StandIn) getOtherUser(c *call) (int, any) {
	return http.StatusOK, object{"login": c.PathValue("username"), "id": userID}
}

func (s *StandIn) getInstallation(c *call) (int, any) {
	if isUser(c.PathValue("org")) {
		return notFound()
	}
	return http.StatusOK, object{"id": 1}
}

func (s *StandIn) createToken(*call) (int, any) {
	token := uniqueName("installation")
	s.users[token] = appUser
	return http.StatusCreated, object{"token": token, "expires_at": time.Now().Add(time.Hour).UTC().Format(time.RFC3339)}
}

func isUser(name string) bool { return name == Bot || name == Person }
