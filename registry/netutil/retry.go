package netutil

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// GitAgent is the User-Agent for git's protocol. At an address without ".git", GitHub answers only one that begins so.
const GitAgent = "git/bumper"

// tryAgain asks Retry for another attempt, after a pause.
type tryAgain struct{ pause time.Duration }

func (tryAgain) Error() string { return "try again" }

// TryAgain is what an attempt returns in place of its failure if another is worth making.
func TryAgain(pause time.Duration) error { return tryAgain{pause} }

// Retry hands attempt a fresh copy of req until it returns anything but TryAgain. Which failures
// are worth that, and how long to pause, is for the caller to say: services differ in it.
func Retry(req *http.Request, sleep func(context.Context, time.Duration) error, attempt func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	for {
		sent, err := Copy(req)
		if err != nil {
			return nil, err
		}
		if req.UserAgent() != GitAgent {
			sent.Header.Set("User-Agent", "bumper")
		}
		resp, err := attempt(sent)
		again, isWanted := errors.AsType[tryAgain](err)
		if !isWanted {
			return resp, err
		}
		if again.pause > 0 {
			if err := sleep(req.Context(), again.pause); err != nil {
				return nil, err
			}
		}
	}
}

// Copy returns a request that can be sent although req has been.
func Copy(req *http.Request) (copied *http.Request, err error) {
	copied = req.Clone(req.Context())
	if req.GetBody != nil {
		copied.Body, err = req.GetBody()
	}
	return copied, err
}
