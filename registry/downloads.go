package registry

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bumper/bumper/registry/netutil"
)

const (
	maxDownload      = 1 << 30
	downloadDeadline = 10 * time.Minute
)

// Downloads fetches the files that a repository names by URL: over HTTPS, through the mirrors,
// without credentials, and from public addresses or allowed hosts only. What it refuses is ErrDenied.
type Downloads struct {
	client *Client
	sums   netutil.Memo[[]string]
}

// Downloads returns the client's view of files on the web.
func (c *Client) Downloads() *Downloads { return c.downloads }

// Exists asks for a file without downloading it. A server that will not say is taken to have it.
func (d *Downloads) Exists(ctx context.Context, address string) (bool, error) {
	_, err := d.fetch(ctx, http.MethodHead, address)
	switch {
	case errors.Is(err, ErrNotFound):
		return false, nil
	case errors.Is(err, errUnsupported):
		return true, nil
	}
	return err == nil, err
}

// Sums returns the SHA-256 and the SHA-512, in hexadecimal, of a file of 1 GiB at most.
func (d *Downloads) Sums(ctx context.Context, address string) ([]string, error) {
	return d.sums.Try(ctx, address, func() (sums []string, err error) {
		if sums = d.cachedSums(address); sums != nil {
			return sums, nil
		}
		progress := &progressWriter{report: d.client.opts.Downloading, name: path.Base(address)}
		defer progress.end()
		streamed := withConsumer(withReplyLimit(ctx, maxDownload), func(body io.Reader) (err error) {
			progress.written = 0
			sums, err = sumsOf(io.TeeReader(body, progress))
			return err
		})
		if _, err := d.fetch(streamed, http.MethodGet, address); err != nil {
			return nil, err
		}
		d.cacheSums(address, sums)
		return sums, nil
	})
}

// Read returns a file of 8 MiB at most.
func (d *Downloads) Read(ctx context.Context, address string) ([]byte, error) {
	if sums := d.cachedSums(address); sums != nil {
		if body, ok := d.client.cache.read(v1.Hash{Algorithm: "sha256", Hex: sums[0]}); ok {
			return body, nil
		}
	}
	body, err := d.fetch(withReplyLimit(ctx, maxDocument), http.MethodGet, address)
	if err != nil {
		return nil, err
	}
	sums, err := sumsOf(bytes.NewReader(body))
	d.client.cache.write(v1.Hash{Algorithm: "sha256", Hex: sums[0]}, body)
	d.cacheSums(address, sums)
	return body, err
}

func sumsOf(content io.Reader) ([]string, error) {
	short, long := sha256.New(), sha512.New()
	_, err := io.Copy(io.MultiWriter(short, long), content)
	return []string{fmt.Sprintf("%x", short.Sum(nil)), fmt.Sprintf("%x", long.Sum(nil))}, err
}

// cacheFile is named for the address after mirrors, since another mirror may have other bytes.
func (d *Downloads) cacheFile(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		target, _ := d.client.mirrors.route(parsed)
		address = target.String()
	}
	return d.client.cache.path("downloads", fmt.Sprintf("%x", sha256.Sum256([]byte(address))))
}

var bothSums = regexp.MustCompile(`^[0-9a-f]{64} [0-9a-f]{128}$`)

func (d *Downloads) cachedSums(address string) []string {
	if file := d.cacheFile(address); d.client.cache.touch(file) {
		if content, _ := os.ReadFile(file); bothSums.Match(content) { // a damaged file is only a miss
			return strings.Fields(string(content))
		}
	}
	return nil
}

func (d *Downloads) cacheSums(address string, sums []string) {
	d.client.cache.put(d.cacheFile(address), []byte(strings.Join(sums, " ")))
}

func (d *Downloads) fetch(ctx context.Context, method, address string) ([]byte, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil {
		return nil, fmt.Errorf("%w: bumper downloads only from https addresses without a password", ErrDenied)
	}
	limited, cancel := context.WithTimeout(publicOnly(ctx), downloadDeadline)
	defer cancel()
	target, _ := d.client.mirrors.route(parsed)
	req, err := http.NewRequestWithContext(limited, method, target.String(), nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	// Some servers call a .tgz gzip-encoded, and the transport would then unpack it.
	req.Header.Set("Accept-Encoding", "identity")
	// Long downloads have a limiter of their own, and take no turns from the host's lookups.
	client := http.Client{Transport: d.client.hostClient("downloads." + parsed.Host).limiter, CheckRedirect: d.routeRedirect}
	resp, err := client.Do(req)
	switch err = withoutURL(err); {
	case errors.Is(err, errTooLarge):
		return nil, fmt.Errorf("%w: %w", ErrDenied, err)
	case err != nil && ctx.Err() == nil && limited.Err() != nil:
		return nil, unreachable(fmt.Sprintf("%s was not done after %v", target.Host, downloadDeadline))
	case err != nil:
		return nil, err
	}
	defer resp.Body.Close()
	// A bucket answers 403 for a file that it lacks.
	if refused(resp) || resp.StatusCode == http.StatusNotFound {
		return nil, fmt.Errorf("%w: %s answered %d", ErrNotFound, target.Host, resp.StatusCode)
	}
	if err := statusError(resp); err != nil {
		return nil, err
	}
	return io.ReadAll(resp.Body)
}

// routeRedirect keeps every hop on the mirrors: a release's files are on another host than its pages.
func (d *Downloads) routeRedirect(req *http.Request, via []*http.Request) error {
	if err := limitRedirects(via); err != nil {
		return err
	}
	req.Header.Del("Referer")
	if req.URL.User = nil; !d.client.mirrors.isTarget(req.URL.Host) {
		req.URL, _ = d.client.mirrors.route(req.URL)
	}
	return nil
}

type progressWriter struct {
	report  func(file string, bytes int)
	name    string
	written int
}

func (w *progressWriter) Write(p []byte) (int, error) {
	before := w.written
	if w.written += len(p); w.report != nil && w.written>>20 > before>>20 {
		w.report(w.name, w.written)
	}
	return len(p), nil
}

func (w *progressWriter) end() {
	if w.report != nil {
		w.report("", 0)
	}
}
