// Package build reads the files that tell a tool which images to build. It makes no claims, and only
// tells which images are the project's own.
package build

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/command"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads the commands that build or push, the workflows' actions and plugins for Docker,
// and the files of the tools that build images.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		isToolFile := file.IsYAML() && file.HasAny("docker/build-push-action", "docker/metadata-action", "image_templates", "skaffold/", "imagePrefix", "plugins/")
		runsBuild := file.IsScript() && file.HasAny(" build ", " bud ", " push ") && file.HasAny(" -t ", "--tag", " push ")
		return isToolFile || runsBuild || slices.ContainsFunc(declarations, func(d declaration) bool { return file.HasAny(d.word) })
	}
	return extract.Extractor{Name: "build", Basis: claim.ByFormat, Wants: wants, InNodes: find, InText: findDeclared}
}

func find(f *extract.File) {
	fileName := strings.ToLower(path.Base(f.Source.Path))
	for _, node := range f.Nodes {
		switch {
		case node.IsCommand:
			addFromCommand(f, node.Children)
		case !node.Is("tags", "images", "image", "image_templates", "repo"):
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

func addFromCommand(f *extract.File, words command.Command) {
	// A new tag is no pin, and may be another project's image under its own name.
	if both := words.After(command.ContainerTools, "tag").Operands(); len(both) == 2 {
		f.Reads(both[1])
	}
	built := words.After(command.ContainerTools, "build", "bud")
	for _, target := range slices.Concat(built.Flags("-t", "--tag"), words.After(command.ContainerTools, "push").Operands()) {
		f.AddBuilt(target)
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
	case node.Is("repo"): // a plugin of Drone or Woodpecker
		return node.Parent.Is("settings") && naming.ContainsAny(above.Get("image").Text(), "docker", "kaniko")
	case node.Is("image"):
		return above.Is("artifacts") && node.Under("build") != nil
	}
	return true
}
