package model

import (
	"errors"
	"strings"

	"github.com/bumper/bumper/registry"
)

// Failure is why the answer for a component is unknown.
type Failure struct {
	// Upstream is set when the failure is about one of several upstreams, or a new home.
	Upstream string
	Kind     FailureKind
	Cause    string
}

// FailureKind is as much of a failure as anyone may be told: its cause can name
// the operator's mirrors. It is empty for one that is no lookup's.
type FailureKind string

// UpstreamError is the failed lookup of one upstream.
type UpstreamError struct {
	Upstream string
	Err      error
}

func (e *UpstreamError) Error() string { return e.Upstream + ": " + e.Err.Error() }
func (e *UpstreamError) Unwrap() error { return e.Err }

// kindOf tells how a lookup failed.
func kindOf(err error) FailureKind {
	for _, kind := range []error{registry.ErrDenied, registry.ErrNotFound, registry.ErrRateLimited, registry.ErrUnreachable} {
		if errors.Is(err, kind) {
			return FailureKind(kind.Error())
		}
	}
	return ""
}

// Fail records that the answer for a component is unknown.
func Fail(c *Component, err error) {
	c.Status, c.Reason, c.Failure = Failed, err.Error(), &Failure{Kind: kindOf(err), Cause: err.Error()}
	if one, ok := errors.AsType[*UpstreamError](err); ok {
		c.Failure.Upstream, c.Failure.Cause = one.Upstream, one.Err.Error()
	}
}

// IsAbsent tells whether a failed lookup means that an upstream is not there. GitHub
// denies only a bad token, while other hosts also deny what they do not have.
func IsAbsent(upstream string, err error) bool {
	return errors.Is(err, registry.ErrNotFound) || errors.Is(err, registry.ErrDenied) && !strings.HasPrefix(upstream, "github.com/")
}

// MayPass tells a failure that a later run may not meet.
func MayPass(err error) bool {
	return errors.Is(err, registry.ErrUnreachable) || errors.Is(err, registry.ErrRateLimited)
}
