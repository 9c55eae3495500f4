package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v50/github"

	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/forge/internal/api"
)

const (
	pageSize = 100
	// cutOffPages is as far as GitHub goes in a search or a list of releases.
	cutOffPages = 10
	maxListed   = cutOffPages * pageSize
)

// pages reads a list whose replies are arrays.
func pages[T any](client *github.Client, path string, query url.Values) api.Page[T] {
	return follow[[]T](client, path, query)
}

// follow asks for each page by the link in the one before. A large list of
// issues refuses page numbers, and go-github v50 cannot send its cursor.
func follow[Reply any](client *github.Client, path string, query url.Values) func(context.Context) (Reply, bool, error) {
	address := strings.TrimSuffix(fmt.Sprintf("%s?page=1&per_page=%d&%s", path, pageSize, query.Encode()), "&")
	return func(ctx context.Context) (Reply, bool, error) {
		var reply, none Reply
		req, err := client.NewRequest(http.MethodGet, address, nil)
		if err != nil {
			return none, false, err
		}
		resp, err := client.Do(ctx, req, &reply)
		if err != nil {
			return none, false, err
		}
		link, given := netutil.NextLink(resp.Header)
		if !given {
			return reply, false, nil
		}
		next, err := req.URL.Parse(link)
		if err != nil {
			return none, false, err
		}
		// Behind a proxy or a mirror the link names another host, which must not get the token.
		if next.Scheme != req.URL.Scheme || !strings.EqualFold(next.Host, req.URL.Host) {
			next = req.URL.ResolveReference(&url.URL{RawQuery: next.RawQuery})
		}
		address = next.String()
		return reply, true, nil
	}
}

func get(ctx context.Context, client *github.Client, address string, reply any) (*github.Response, error) {
	req, err := client.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	return client.Do(ctx, req, reply)
}

// cutOff ends a list before the page that GitHub would refuse.
func cutOff[T any](page api.Page[T]) api.Page[T] {
	count := 0
	return func(ctx context.Context) ([]T, bool, error) {
		items, more, err := page(ctx)
		if err == nil {
			count++
		}
		return items, more && count < cutOffPages, err
	}
}
