package registry

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// chartLayers are the media types of a chart in a registry. Helm wrote the second before 3.7.
var chartLayers = []string{"application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"}

// Archive returns one version of a chart as its .tgz, of 8 MiB at most. The bytes match
// the digest that the index or the manifest states, and are otherwise untrusted.
func (c *Charts) Archive(ctx context.Context, chart, version string) ([]byte, error) {
	if name, ok := ociChart(chart); ok {
		return c.layer(ctx, name, chartTag(version))
	}
	entry, err := c.entry(ctx, chart, version)
	if err != nil {
		return nil, err
	}
	digest, _ := v1.NewHash(entry.image().Digest) // zero if the index states none
	if body, ok := c.client.cache.read(digest); ok {
		return body, nil
	}
	if len(entry.URLs) == 0 {
		return nil, notFound(fmt.Sprintf("the chart index has no address for version %q", version))
	}
	// Helm too tries only the first. The chart's name stands where index.yaml does.
	base, _ := url.Parse(chart) // the entry was found by it
	address, err := base.Parse(entry.URLs[0])
	if err != nil || !slices.Contains([]string{"https", "http", "oci"}, address.Scheme) || address.Host == "" {
		return nil, unexpectedReply(base.Host, "the web address of an archive")
	}
	if address.Scheme == "oci" {
		name, tag, hasTag := strings.Cut(address.Path, ":")
		if !hasTag {
			tag = version
		}
		return c.layer(ctx, address.Host+name, chartTag(tag))
	}
	answer, err := c.download(ctx, base, address)
	if err == nil && digest != (v1.Hash{}) {
		err = c.client.keep(digest, answer)
	}
	if err != nil {
		return nil, err
	}
	return answer.body, nil
}

// download fetches an address that the index at base gives.
func (c *Charts) download(ctx context.Context, base, address *url.URL) (reply, error) {
	// A mirror may rewrite the index to point at itself.
	target := address
	if index, mirrored := c.client.mirrors.route(base); !mirrored || index.Host != address.Host {
		target, _ = c.client.mirrors.route(address)
	}
	if address.Host != base.Host {
		ctx = publicOnly(ctx)
	}
	host := c.client.hostClient(address.Host)
	return fetch(withReplyLimit(ctx, maxDocument), roundTripFunc(func(req *http.Request) (*http.Response, error) {
		// Some servers call a .tgz gzip-encoded, and the transport would then unpack it.
		req = req.Clone(req.Context())
		req.Header.Set("Accept-Encoding", "identity")
		return host.RoundTrip(req)
	}), http.MethodGet, target, "*/*")
}

func (c *Charts) layer(ctx context.Context, name, tag string) ([]byte, error) {
	repo, err := c.client.locateReference(name, tag)
	if err != nil {
		return nil, err
	}
	m, _, err := c.client.resolve(ctx, repo, tag)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(m.Layers, func(layer v1.Descriptor) bool { return slices.Contains(chartLayers, string(layer.MediaType)) })
	if i < 0 {
		return nil, notFound(fmt.Sprintf("%s:%s is not a Helm chart", repo, tag))
	}
	body, err := c.client.content(ctx, repo, "blobs", m.Layers[i])
	if err != nil {
		return nil, err
	}
	return body, nil
}
