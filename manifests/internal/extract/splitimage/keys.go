package splitimage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/shape"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

var apiVersion = regexp.MustCompile(`^v\d((alpha|beta)\d)?$`)

// keys are those that spell one image between them.
type keys struct {
	name, tag, digest *outline.Node
	// stem starts each of the keys, as init in initImage and initImageTag.
	stem string
	// inBlock is set inside "image:", where plain words such as name suffice.
	inBlock bool
}

// splitAt finds the keys of an image, given the one that holds its name or the name's end.
func splitAt(node *outline.Node) (keys, bool) {
	split, ok := nameAt(node)
	if !ok {
		return keys{}, false
	}
	record := node.Parent
	saysImage := split.inBlock || node.Is("package") || strings.Contains(strings.ToLower(node.Key), "image")
	split.tag, split.digest = shape.Image.Version.In(record, split.stem), shape.Image.Digest.In(record, split.stem)
	if version := record.Get(split.stem + "version"); split.tag == nil && saysImage && !apiVersion.MatchString(version.Text()) {
		split.tag = version
	}
	isWholeReference := hasFrontBeside(node) && strings.Contains(node.Value, ":")
	if split.tag != nil || isWholeReference || shape.Reference.End(record.Key) {
		return split, true
	}
	// A lone imageRepository is an image in Helm values, but a registry to kubeadm.
	isInValues := node.Under(shape.HelmValues...) != nil || node.Document().Get("kind") == nil
	isRepositoryKey := saysImage && !shape.Reference.End(node.Key) && !node.Is("name")
	return split, isRepositoryKey && isInValues && strings.Contains(node.Text(), "/")
}

// hasFrontBeside tells whether an image key has a registry or a repository in its own record.
func hasFrontBeside(node *outline.Node) bool {
	return node.Is("image") && node.Parent.First("registry", "repository").Scalar() != nil
}

func nameAt(node *outline.Node) (keys, bool) {
	if node.Is("package") {
		host, _ := imagename.SplitHost(node.Value)
		return keys{name: node}, imagename.LooksLikeRegistry(host) || strings.HasPrefix(host, "xpkg.")
	}
	stem, isName := shape.Image.Name.Stem(node.Key)
	if !isName && !node.Is("name") || node.Scalar() == nil {
		return keys{}, false
	}
	block := node.Parent
	split := keys{name: node, stem: stem, inBlock: shape.Reference.End(block.Key) || block.Parent.Is("images")}
	repository := block.First("repository", "repo")
	switch {
	case node.Is("name"):
		// Beside a whole repository, name is only a label.
		isLabel := block.Get("image").Text() != "" || repository.Text() != "" && !split.isNamespace(repository)
		return split, split.inBlock && !isLabel
	case node == repository:
		return split, !split.isNamespace(repository)
	}
	return split, true
}

// isNamespace tells whether repository holds only the start of the name, and an
// image or name key beside it the rest.
func (k keys) isNamespace(repository *outline.Node) bool {
	record := k.name.Parent
	start, end := repository.Text(), record.Get("image").Text()
	if end == "" && k.inBlock {
		end = record.Get("name").Text()
	}
	if start == "" || end == "" || imagename.LastPart(start) == end {
		return false
	}
	// In a list, name labels the entry unless it is all that tells the entries apart.
	isNamedEntry := record.Key == "" && record.Get("image") == nil
	if isNamedEntry && strings.Contains(start, "/") && !repeats(repository) {
		return false
	}
	host, _ := imagename.SplitHost(start)
	// Beside a bare image, a repository on a registry can only be the front of its name.
	isBareImage := record.Get("image") != nil && !strings.Contains(end, "/")
	if isBareImage && host != "" && !strings.Contains(start, "://") {
		return !claim.IsForge(host) || imagename.LooksLikeRegistry(host)
	}
	return strings.Count(start, "/") == 0 || strings.Count(start, "/") == 1 && host != ""
}

// repeats tells whether a neighbour of the node's list item has the same value for its key.
func repeats(node *outline.Node) bool {
	items := node.Parent.Parent.Items()
	return slices.ContainsFunc(items[:min(len(items), values.MaxAlternatives)], func(item *outline.Node) bool {
		return item != node.Parent && item.Get(node.Key).Text() == node.Text() && item.Get("name").Text() != node.Parent.Get("name").Text()
	})
}
