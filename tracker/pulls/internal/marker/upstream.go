package marker

import (
	"slices"

	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/model"
)

// ShareUpstream reports whether two sets of keys name one thing, in one flavour and one part,
// at whatever versions.
func ShareUpstream(a, b []model.Key) bool {
	return slices.ContainsFunc(a, func(x model.Key) bool {
		return slices.ContainsFunc(b, func(y model.Key) bool { return UpstreamOf(x) == UpstreamOf(y) })
	})
}

// UpstreamOf returns what all versions and architectures of a key have in common.
func UpstreamOf(key model.Key) model.Key {
	key.Upstream, key.Line = imagename.WithoutArchitecture(key.Upstream), ""
	return key
}
