package formats

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
)

var pictureEndings = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".iso", ".img", ".qcow2"}

// findImageKeys reads "image: name:tag", in any kind of object and in compose
// files, and the same under keys such as sidecarImage or imageName.
func findImageKeys(f *fileScan) {
	for _, node := range f.nodes {
		if !f.holdsImage(node) || f.claimed[node] || node.Scalar() == nil || node.IsAlias() || IsProse(node) || isMachine(node) {
			continue
		}
		all := f.values(node)
		// With no tag to show for it, a variable of the same name in another file is a weak lead.
		if !slices.ContainsFunc(all, func(t values.Text) bool { return strings.ContainsAny(t.String(), ":@") || !f.spansFiles(t) }) {
			all = values.Evaluate(f.document.Expr(node), noVariables{})
		}
		for _, value := range all {
			pin, ok := referencePin(f.withRegistryBeside(node, value))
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

func (f *fileScan) spansFiles(text values.Text) bool {
	return slices.ContainsFunc(text, func(part values.Part) bool {
		return part.File != nil && part.File.Path != f.file.Path && !strings.HasPrefix(part.Variable, "Values.")
	})
}

// holdsImage tells whether a node's place says that its value is an image.
func (f *fileScan) holdsImage(node *outline.Node) bool {
	list := node.Parent
	if node.Is("name") && list.Key == "" {
		list = list.Parent
	}
	switch {
	case namesImage(node.Key), node.Is("name") && node.Parent.Is("image") && strings.Contains(node.Value, ":"):
		return true
	case f.inProgram:
		return hasSuffixFold(node.Key, "img") || hasSuffixFold(node.Key, "image_ref") || hasSuffixFold(node.Key, "imageRef") || hasSuffixFold(node.Key, "image_uri")
	case node.Is("container"):
		return node.Parent.Parent.Is("jobs")
	case node.Is("uses"):
		return strings.HasPrefix(node.Value, "docker://")
	case node.Is("value"): // of a JSON patch
		return strings.HasSuffix(node.Parent.Get("path").Text(), "/image")
	case list.Is("services") && (node.Key == "" || list != node.Parent):
		return strings.Contains(strings.ToLower(f.file.Path), "gitlab") || list.Parent.First("script", "image") != nil
	}
	return list.Is("steps") && node.Is("name") && strings.Contains(strings.ToLower(f.file.Path), "cloudbuild")
}

func namesImage(key string) bool {
	return hasSuffixFold(key, "image") || hasSuffixFold(key, "imageName") || hasSuffixFold(key, "image_name")
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && text[len(text)-1]|0x20 == suffix[len(suffix)-1]|0x20 && strings.EqualFold(text[len(text)-len(suffix):], suffix)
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
