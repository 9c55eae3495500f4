package api

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bumper/bumper/tracker/forge"
)

// Error is a reply that reports a failure.
type Error struct {
	Status  int
	Message string

	limited bool
	wait    time.Duration // 0 when the server does not say
}

func newError(resp *http.Response, body []byte) *Error {
	e := &Error{Status: resp.StatusCode, Message: message(body)}
	now, err := http.ParseTime(resp.Header.Get("Date")) // the server's times are by its own clock
	if err != nil {
		now = time.Now()
	}
	exhausted := resp.Header.Get("X-RateLimit-Remaining") == "0"
	retryAfter := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(retryAfter, 10, 32); err == nil {
		e.wait = max(time.Second, time.Duration(seconds)*time.Second)
	} else if date, err := http.ParseTime(retryAfter); err == nil {
		e.wait = max(time.Second, date.Sub(now))
	} else if reset, err := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil && exhausted {
		e.wait = max(0, time.Unix(reset, 0).Sub(now)) + time.Second
	}
	e.limited = e.Status == http.StatusTooManyRequests ||
		e.Status == http.StatusForbidden && (exhausted || retryAfter != "" || e.Says("rate limit") || e.Says("abuse detection")) ||
		e.Status == http.StatusUnprocessableEntity && e.Says("submitted too quickly")
	return e
}

// message joins the texts of an error reply. Each of its "errors" is a string or an object.
func message(body []byte) string {
	var reply struct {
		Message string
		Errors  []json.RawMessage
	}
	_ = json.Unmarshal(body, &reply) // a proxy's HTML says nothing that the status does not
	texts := []string{reply.Message}
	for _, raw := range reply.Errors {
		var detail struct{ Message, Field, Code string }
		if json.Unmarshal(raw, &detail.Message) != nil {
			_ = json.Unmarshal(raw, &detail)
		}
		if detail.Message == "" {
			detail.Message = detail.Field + " " + detail.Code
		}
		texts = append(texts, detail.Message)
	}
	return Printable(strings.Join(texts, ": "))
}

// Printable makes a server's text one short line, safe for terminals and CI logs.
func Printable(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.500s", strings.Join(words, " "))
}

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
	text := strings.TrimSuffix(fmt.Sprintf("%d %s: %s", e.Status, http.StatusText(e.Status), e.Message), ": ")
	switch {
	case e.limited:
		return "rate limited: " + text
	case e.Status == http.StatusUnauthorized:
		return text + "; the token is wrong or has expired, so set a new one"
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
