package api

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/lists"
)

// Error is a reply that reports a failure.
type Error struct {
	Status  int
	Message string
	Header  http.Header

	limited bool
	wait    time.Duration // 0 when the server does not say
}

func newError(resp *http.Response, body []byte) *Error {
	e := &Error{Status: resp.StatusCode, Message: message(body), Header: resp.Header}
	exhausted := resp.Header.Get("X-RateLimit-Remaining") == "0"
	if wait, given := netutil.RetryAfter(resp.Header); given {
		e.wait = max(time.Second, wait)
	} else if reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil && exhausted {
		e.wait = netutil.Until(resp.Header, time.Unix(reset, 0)) + time.Second
	}
	e.limited = e.Status == http.StatusTooManyRequests ||
		e.Status == http.StatusForbidden && (exhausted || resp.Header.Get("Retry-After") != "" || e.Says("rate limit") || e.Says("abuse detection")) ||
		e.Status == http.StatusUnprocessableEntity && e.Says("submitted too quickly")
	return e
}

// message joins the texts of an error reply.
func message(body []byte) string {
	var reply struct {
		Message, Error json.RawMessage
		Description    json.RawMessage `json:"error_description"`
		Errors         json.RawMessage
	}
	_ = json.Unmarshal(body, &reply) // a proxy's HTML says nothing that the status does not
	return Printable(strings.Join(slices.Concat(texts(reply.Message), texts(reply.Error), texts(reply.Description), texts(reply.Errors)), ": "))
}

// texts reads a string, a list, GitLab's lists by field, or one of GitHub's details.
func texts(raw json.RawMessage) (found []string) {
	var (
		list    []json.RawMessage
		byField map[string][]string
		detail  struct{ Message, Field, Code string }
	)
	switch {
	case json.Unmarshal(raw, &list) == nil:
		return slices.Concat(lists.Map(list, texts)...)
	case json.Unmarshal(raw, &byField) == nil:
		for _, field := range slices.Sorted(maps.Keys(byField)) {
			found = append(found, field+" "+strings.Join(byField[field], ", "))
		}
		return found
	case json.Unmarshal(raw, &detail.Message) == nil, json.Unmarshal(raw, &detail) == nil:
		return []string{cmp.Or(detail.Message, detail.Field+" "+detail.Code)}
	}
	return nil
}

// Printable makes a server's text one short line.
func Printable(text string) string { return fmt.Sprintf("%.500s", netutil.OneLine(text)) }

// Pause is how long to leave the server alone. GitHub asks for a minute where a limit names no time.
func (e *Error) Pause() time.Duration {
	if e.limited && e.wait == 0 {
		return time.Minute
	}
	return e.wait
}

// Says reports whether the message has the text, which must be in lower case.
func (e *Error) Says(text string) bool { return strings.Contains(strings.ToLower(e.Message), text) }

func (e *Error) Error() string {
	text := fmt.Sprint(e.Status, " ", http.StatusText(e.Status))
	if e.Message != "" && e.Message != text { // GitLab repeats the status
		text += ": " + e.Message
	}
	switch {
	case e.limited:
		return "rate limited: " + text
	case e.Status == http.StatusUnauthorized:
		return text + "; the token is wrong or has expired, so set a new one"
	case e.Says("insufficient_scope"):
		return text + "; the token needs the api scope"
	case e.Status == http.StatusForbidden && !e.Says("ip allow list") && !e.Says("saml"): // no permission mends those
		return text + "; the token needs write access to contents, pull requests and issues"
	case e.Status == http.StatusNotFound:
		return text + "; check the name, and that the token may see it"
	}
	return text
}

func (e *Error) Unwrap() error {
	switch {
	case e.limited:
		return forge.ErrRateLimited
	case e.Status == http.StatusUnauthorized:
		return forge.ErrBadToken
	case e.Status/100 == 4 && e.Status != http.StatusRequestTimeout:
		return forge.ErrRefused
	}
	return nil
}

// AsError returns the *Error in err, or an empty one.
func AsError(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return &Error{}
}

// Uncertain reports whether a failure may pass, and leaves open whether the
// server has acted on the request.
func Uncertain(err error) bool {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); err == nil || untrusted {
		return false
	}
	status := AsError(err).Status
	return status == 0 || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError
}
