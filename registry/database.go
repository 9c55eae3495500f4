package registry

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// Database returns a file of 64 MiB at most from an address that the operator named. It goes through
// the mirrors, unless it is on one or on this machine. A copy in the cache is used if the server confirms it.
func (c *Client) Database(ctx context.Context, address *url.URL) ([]byte, error) {
	target := address
	if !isLoopback(address) && !c.mirrors.isTarget(address.Host) {
		target, _ = c.mirrors.route(address)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	etag, kept := c.cache.readTagged(target.Redacted())
	if etag != "" {
		req.Header.Set("If-None-Match", etag)
	}
	resp, err := followRedirects(c.hostClient("downloads."+address.Host).limiter, req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode == http.StatusNotModified && etag != "":
		return kept, nil
	case resp.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%s answered %d", target.Host, resp.StatusCode)
	}
	body, err := io.ReadAll(resp.Body)
	if etag = resp.Header.Get("ETag"); err == nil && etag != "" {
		c.cache.writeTagged(target.Redacted(), etag, body)
	}
	return body, err
}

// LeavesMirrors reports whether there are mirrors, and yet a request for the address would go to none of them.
func (c *Client) LeavesMirrors(address *url.URL) bool {
	_, isMirrored := c.mirrors.route(address)
	return len(c.mirrors) > 0 && !isMirrored
}

// writeTagged keeps one copy for an address, after a line with its digest and its ETag.
func (c *cache) writeTagged(address, etag string, body []byte) {
	digest, _, _ := v1.SHA256(bytes.NewReader(body)) // it is in memory
	c.put(c.seenPath(address), append([]byte(digest.String()+" "+etag+"\n"), body...))
}

func (c *cache) readTagged(address string) (etag string, body []byte) {
	if !c.seen(address) {
		return "", nil
	}
	content, _ := os.ReadFile(c.seenPath(address)) // what is missing fails the check below
	line, body, _ := bytes.Cut(content, []byte("\n"))
	stated, etag, _ := strings.Cut(string(line), " ")
	if digest, err := v1.NewHash(stated); err != nil || !matches(digest, body) {
		return "", nil
	}
	return etag, body
}
