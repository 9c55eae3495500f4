package registry

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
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
var (
	tagRef   = regexp.MustCompile(`([0-9a-f]{40})[ \t]refs/tags/([^\s\x00^]+)`)
	commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// GitTags looks up the tags of public git repositories, named "HOST/PATH", over HTTPS.
type GitTags struct {
	client *Client
	tags   netutil.Memo[map[string]string] // commits by tag
}

// GitTags returns the client's view of git repositories.
func (c *Client) GitTags() *GitTags { return c.gitTags }

// Tags returns every tag, sorted.
func (g *GitTags) Tags(ctx context.Context, repository string) ([]string, error) {
	commits, err := g.commits(ctx, repository)
	return slices.Sorted(maps.Keys(commits)), err
}

func (g *GitTags) commits(ctx context.Context, repository string) (map[string]string, error) {
	return g.tags.Do(ctx, repository, func() (tags map[string]string, err error) {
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
}

func readTagRefs(body io.Reader) (map[string]string, error) {
	commits := map[string]string{}
	lines := bufio.NewScanner(body)
	for lines.Scan() {
		// An annotated tag has a second line, NAME^{}, with its commit.
		if match := tagRef.FindSubmatch(lines.Bytes()); match != nil {
			commits[string(match[2])] = string(match[1])
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return nil, nil // a web page
	}
	return commits, lines.Err()
}

// Inspect only tells a tag's commit: a list of references has no dates. A commit is taken as it is.
func (g *GitTags) Inspect(ctx context.Context, repository, reference string) (Image, error) {
	if commitID.MatchString(reference) {
		return Image{Digest: reference}, nil
	}
	commit, err := g.Digest(ctx, repository, reference)
	return Image{Digest: commit}, err
}

// Digest returns the commit of a tag.
func (g *GitTags) Digest(ctx context.Context, repository, tag string) (string, error) {
	commits, err := g.commits(ctx, repository)
	if err == nil && commits[tag] == "" {
		err = notFound(fmt.Sprintf("%s has no tag %q", repository, tag))
	}
	return commits[tag], err
}
