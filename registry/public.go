package registry

import (
	"context"
)

// Public asks upstreams that were only guessed. It sends no credentials, and dials no private address.
type Public struct{ client *Client }

// Public returns such a view, with the client's mirrors.
func (c *Client) Public() *Public {
	opts := c.opts
	opts.Keychain = nil
	anonymous, _ := New(opts)     // the options were checked when c was made
	anonymous.gitTags = c.gitTags // which is anonymous already
	return &Public{anonymous}
}

// ImageTags lists an image's tags.
func (p *Public) ImageTags(ctx context.Context, image string) ([]string, error) {
	return p.client.Tags(publicOnly(ctx), image)
}

// ChartVersions lists a chart's versions.
func (p *Public) ChartVersions(ctx context.Context, chart string) ([]string, error) {
	return p.client.Charts().Tags(publicOnly(ctx), chart)
}

// GitTags lists a repository's tags, which takes none of a forge's quota.
func (p *Public) GitTags(ctx context.Context, repository string) ([]string, error) {
	return p.client.GitTags().Tags(ctx, repository)
}
