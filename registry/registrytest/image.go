package registrytest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

type object struct {
	mediaType types.MediaType
	body      []byte
}

// repository builds an image when it is first asked for, so that a long tag
// list costs little.
type repository struct {
	name    string
	tags    map[string]Tag
	sorted  []string
	objects map[string]object // by digest
}

// find returns the object that a tag or a digest names, and its digest.
func (r *repository) find(reference string) (object, string, bool) {
	if tag, ok := r.tags[reference]; ok && !tag.Missing {
		reference = r.build(tag)
	}
	found, ok := r.objects[reference]
	return found, reference, ok
}

// build stores the documents of a tag and returns the digest of its index.
func (r *repository) build(tag Tag) string {
	if tag.Files != nil {
		return r.buildChart(tag)
	}
	ports := map[string]struct{}{}
	for _, port := range tag.Ports {
		ports[port] = struct{}{}
	}
	index := v1.IndexManifest{SchemaVersion: 2, MediaType: types.OCIImageIndex}
	for _, platform := range tag.platforms() {
		os, rest, _ := strings.Cut(platform, "/")
		arch, variant, _ := strings.Cut(rest, "/")
		config := r.store(types.OCIConfigJSON, v1.ConfigFile{
			OS: os, Architecture: arch, Variant: variant,
			Created: v1.Time{Time: tag.created()},
			Author:  r.name + ":" + tag.Name, // gives each tag a digest of its own
			Config: v1.Config{
				Labels: tag.Labels, User: tag.User, Entrypoint: tag.Entrypoint, Cmd: tag.Cmd, ExposedPorts: ports,
			},
		})
		layer := v1.Descriptor{MediaType: types.OCILayer, Size: tag.Size, Digest: hash(nil)}
		manifest := r.store(types.OCIManifestSchema1, v1.Manifest{
			SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Config: config, Layers: []v1.Descriptor{layer},
		})
		manifest.Platform = &v1.Platform{OS: os, Architecture: arch, Variant: variant}
		index.Manifests = append(index.Manifests, manifest)
	}
	return r.store(types.OCIImageIndex, index).Digest.String()
}

func (r *repository) store(mediaType types.MediaType, document any) v1.Descriptor {
	body, _ := json.Marshal(document) // plain structs always encode
	digest := hash(body)
	r.objects[digest.String()] = object{mediaType, body}
	return v1.Descriptor{MediaType: mediaType, Digest: digest, Size: int64(len(body))}
}

func hash(body []byte) v1.Hash {
	return v1.Hash{Algorithm: "sha256", Hex: fmt.Sprintf("%x", sha256.Sum256(body))}
}
