package forge

import (
	"context"
	"net/http"
	"time"
)

// Network is how a Host reaches its server. The zero value is ready for use.
type Network struct {
	Transport http.RoundTripper
	// Timeout is for one try of one request, reply included: a minute unless set.
	Timeout time.Duration
	Now     func() time.Time
	Sleep   func(context.Context, time.Duration) error
	// Waiting, if set, is told of each pause that a rate limit forces.
	Waiting func(time.Duration)
}
