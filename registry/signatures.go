package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// signatureTypes begin the artifact types of cosign, of Sigstore's bundles and of Notation.
var signatureTypes = []string{"application/vnd.dev.cosign.artifact.sig.", "application/vnd.dev.sigstore.bundle", "application/vnd.cncf.notary.signature"}

const (
	// emptyConfig is what some clients list a referrer as, in place of its artifact type.
	emptyConfig = "application/vnd.oci.empty.v1+json"
	// maxUntyped bounds the manifests that are read to learn a referrer's type.
	maxUntyped       = 3
	maxReferrerPages = 10
)

// Signed reports whether a registry has a signature for a digest: under cosign's tag, or as
// a referrer. It does not verify one.
func (c *Client) Signed(ctx context.Context, repository, digest string) (bool, error) {
	repo, err := c.locateReference(repository, digest)
	if err != nil {
		return false, err
	}
	return c.signatures.Do(ctx, repo.String()+"@"+digest, func() (bool, error) {
		tag := strings.Replace(digest, ":", "-", 1)
		if has, err := c.hasDigestTag(ctx, repo, tag+".sig"); has || err != nil {
			return has, err
		}
		referrers, err := c.referrers(ctx, repo, digest, tag)
		if err != nil {
			return false, err
		}
		return c.hasSignature(ctx, repo, referrers)
	})
}

// hasDigestTag needs no request for a repository that has been listed. One of a floating tag is not.
func (c *Client) hasDigestTag(ctx context.Context, repo repository, tag string) (bool, error) {
	if listed := c.listings.Peek(repo.String()).tags; len(listed) > 0 {
		return slices.Contains(listed, tag), nil
	}
	_, err := c.Digest(ctx, repo.String(), tag)
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// hasReferrersAPI asks a registry once, for the referrers of the first digest that it is given.
func (c *Client) hasReferrersAPI(ctx context.Context, repo repository, digest string) (bool, error) {
	return c.referrersAPIs.Do(ctx, repo.host, func() (bool, error) {
		_, err := c.listedReferrers(ctx, repo, digest)
		if errors.Is(err, errTransient) {
			return false, err
		}
		// Some registries deny what they do not know, or call it a bad request.
		return err == nil, nil
	})
}

func (c *Client) listedReferrers(ctx context.Context, repo repository, digest string) ([]v1.Descriptor, error) {
	return c.referrerLists.Do(ctx, repo.String()+"@"+digest, func() ([]v1.Descriptor, error) { return repo.listReferrers(ctx, digest) })
}

// referrers asks the registry's API. Where there is none, clients keep the same list under a tag.
func (c *Client) referrers(ctx context.Context, repo repository, digest, tag string) (found []v1.Descriptor, _ error) {
	hasAPI, err := c.hasReferrersAPI(ctx, repo, digest)
	if hasAPI {
		// One host may serve some repositories from a backend that has the API, and some not.
		if found, err = c.listedReferrers(ctx, repo, digest); !errors.Is(err, errTransient) {
			err = nil
		}
	}
	if err != nil || len(found) > 0 {
		return found, err
	}
	if has, err := c.hasDigestTag(ctx, repo, tag); !has {
		return nil, err
	}
	index, _, err := c.resolve(ctx, repo, tag)
	return index.Manifests, err
}

// errTransient marks a request for referrers that got no final answer.
var errTransient = errors.New("its referrers could not be listed")

func (r repository) listReferrers(ctx context.Context, digest string) (found []v1.Descriptor, _ error) {
	address := r.api.JoinPath("referrers", digest)
	for pages := 0; address != nil && pages < maxReferrerPages; pages++ {
		req, err := http.NewRequestWithContext(withReplyLimit(ctx, maxDocument), http.MethodGet, address.String(), nil)
		if err != nil {
			return nil, withoutURL(err)
		}
		req.Header.Set("Accept", string(types.OCIImageIndex))
		resp, err := followRedirects(r.client, req)
		if err != nil && !errors.Is(err, ErrDenied) {
			return nil, fmt.Errorf("%w: %w", errTransient, err)
		}
		answer, err := replyOf(resp, err)
		if err != nil {
			return nil, err
		}
		index, err := parseManifest(answer.from.Host, answer.body)
		if err != nil {
			return nil, err
		}
		found, address = append(found, index.Manifests...), nextPage(answer)
	}
	return found, nil
}

func (c *Client) hasSignature(ctx context.Context, repo repository, referrers []v1.Descriptor) (bool, error) {
	if slices.ContainsFunc(referrers, func(d v1.Descriptor) bool { return isSignatureType(d.ArtifactType) }) {
		return true, nil
	}
	untyped := slices.DeleteFunc(slices.Clone(referrers), func(d v1.Descriptor) bool { return cmp.Or(d.ArtifactType, emptyConfig) != emptyConfig })
	for _, referrer := range untyped[:min(len(untyped), maxUntyped)] {
		body, err := c.content(ctx, repo, "manifests", referrer)
		if errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return false, err
		}
		var artifact struct{ ArtifactType string }
		if json.Unmarshal(body, &artifact) == nil && isSignatureType(artifact.ArtifactType) {
			return true, nil
		}
	}
	return false, nil
}

func isSignatureType(artifactType string) bool {
	return slices.ContainsFunc(signatureTypes, func(start string) bool { return strings.HasPrefix(artifactType, start) })
}
