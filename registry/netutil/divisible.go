package netutil

import (
	"context"
	"errors"
)

// ErrTooHeavy is how a divisible request fails when the server cannot make or send its reply in time.
var ErrTooHeavy = errors.New("the reply takes too long")

type divisibleKey struct{}

// Divisible marks the requests that their caller can make for less. One that times out is then not repeated as it is.
func Divisible(ctx context.Context) context.Context {
	return context.WithValue(ctx, divisibleKey{}, true)
}

// IsDivisible reports whether Divisible has marked ctx.
func IsDivisible(ctx context.Context) bool { return ctx.Value(divisibleKey{}) != nil }
