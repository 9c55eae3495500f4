package registry

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/registry/netutil"
)

// tagRef matches a line of info/refs in both of git's forms: the smart one has a space
// after the hash, and the dumb one a tab.
var tagRef = regexp.MustCompile(`[0-9a-f]{40}[ \t]refs/tags/([^\s\x00^]+)`)

// GitTags looks up the tags of public git repositories, named "HOST/PATH", over HTTPS.
type GitTags struct {
	client *Client
	tags   netutil.Memo[[]string] // sorted
}

// GitTags returns the client's view of git repositories.
func (c *Client) GitTags() *GitTags { return c.gitTags }

// Tags returns every tag.
func (g *GitTags) Tags(ctx context.Context, repository string) ([]string, error) {
	tags, err := g.tags.Do(ctx, repository, func() (tags []string, err error) {
		host, folder, _ := strings.Cut(repository, "/")
		address := &url.URL{Scheme: "https", Host: host, Path: path.Join("/", folder, "info/refs"), RawQuery: "service=git-upload-pack"}
		target, _ := g.client.mirrors.route(address)
		streamed := withConsumer(publicOnly(ctx), func(body io.Reader) (err error) {
			tags, err = readTagRefs(body)
			return err
		})
		_, err = fetch(streamed, g.client.hostClient(host).limiter, http.MethodGet, target, "*/*")
		if errors.Is(err, ErrDenied) && !errors.Is(err, errLocalAddress) {
			err = fmt.Errorf("%w: %s is private or not there, and bumper sends that host no credentials", ErrDenied, repository)
		}
		return tags, err
	})
	return slices.Clone(tags), err
}

func readTagRefs(body io.Reader) (tags []string, err error) {
	lines := bufio.NewScanner(body)
	for lines.Scan() {
		if match := tagRef.FindSubmatch(lines.Bytes()); match != nil {
			tags = append(tags, string(match[1]))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, nil // a web page
	}
	slices.Sort(tags)
	return slices.Compact(tags), lines.Err()
}

// Inspect only tells that a tag is there: a list of references has no dates.
func (g *GitTags) Inspect(ctx context.Context, repository, tag string) (Image, error) {
	tags, err := g.Tags(ctx, repository)
	if err == nil && !slices.Contains(tags, tag) {
		err = notFound(fmt.Sprintf("%s has no tag %q", repository, tag))
	}
	return Image{}, err
}

// Digest is empty for a tag that exists.
func (g *GitTags) Digest(ctx context.Context, repository, tag string) (string, error) {
	_, err := g.Inspect(ctx, repository, tag)
	return "", err
}
