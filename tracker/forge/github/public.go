package github

import (
	"cmp"
	"errors"
	"net/http"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

// publicClient reaches github.com through base, whichever forge a run works on.
func publicClient(base *http.Client, credentials api.Credentials) *github.Client {
	authorized := *base
	authorized.Transport = publicTransport{cmp.Or(base.Transport, http.DefaultTransport), credentials}
	return github.NewClient(&authorized)
}

// publicTransport sends credentials to api.github.com alone, and turns failures into an *api.Error.
type publicTransport struct {
	next        http.RoundTripper
	credentials api.Credentials
}

func (t publicTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.URL.Scheme != "https" || req.URL.Host != "api.github.com" {
		return t.send(req, "")
	}
	authorization, err := t.credentials(req.Context(), "")
	if err != nil {
		return nil, err
	}
	resp, err := t.send(req, authorization)
	// An organisation's IP allow list or single sign-on refuses tokens, also for what is public.
	if authorization != "" && req.Method == http.MethodGet && api.AsError(err).Status == http.StatusForbidden && errors.Is(err, forge.ErrRefused) {
		return t.send(req, "")
	}
	return resp, err
}

func (t publicTransport) send(req *http.Request, authorization string) (*http.Response, error) {
	if authorization != "" {
		req = req.Clone(req.Context())
		req.Header.Set("Authorization", authorization)
	}
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	return api.ReadReply(req, resp)
}
