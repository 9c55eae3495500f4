package imagename

import (
	"cmp"
	"path"
	"strings"
)

// ShortName returns what people call an image. Components and their branches are named by it, so it
// must not change. A last segment that says nothing
// alone, as in ingress-nginx/controller, keeps the one before it.
func ShortName(image string) string {
	name := path.Base(WithoutArchitecture(image))
	switch name {
	case "cni", "controller", "core", "manager", "node", "operator", "server", "webhook":
		if owner := OwnerOf(image); owner != "" {
			return owner + "-" + name
		}
	}
	return name
}

// ShortNames returns the name that several images have together, and then each one's own.
func ShortNames(images []string) []string {
	names := []string{CommonName(images)}
	for _, image := range images {
		names = append(names, ShortName(image))
	}
	return names
}

// OwnerOf returns the path segment before an image's last, or "" where that is
// the host or Docker Hub's library.
func OwnerOf(image string) string {
	folder := path.Dir(image)
	if !strings.Contains(folder, "/") || folder == DockerLibrary {
		return ""
	}
	return path.Base(folder)
}

// DockerLibrary holds Docker's official images, which have nothing else in common.
const DockerLibrary = DockerHub + "/library"

// CommonName names several images after the words that they all begin with, or
// else after the first of them.
func CommonName(images []string) string {
	first := ShortName(images[0])
	common := strings.Split(first, "-")
	for _, image := range images[1:] {
		words := strings.Split(ShortName(image), "-")
		shared := 0
		for shared < min(len(common), len(words)) && common[shared] == words[shared] {
			shared++
		}
		common = common[:shared]
	}
	if name := strings.Join(common, "-"); name != "k8s" && name != "kube" {
		return cmp.Or(name, first)
	}
	return first
}
