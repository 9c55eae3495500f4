package api

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/bumper/bumper/tracker/forge"
)

// PublicClient reads upstream projects through base, which retries and knows the
// mirrors. It sends credentials to origin alone, and turns failures into an *Error.
func PublicClient(base *http.Client, origin *url.URL, credentials Credentials) *http.Client {
	client := *base
	client.Transport = publicTransport{cmp.Or(base.Transport, http.DefaultTransport), origin, credentials}
	return &client
}

type publicTransport struct {
	next        http.RoundTripper
	origin      *url.URL
	credentials Credentials
}

func (t publicTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if !sameOrigin(req.URL, t.origin) {
		return t.send(req, "")
	}
	authorization, err := t.credentials(req.Context(), "")
	if err != nil {
		return nil, err
	}
	resp, err := t.send(req, authorization)
	// An IP allow list, single sign-on or a narrow scope refuses a token, also for what is public.
	if authorization != "" && req.Method == http.MethodGet && AsError(err).Status == http.StatusForbidden && errors.Is(err, forge.ErrRefused) {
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
	return ReadReply(req, resp)
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }
