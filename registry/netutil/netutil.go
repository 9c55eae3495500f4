// Package netutil has what the clients of registries, forges and git remotes share.
package netutil

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Sleep waits for d, or returns the cause of ctx ending first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// RetryAfter reads the header of that name, in seconds or as a date.
func RetryAfter(header http.Header) (wait time.Duration, given bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return max(0, time.Duration(seconds)*time.Second), true
	}
	at, err := http.ParseTime(value)
	return Until(header, at), err == nil
}

var nextLink = regexp.MustCompile(`(?i)<([^>]*)>[^<]*;\s*rel\s*=\s*(?:"[^"]*)?\bnext\b`)

// NextLink returns the address of a list's next page, as the Link header spells it. Each
// caller decides how much of it to trust, since services get different parts of it wrong.
func NextLink(header http.Header) (address string, given bool) {
	match := nextLink.FindStringSubmatch(strings.Join(header.Values("Link"), ","))
	if match == nil {
		return "", false
	}
	return match[1], true
}

// Until returns the time left until at by the clock of the server that sent header, which may differ from ours.
func Until(header http.Header, at time.Time) time.Duration {
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(0, at.Sub(now))
}

// OneLine makes a server's text safe for one line of a terminal or a CI log.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }), " ")
}
