package identity

import (
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/model"
)

// DigestsByImage gives each digest to the one image that its name means.
func DigestsByImage(components []model.Component, digests map[string]string) (map[string]string, error) {
	var images []string
	for _, c := range components {
		images = append(images, c.Upstreams...)
	}
	images = slices.Compact(slices.Sorted(slices.Values(images)))
	byImage := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		meant := EndingIn(images, name)
		switch digest := strings.ToLower(digests[name]); {
		case len(meant) != 1:
			return nil, model.UsageErrorf("a digest for %s fits %d of the images that move: name one of %s", name, len(meant), strings.Join(images, ", "))
		case !imagename.IsDigest(digest):
			return nil, model.UsageErrorf("%q is not a digest: write sha256: and 64 hex digits", digests[name])
		default:
			byImage[meant[0]] = digest
		}
	}
	return byImage, nil
}

// EndingIn returns the images that a name is all of, or the last parts of.
func EndingIn(images []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(images), func(image string) bool { return !strings.HasSuffix("/"+image, "/"+name) })
}
