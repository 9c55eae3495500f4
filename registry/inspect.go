package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bumper/bumper/registry/imagename"
)

const (
	createdAnnotation = "org.opencontainers.image.created"
	maxIndexDepth     = 4
)

// Inspect describes the image of a tag or a digest. Of several platforms, it
// reads the configuration of linux/amd64, or else of the first. Callers share
// the result's slices and map, and must not change them.
func (c *Client) Inspect(ctx context.Context, repository, tagOrDigest string) (Image, error) {
	repo, err := c.locateReference(repository, tagOrDigest)
	if err != nil {
		return Image{}, err
	}
	image, err := c.images.Do(ctx, repo.String()+":"+tagOrDigest, func() (Image, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		pushed := c.askHub(ctx, repo, tagOrDigest)
		image, err := c.inspect(ctx, repo, tagOrDigest)
		if err != nil {
			return Image{}, err
		}
		image.Uploaded = (<-pushed).pushedAt(image.Digest)
		return image, nil
	})
	if uploaded, ok := c.listings.Peek(repo.String()).uploaded[image.Digest]; ok {
		image.Uploaded = uploaded
	}
	return image, err
}

func (c *Client) inspect(ctx context.Context, repo repository, reference string) (Image, error) {
	m, digest, err := c.resolve(ctx, repo, reference)
	if err != nil {
		return Image{}, err
	}
	if c.opts.Signatures {
		var probe sync.WaitGroup
		defer probe.Wait()
		probe.Go(func() { _, _ = c.hasReferrersAPI(ctx, repo, digest.String()) }) // Signed gets the same answer
	}
	image := Image{Digest: digest.String(), Labels: map[string]string{}}
	for depth := 0; m.Manifests != nil; depth++ {
		entries := slices.DeleteFunc(m.Manifests, isAttestation)
		if len(entries) == 0 || depth == maxIndexDepth {
			return Image{}, notFound("the index of " + reference + " leads to no image")
		}
		image.addLabels(m.Annotations)
		for _, entry := range entries {
			image.addPlatform(entry.Platform)
		}
		usual := slices.IndexFunc(entries, func(entry v1.Descriptor) bool { return platformName(entry.Platform) == "linux/amd64" })
		body, err := c.content(ctx, repo, "manifests", entries[max(usual, 0)])
		if err != nil {
			return Image{}, err
		}
		if m, err = parseManifest(repo.api.Host, body); err != nil {
			return Image{}, err
		}
	}
	config, err := c.configuration(ctx, repo, m)
	if err != nil {
		return Image{}, err
	}
	image.describe(m, config)
	return image, nil
}

// configuration is the part of an image's configuration that a reviewer needs.
// v1.ConfigFile would refuse the whole for one odd date in its history.
type configuration struct {
	v1.Platform
	Created string    `json:"created"`
	Config  v1.Config `json:"config"`
}

func (c *Client) configuration(ctx context.Context, repo repository, m manifest) (config configuration, err error) {
	var body []byte
	switch {
	case len(m.History) > 0:
		body = []byte(m.History[0].Config)
	case m.Config.MediaType.IsConfig(), m.Config.MediaType == "application/octet-stream": // early Docker
		if body, err = c.content(ctx, repo, "blobs", m.Config); err != nil {
			return config, err
		}
	default: // a chart or another artifact
		return config, nil
	}
	if json.Unmarshal(body, &config) != nil {
		return config, unexpectedReply(repo.api.Host, "an image's configuration")
	}
	return config, nil
}

func (i *Image) describe(m manifest, config configuration) {
	i.addLabels(m.Annotations)
	// Before the configuration's labels: one of this name may be inherited from the base image.
	i.Created = cmp.Or(parseTime(config.Created), parseTime(i.Labels[createdAnnotation]))
	i.addLabels(config.Config.Labels)
	if len(i.Platforms) == 0 {
		i.addPlatform(&config.Platform)
	}
	slices.Sort(i.Platforms)
	i.Platforms = slices.Compact(i.Platforms)
	i.User, i.Entrypoint, i.Cmd = config.Config.User, config.Config.Entrypoint, config.Config.Cmd
	i.Ports = slices.Sorted(maps.Keys(config.Config.ExposedPorts))
	for _, layer := range m.Layers {
		i.Size += layer.Size
	}
}

// addLabels overwrites none, so an index's annotations outrank its images'.
func (i *Image) addLabels(labels map[string]string) {
	for key, value := range labels {
		if i.Labels[key] == "" {
			i.Labels[key] = value
		}
	}
}

func (i *Image) addPlatform(platform *v1.Platform) {
	if name := platformName(platform); name != "" {
		i.Platforms = append(i.Platforms, name)
	}
}

func isAttestation(entry v1.Descriptor) bool {
	return entry.Annotations["vnd.docker.reference.type"] == "attestation-manifest" ||
		entry.Platform != nil && entry.Platform.OS == "unknown"
}

// platformName spells a platform one way, so that a publisher's change from
// arm64 to arm64/v8 does not look like the loss of one.
func platformName(p *v1.Platform) string {
	if p == nil || p.OS == "" || p.Architecture == "" {
		return ""
	}
	machine := p.Architecture
	if p.Variant != "" {
		machine += "/" + p.Variant
	}
	return printable(p.OS + "/" + cmp.Or(imagename.Architecture(machine), machine))
}

func parseTime(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text)
	return realTime(t)
}

// realTime is zero for the fixed dates of reproducible builds: 1970 for most
// tools, 1980 for buildpacks, and 2000 for some. Docker dates from 2013.
func realTime(t time.Time) time.Time {
	if t.Year() < 2013 {
		return time.Time{}
	}
	return t.UTC()
}
