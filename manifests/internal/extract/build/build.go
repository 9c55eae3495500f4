// Package build reads the files that tell a tool which images to build. It makes no claims, and only
// tells which images are the project's own.
package build

import (
	"cmp"
	"path"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads the workflows' actions for Docker, and the files of GoReleaser, Skaffold,
// chartpress, Cloud Build and bake.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		return file.IsYAML() && file.HasAny("docker/build-push-action", "docker/metadata-action", "image_templates", "skaffold/", "imagePrefix")
	}
	return extract.Extractor{Name: "build", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	fileName := strings.ToLower(path.Base(f.Source.Path))
	for _, node := range f.Nodes {
		switch {
		case !node.Is("tags", "images", "image", "image_templates"):
		case node.Is("images") && strings.HasPrefix(fileName, "chartpress."):
			for _, image := range node.Items() {
				written := cmp.Or(image.Get("imageName").Text(), node.Parent.Get("imagePrefix").Text()+image.Key)
				if full, ok := imagename.Full(written); ok {
					f.Found().Built = append(f.Found().Built, claim.Claim{Kind: manifests.Image, Upstream: full})
				}
			}
		case namesResult(node, fileName):
			for _, item := range append([]*outline.Node{node}, node.Items()...) {
				f.AddBuilt(item)
			}
		}
	}
}

// namesResult tells whether a key holds the names that a build gives its image.
func namesResult(node *outline.Node, fileName string) bool {
	above := node.Parent.Parent
	action := above.Get("uses").Text()
	switch {
	case node.Is("tags"):
		return strings.HasPrefix(action, "docker/build-push-action") || above.Is("target") && strings.Contains(fileName, "bake")
	case node.Is("images"):
		return strings.HasPrefix(action, "docker/metadata-action") || above == nil && strings.Contains(fileName, "cloudbuild")
	case node.Is("image"):
		return above.Is("artifacts") && node.Under("build") != nil
	}
	return true
}
