package registry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/bumper/bumper/registry/imagename"
)

const manifestTypes = string(types.OCIImageIndex + "," + types.DockerManifestList + "," +
	types.OCIManifestSchema1 + "," + types.DockerManifestSchema2 + "," +
	types.DockerManifestSchema1Signed + "," + types.DockerManifestSchema1)

// manifest is an image's manifest, an index of them, or Docker's schema 1.
type manifest struct {
	v1.Manifest
	Manifests []v1.Descriptor `json:"manifests"`
	History   []struct {
		Config string `json:"v1Compatibility"`
	} `json:"history"`
}

func parseManifest(host string, body []byte) (manifest, error) {
	var m manifest
	if json.Unmarshal(body, &m) != nil || m.SchemaVersion == 0 {
		return manifest{}, unexpectedReply(host, "a manifest")
	}
	return m, nil
}

// Digest returns the digest that a tag points to. It asks with HEAD, which
// Docker Hub does not count against its quota.
func (c *Client) Digest(ctx context.Context, repository, tag string) (string, error) {
	repo, err := c.locateReference(repository, tag)
	if err != nil {
		return "", err
	}
	key := repo.String() + ":" + tag
	if digest := c.images.Peek(key).Digest; digest != "" {
		return digest, nil
	}
	return c.digests.Do(ctx, key, func() (string, error) {
		digest, err := repo.head(ctx, tag)
		if err == nil && digest == (v1.Hash{}) {
			_, digest, err = c.download(ctx, repo, tag)
		}
		if err != nil {
			return "", err
		}
		return digest.String(), nil
	})
}

func (c *Client) locateReference(name, tagOrDigest string) (repository, error) {
	if _, err := v1.NewHash(tagOrDigest); err != nil && !imagename.IsTag(tagOrDigest) {
		return repository{}, notFound(fmt.Sprintf("%.140q is neither a tag nor a digest", tagOrDigest))
	}
	return c.locate(name)
}

// head returns zero when the registry does not tell the digest, which the spec
// allows old ones, or does not serve HEAD.
func (r repository) head(ctx context.Context, reference string) (v1.Hash, error) {
	answer, err := fetch(ctx, r.client, http.MethodHead, r.api.JoinPath("manifests", reference), manifestTypes)
	if errors.Is(err, errUnsupported) {
		return v1.Hash{}, nil
	} else if err != nil {
		return v1.Hash{}, err
	}
	return statedDigest(answer), nil
}

func statedDigest(answer reply) v1.Hash {
	digest, err := v1.NewHash(answer.header.Get("Docker-Content-Digest"))
	if err != nil {
		return v1.Hash{}
	}
	return digest
}

// resolve returns the manifest of a tag or digest. The registry is always
// asked, but with HEAD when the cache is likely to have the answer.
func (c *Client) resolve(ctx context.Context, repo repository, reference string) (manifest, v1.Hash, error) {
	if c.cache.seen(repo.String() + ":" + reference) {
		digest, err := repo.head(ctx, reference)
		if err != nil {
			return manifest{}, v1.Hash{}, err
		}
		if body, ok := c.cache.read(digest); ok {
			m, err := parseManifest(repo.api.Host, body)
			return m, digest, err
		}
	}
	return c.download(ctx, repo, reference)
}

func (c *Client) download(ctx context.Context, repo repository, reference string) (manifest, v1.Hash, error) {
	answer, err := fetch(withReplyLimit(ctx, maxDocument), repo.client, http.MethodGet, repo.api.JoinPath("manifests", reference), manifestTypes)
	if err != nil {
		return manifest{}, v1.Hash{}, err
	}
	m, err := parseManifest(answer.from.Host, answer.body)
	if err != nil {
		return manifest{}, v1.Hash{}, err
	}
	digest, err := v1.NewHash(reference)
	if err != nil {
		digest = statedDigest(answer)
	}
	switch {
	case digest == v1.Hash{}:
		digest, _, _ = v1.SHA256(bytes.NewReader(answer.body)) // it is in memory
	case m.SchemaVersion == 1: // its digest leaves its signatures out
		return m, digest, nil
	}
	if err := c.keep(digest, answer); err != nil {
		return manifest{}, v1.Hash{}, err
	}
	c.cache.markSeen(repo.String() + ":" + reference)
	return m, digest, nil
}

// content returns a document that a manifest refers to, from the API's folder
// "manifests" or "blobs".
func (c *Client) content(ctx context.Context, repo repository, folder string, want v1.Descriptor) ([]byte, error) {
	if matches(want.Digest, want.Data) {
		return want.Data, nil
	}
	if body, ok := c.cache.read(want.Digest); ok {
		return body, nil
	}
	answer, err := fetch(withReplyLimit(ctx, maxDocument), repo.client, http.MethodGet, repo.api.JoinPath(folder, want.Digest.String()), manifestTypes+",*/*")
	if err != nil {
		return nil, err
	}
	return answer.body, c.keep(want.Digest, answer)
}

// keep checks a reply against its digest, and caches it.
func (c *Client) keep(digest v1.Hash, answer reply) error {
	if !matches(digest, answer.body) {
		return unexpectedReply(answer.from.Host, "the content of "+digest.String())
	}
	c.cache.write(digest, answer.body)
	return nil
}
