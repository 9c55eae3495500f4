package companion

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	urlBefore = regexp.MustCompile(`\b(?:https?|gs|s3)://[^\s"'<>()]*$`)
	urlAfter  = regexp.MustCompile(`^[^\s"'<>()]*`)
)

// downloadURL finds the version in a URL whose path names the component.
func (h *hit) downloadURL() verdict {
	if !strings.Contains(h.before(), "://") {
		return verdict{}
	}
	head := urlBefore.FindString(h.before())
	if head == "" {
		return verdict{}
	}
	url := head + h.written() + urlAfter.FindString(h.after())
	for _, part := range strings.Split(url, "/")[3:] {
		if stem, _, isVersioned := splitVersioned(strings.ReplaceAll(part, "_", "-")); isVersioned {
			part = stem
		}
		if h.isDotted() && !h.isLonger() && h.isCalled(nameIn(part)) && (!slices.Contains(systems, nameIn(part)) || h.hasPinIn(path.Dir(h.file.Path))) {
			return verdict{action: editVersion, reason: "a URL of the same release", more: h.checksumsNear()}
		}
	}
	return h.ifRelated("a URL that does not name " + h.name())
}
