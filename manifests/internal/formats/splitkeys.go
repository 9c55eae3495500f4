package formats

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	// Longest first: what stands before one of these in a key is its stem.
	nameKeyEndings = []string{"image_repository", "imageRepository", "image_repo", "imageRepo", "image_name", "imageName", "repository", "baseImage", "image", "repo"}
	// valuesKeys hold Helm values in Flux, Argo CD, kustomize and k3s.
	valuesKeys = []string{"values", "valuesObject", "valuesInline", "valuesContent"}

	apiVersion = regexp.MustCompile(`^v\d((alpha|beta)\d)?$`)
)

// splitImage is the keys that spell one image between them.
type splitImage struct {
	name, tag, digest *outline.Node
	// stem starts each of the keys, as init in initImage and initImageTag.
	stem string
	// inBlock is set inside "image:", where plain words such as name suffice.
	inBlock bool
}

// splitAt finds the keys of an image, given the one that holds its name or the name's end.
func splitAt(node *outline.Node) (splitImage, bool) {
	split, ok := nameAt(node)
	if !ok {
		return splitImage{}, false
	}
	saysImage := split.inBlock || node.Is("package") || strings.Contains(strings.ToLower(node.Key), "image")
	split.digest = split.sibling("imageDigest", "digest", "sha", "sha256")
	split.tag = split.sibling("imageTag", "image_tag", "tag", "imageVersion", "image_version", "_tag")
	if version := split.sibling("version"); split.tag == nil && saysImage && !apiVersion.MatchString(version.Text()) {
		split.tag = version
	}
	if split.tag != nil || namesImage(node.Parent.Key) {
		return split, true
	}
	// A lone imageRepository is an image in Helm values, but a registry to kubeadm.
	isInValues := node.Under(valuesKeys...) != nil || node.Document().Get("kind") == nil
	return split, saysImage && !namesImage(node.Key) && !node.Is("name") && isInValues && strings.Contains(node.Text(), "/")
}

func nameAt(node *outline.Node) (splitImage, bool) {
	block := node.Parent
	ending := slices.IndexFunc(nameKeyEndings, func(ending string) bool { return hasSuffixFold(node.Key, ending) })
	if host, _ := imageref.SplitHost(node.Value); node.Is("package") && (imageref.LooksLikeRegistry(host) || strings.HasPrefix(host, "xpkg.")) {
		return splitImage{name: node}, true
	}
	if ending < 0 && !node.Is("name") || node.Scalar() == nil {
		return splitImage{}, false
	}
	split := splitImage{name: node, inBlock: namesImage(block.Key) || block.Parent.Is("images")}
	repository := block.First("repository", "repo")
	switch {
	case node.Is("name"):
		// Beside a whole repository, name is only a label.
		return split, split.inBlock && block.Get("image").Text() == "" && (repository.Text() == "" || split.isNamespace(repository))
	case node == repository:
		return split, !split.isNamespace(repository)
	}
	split.stem = node.Key[:len(node.Key)-len(nameKeyEndings[ending])]
	return split, true
}

func (s splitImage) sibling(endings ...string) *outline.Node {
	for _, ending := range endings {
		if found := s.name.Parent.Get(s.stem + ending); found != nil {
			return found
		}
	}
	return nil
}

// isNamespace tells whether repository holds only the start of the name, and an
// image or name key beside it the rest.
func (s splitImage) isNamespace(repository *outline.Node) bool {
	start, end := repository.Text(), s.name.Parent.Get("image").Text()
	if end == "" && s.inBlock {
		end = s.name.Parent.Get("name").Text()
	}
	// In a list, name labels the entry unless it is all that tells the entries apart.
	isLabel := s.name.Parent.Key == "" && strings.Contains(start, "/") && s.name.Parent.Get("image") == nil && !repeats(repository)
	if start == "" || end == "" || imageref.LastPart(start) == end || isLabel {
		return false
	}
	host, _ := imageref.SplitHost(start)
	return strings.Count(start, "/") == 0 || strings.Count(start, "/") == 1 && host != ""
}

// repeats tells whether a neighbour of the node's list item has the same value for its key.
func repeats(node *outline.Node) bool {
	items := node.Parent.Parent.Items()
	return slices.ContainsFunc(items[:min(len(items), values.MaxAlternatives)], func(item *outline.Node) bool {
		return item != node.Parent && item.Get(node.Key).Text() == node.Text() && item.Get("name").Text() != node.Parent.Get("name").Text()
	})
}
