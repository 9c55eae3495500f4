package formats

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
)

var pictureEndings = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".iso", ".img", ".qcow2"}

// findImageKeys reads "image: name:tag", in any kind of object and in compose
// files, and the same under keys such as sidecarImage or imageName.
func findImageKeys(f *fileScan) {
	for _, node := range f.outline.Nodes {
		if !namesImage(node.Key) || f.claimed[node] || node.Scalar() == nil || node.IsAlias() || IsProse(node) || isMachine(node) {
			continue
		}
		for _, value := range f.values(node) {
			pin, ok := referencePin(value)
			isBare := len(pin.TagText) == 0 && pin.Digest == ""
			if ok && (!isBare || isContainerImage(node, pin)) {
				pin.IsContainer = node.Is("image")
				if node.Parent.Parent.Is("services") && node.Parent.Get("build") != nil {
					pin.skip(reason.ComposeBuild)
				}
				f.claim(node)
				f.add(pin, node.Scalar().Offset)
			}
		}
	}
}

func namesImage(key string) bool {
	return hasSuffixFold(key, "image") || hasSuffixFold(key, "imageName") || hasSuffixFold(key, "image_name")
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// isMachine tells a CI service's virtual machine from a container.
func isMachine(node *outline.Node) bool { return node.Up().Is("machine") }

// isContainerImage decides for a value with no tag, which may be any word.
func isContainerImage(node *outline.Node, pin Pin) bool {
	if !node.Is("image") || slices.Contains(pictureEndings, path.Ext(node.Text())) {
		return false
	}
	owner := node.Up()
	if owner == nil {
		return !pin.Unresolved.IsSet() && strings.Contains(node.Text(), "/")
	}
	return hasSuffixFold(owner.Key, "containers") || owner.Up().Is("services") || strings.Contains(node.Text(), "/")
}
