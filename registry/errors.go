package registry

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/registry/netutil"
)

// The ways in which a lookup fails, for errors.Is. The messages of the errors
// that wrap them add the cause and a remedy.
var (
	ErrNotFound    = errors.New("not found")
	ErrDenied      = errors.New("denied")
	ErrRateLimited = errors.New("rate limited")
	ErrUnreachable = errors.New("unreachable")
)

// ErrWebPage is the ErrUnreachable of a git server in whose place something sends a page, such as a login.
var ErrWebPage = errors.New("a web page in place of git's references")

// errUnsupported marks the refusal of a request's method.
var errUnsupported = errors.New("unsupported request")

func notFound(cause string) error {
	return fmt.Errorf("%w: %s; check the name and the tag", ErrNotFound, cause)
}

func denied(host, cause string) error {
	if host = hostKey(host); host == imagename.DockerHub {
		return fmt.Errorf("%w: %s; check the name, or run docker login", ErrDenied, cause)
	}
	return fmt.Errorf("%w: %s; check the name, or run docker login %s", ErrDenied, cause, host)
}

func rateLimited(cause string) error {
	return fmt.Errorf("%w: %s; try later, log in for a larger quota, or use --mirror", ErrRateLimited, cause)
}

func unreachable(cause string) error {
	return fmt.Errorf("%w: %s; check the network and HTTPS_PROXY, or use --mirror", ErrUnreachable, cause)
}

// unexpectedReply is the error for a reply such as the login page of a proxy.
func unexpectedReply(host, wanted string) error {
	return unreachable(fmt.Sprintf("%s sent something other than %s", host, wanted))
}

// statusError explains a reply other than 200, and is nil for that one.
func statusError(resp *http.Response) error {
	err := transport.CheckError(resp, http.StatusOK)
	if err == nil {
		return nil
	}
	refusal := &transport.Error{StatusCode: resp.StatusCode, Request: resp.Request}
	errors.As(err, &refusal)
	return explain(refusal)
}

func explain(refusal *transport.Error) error {
	host := refusal.Request.URL.Host
	cause := fmt.Sprintf("%s answered %d", host, refusal.StatusCode)
	if len(refusal.Errors) > 0 {
		first := refusal.Errors[0]
		cause += " (" + printable(string(first.Code)+" "+first.Message) + ")"
	}
	switch status := refusal.StatusCode; {
	case status == http.StatusNotFound, status == http.StatusGone:
		return notFound(cause)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return denied(host, cause)
	case status == http.StatusTooManyRequests:
		return rateLimited(cause)
	case status == http.StatusMethodNotAllowed, status == http.StatusNotImplemented:
		return fmt.Errorf("%w: %w", errUnsupported, unreachable(cause))
	case status >= http.StatusInternalServerError:
		return fmt.Errorf("%w: %s; try later, or use --mirror", ErrUnreachable, cause)
	default:
		return unreachable(cause)
	}
}

// printable makes a server's text one short line.
func printable(text string) string { return fmt.Sprintf("%.200s", netutil.OneLine(text)) }

// withoutURL drops the address that http.Client adds to an error: after a
// redirect its query may hold a signature.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}
