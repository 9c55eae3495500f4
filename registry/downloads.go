package registry

import (
	"bytes"
	"context"
	"crypto/md5"  //nolint:gosec // only to recognise a sum that a tree has
	"crypto/sha1" //nolint:gosec // the same
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/bumper/bumper/registry/netutil"
)

const (
	maxDownload      = 1 << 30
	downloadDeadline = 10 * time.Minute
	// sniffLength is how much of a download is read to tell what it is.
	sniffLength = 4 << 10
)

// Downloads fetches the files that a repository names by URL: over HTTPS, through the mirrors,
// without credentials, and from public addresses or allowed hosts only. What it refuses is ErrDenied.
type Downloads struct {
	client *Client
	sums   netutil.Memo[Sums]
}

// Downloads returns the client's view of files on the web.
func (c *Client) Downloads() *Downloads { return c.downloads }

// Exists asks for a file without downloading it.
func (d *Downloads) Exists(ctx context.Context, address string) (bool, error) {
	_, err := d.fetch(ctx, http.MethodHead, address)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// Sums are those of one download.
type Sums struct {
	// Values has the SHA-256, SHA-512, SHA-384, SHA-1 and MD5, in hexadecimal.
	Values []string
	IsText bool
}

// Sums streams a file of 1 GiB at most. Nothing is kept between runs, since a project may replace a file.
func (d *Downloads) Sums(ctx context.Context, address string) (Sums, error) {
	return d.sums.Try(ctx, address, func() (Sums, error) {
		var (
			start  []byte
			values []string
		)
		progress := &progressWriter{report: d.client.opts.Downloading, name: path.Base(address)}
		defer progress.end()
		streamed := withConsumer(withReplyLimit(ctx, maxDownload), func(body io.Reader) (err error) {
			progress.written = 0
			if start, err = io.ReadAll(io.LimitReader(body, sniffLength)); err == nil {
				values, err = sumsOf(io.TeeReader(io.MultiReader(bytes.NewReader(start), body), progress))
			}
			return err
		})
		if _, err := d.fetch(streamed, http.MethodGet, address); err != nil {
			return Sums{}, err
		}
		if err := checkDownload(start); err != nil {
			return Sums{}, err
		}
		return Sums{values, strings.HasPrefix(http.DetectContentType(start), "text/")}, nil
	})
}

// Read returns a file of 8 MiB at most.
func (d *Downloads) Read(ctx context.Context, address string) ([]byte, error) {
	body, err := d.fetch(withReplyLimit(ctx, maxDocument), http.MethodGet, address)
	if err == nil {
		err = checkDownload(body)
	}
	if err != nil {
		return nil, err
	}
	return body, nil
}

// errorPage matches the start of HTML, and of the XML with which a bucket reports an error.
var errorPage = regexp.MustCompile(`(?is)^\x{feff}?\s*(<\?xml.*?\?>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body|title|meta|script|div|h1|p|error)\b`)

// checkDownload refuses what some servers send, with status 200, for a file that they lack.
func checkDownload(content []byte) error {
	switch start := content[:min(len(content), sniffLength)]; {
	case len(bytes.TrimSpace(start)) == 0:
		return fmt.Errorf("%w: the reply is empty", ErrNotFound)
	case errorPage.Match(start):
		return fmt.Errorf("%w: the reply is a web page", ErrNotFound)
	}
	return nil
}

func sumsOf(content io.Reader) (values []string, _ error) {
	hashes := []hash.Hash{sha256.New(), sha512.New(), sha512.New384(), sha1.New(), md5.New()} //nolint:gosec // see the imports
	var writers []io.Writer
	for _, each := range hashes {
		writers = append(writers, each)
	}
	_, err := io.Copy(io.MultiWriter(writers...), content)
	for _, each := range hashes {
		values = append(values, hex.EncodeToString(each.Sum(nil)))
	}
	return values, err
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
