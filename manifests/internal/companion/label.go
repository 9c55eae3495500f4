package companion

import (
	"slices"
	"strings"
)

func isVersionKey(key string) bool {
	last := key[strings.LastIndexByte(key, '/')+1:]
	return saysVersion(last) && nameIn(last) == ""
}

// versionLabel finds the version labels of a pin's workload, and of the other
// objects of the same app.
func (h *hit) versionLabel() verdict {
	label := h.node()
	if !h.isWholeValue() || !isVersionKey(label.Key) || !label.Parent.Is("labels", "matchLabels", "selector", "annotations") {
		return verdict{}
	}
	object := label.Object()
	leads := h.leads(h.workload(object))
	switch {
	case !h.isDotted():
		return verdict{action: leave} // "version: v1" names a subset of traffic
	case !leads && !slices.ContainsFunc(appsOf(object), h.isCalled):
		return h.ifRelated("the version label of another app")

	case leads:
		return verdict{action: editTag, reason: "the workload's version label"}
	}
	return verdict{action: editTag, reason: "the version label of the same app"}
}

// besideImage finds a custom resource's version field next to its image.
func (h *hit) besideImage() verdict {
	field := h.node()
	if !h.isWholeValue() || !isVersionKey(field.Key) {
		return verdict{}
	}
	if image := field.Parent.Get("image").Scalar(); image != nil && h.movesAny(h.index.owners(h.file.Path, image.Offset+len(image.Value)-1)) {
		return verdict{action: editTag, reason: "the version field beside the image"}
	}
	return verdict{}
}
