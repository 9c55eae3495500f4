package registry

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/registry/netutil"
)

const (
	pageSize = 1000 // ECR refuses more
	maxPages = 20_000
	maxTags  = 1_000_000
	// maxIdlePages is how many pages in a row may bring no new tag.
	maxIdlePages = 10
)

// listing is a repository's tags, and the upload times that came with them.
type listing struct {
	tags     []string
	uploaded map[string]time.Time // by digest
}

type tagPage struct {
	Name *string  `json:"name"`
	Tags []string `json:"tags"`
	// Manifest is an addition of Google's registries.
	Manifest map[string]struct {
		Uploaded json.Number `json:"timeUploadedMs"`
	} `json:"manifest"`
}

// Tags returns every tag of a repository, in the registry's order.
func (c *Client) Tags(ctx context.Context, repository string) ([]string, error) {
	repo, err := c.locate(repository)
	if err != nil {
		return nil, err
	}
	all, err := c.listings.Do(ctx, repo.String(), func() (listing, error) { return repo.list(ctx) })
	return slices.Clone(all.tags), err
}

func (r repository) list(ctx context.Context) (listing, error) {
	all := listing{uploaded: map[string]time.Time{}}
	seen := map[string]bool{}
	address := r.tagsAfter("")
	for pages, idle := 0, 0; address != nil; pages++ {
		switch {
		case idle == maxIdlePages:
			return listing{}, unreachable(address.Host + " repeats the pages of its tag list")
		case pages == maxPages:
			return listing{}, fmt.Errorf("the tag list is over the limit of %d pages", maxPages)
		}
		answer, err := fetch(ctx, r.client, http.MethodGet, address, "application/json")
		if err != nil {
			return listing{}, err
		}
		var page tagPage
		if json.Unmarshal(answer.body, &page) != nil || page.Name == nil && page.Tags == nil {
			return listing{}, unexpectedReply(answer.from.Host, "a tag list")
		}
		if len(all.tags)+len(page.Tags) > maxTags {
			return listing{}, fmt.Errorf("the tag list is over the limit of %d tags", maxTags)
		}
		if idle++; all.add(page, seen) {
			idle = 0
		}
		address = nextPage(answer)
		// The spec lets a registry cut the list at n and send no link.
		if address == nil && len(page.Tags) == pageSize && idle == 0 {
			address = r.tagsAfter(page.Tags[pageSize-1])
		}
	}
	return all, nil
}

// add reports whether the page brought a new tag.
func (l *listing) add(page tagPage, seen map[string]bool) bool {
	before := len(l.tags)
	for _, tag := range page.Tags {
		// Whatever else a server sends could not be pulled, and must not reach a file or a terminal.
		if !seen[tag] && imagename.IsTag(tag) {
			seen[tag] = true
			l.tags = append(l.tags, tag)
		}
	}
	for digest, times := range page.Manifest {
		if ms, err := times.Uploaded.Int64(); err == nil {
			l.uploaded[digest] = realTime(time.UnixMilli(ms))
		}
	}
	return len(l.tags) > before
}

func (r repository) tagsAfter(last string) *url.URL {
	query := url.Values{"n": {strconv.Itoa(pageSize)}}
	if last != "" {
		query.Set("last", last)
	}
	address := r.api.JoinPath("tags", "list")
	address.RawQuery = query.Encode()
	return address
}

// nextPage takes only the query of a link to another page of the list. A server
// behind a proxy may not know its own host or scheme, and Artifactory and Nexus
// get the path wrong, which can lead to the tags of another repository.
func nextPage(answer reply) *url.URL {
	address, given := netutil.NextLink(answer.header)
	if !given {
		return nil
	}
	next := *answer.from
	link, err := next.Parse(address)
	if err == nil && link.Host == next.Host && !strings.HasSuffix(link.Path, "/tags/list") {
		next.Path, next.RawPath = link.Path, link.RawPath
	}
	_, next.RawQuery, _ = strings.Cut(address, "?")
	return &next
}
