package registry

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/registry/netutil"
)

// Charts looks Helm charts up. A chart is named "https://HOST/PATH/NAME" in a
// repository with an index.yaml, and like an image in an OCI registry.
type Charts struct {
	client   *Client
	indexes  netutil.Memo[*chartIndex]
	versions netutil.Memo[[]chartVersion]
}

// Charts returns the client's view of Helm charts.
func (c *Client) Charts() *Charts { return c.charts }

// Tags returns every version of a chart.
func (c *Charts) Tags(ctx context.Context, chart string) ([]string, error) {
	if name, ok := ociChart(chart); ok {
		tags, err := c.client.Tags(ctx, name)
		for i, tag := range tags {
			tags[i] = strings.ReplaceAll(tag, "_", "+")
		}
		return tags, err
	}
	versions, err := c.indexed(ctx, chart)
	var tags []string
	for _, v := range versions {
		tags = append(tags, v.Version)
	}
	return tags, err
}

// Inspect describes one version of a chart. It has no platforms.
func (c *Charts) Inspect(ctx context.Context, chart, version string) (Image, error) {
	if name, ok := ociChart(chart); ok {
		return c.client.Inspect(ctx, name, chartTag(version))
	}
	entry, err := c.entry(ctx, chart, version)
	if err != nil {
		return Image{}, err
	}
	return entry.image(), nil
}

func (c *Charts) entry(ctx context.Context, chart, version string) (chartVersion, error) {
	versions, err := c.indexed(ctx, chart)
	if err != nil {
		return chartVersion{}, err
	}
	i := slices.IndexFunc(versions, func(v chartVersion) bool { return v.Version == version })
	if i < 0 {
		return chartVersion{}, notFound(fmt.Sprintf("the chart index has no version %q", version))
	}
	return versions[i], nil
}

// Digest returns the digest of a chart's manifest or, from an index, of its archive.
func (c *Charts) Digest(ctx context.Context, chart, version string) (string, error) {
	if name, ok := ociChart(chart); ok {
		return c.client.Digest(ctx, name, chartTag(version))
	}
	image, err := c.Inspect(ctx, chart, version)
	return image.Digest, err
}

// Signed is Client.Signed for a chart in a registry. One in an index has no such signature.
func (c *Charts) Signed(ctx context.Context, chart, digest string) (bool, error) {
	if name, ok := ociChart(chart); ok {
		return c.client.Signed(ctx, name, digest)
	}
	return false, nil
}

func ociChart(chart string) (name string, ok bool) {
	name = strings.TrimPrefix(chart, "oci://")
	return name, !strings.Contains(name, "://")
}

// chartTag spells a version as Helm does in a registry, where a tag has no "+".
func chartTag(version string) string { return strings.ReplaceAll(version, "+", "_") }

func (c *Charts) indexed(ctx context.Context, chart string) ([]chartVersion, error) {
	return c.versions.Do(ctx, chart, func() ([]chartVersion, error) {
		address, err := url.Parse(chart)
		if err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
			return nil, fmt.Errorf("%w: only https and oci chart repositories can be read", ErrUnreachable)
		}
		name := path.Base(address.Path)
		address.Path, address.RawPath = path.Join("/", path.Dir(address.Path), "index.yaml"), ""
		index, err := c.indexes.Do(ctx, address.String(), func() (*chartIndex, error) {
			target, _ := c.client.mirrors.route(address)
			var index *chartIndex
			streamed := withConsumer(withReplyLimit(ctx, maxIndex), func(body io.Reader) (err error) {
				index, err = readChartIndex(target.Host, body)
				return err
			})
			_, err := fetch(streamed, c.client.hostClient(address.Host), http.MethodGet, target, "*/*")
			return index, err
		})
		if err != nil {
			return nil, err
		}
		return index.versions(name)
	})
}
