// Package imagename has the facts about the names of images that the scan, the
// registry client and the tracker must agree on. Unlike a registry client's parser it
// never rewrites a reference, and it can tell one from other text.
package imagename

import (
	"slices"
	"strings"
)

// DockerHub is the host that all of Docker Hub's names stand for.
const DockerHub = "docker.io"

var dockerHubNames = []string{DockerHub, "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com"}

// Host gives the spellings of one host the same form.
func Host(host string) string {
	if host = strings.ToLower(host); slices.Contains(dockerHubNames, host) {
		return DockerHub
	}
	return host
}

// architectures has OCI's name for each word that is used for one.
var architectures = map[string]string{
	"amd64": "amd64", "amd64/v1": "amd64", "x86_64": "amd64", "386": "386", "i386": "386",
	"arm64": "arm64", "arm64/v8": "arm64", "armv8": "arm64", "aarch64": "arm64",
	"arm": "arm/v7", "arm/v7": "arm/v7", "armv7": "arm/v7", "armv7l": "arm/v7", "armhf": "arm/v7",
	"arm/v6": "arm/v6", "armv6": "arm/v6", "armv6l": "arm/v6", "arm/v5": "arm/v5", "armv5": "arm/v5",
	"ppc64le": "ppc64le", "s390x": "s390x", "riscv64": "riscv64", "mips64le": "mips64le", "loong64": "loong64",
}

// Architecture returns OCI's name for an architecture, such as arm/v7 for armhf, or "" for another word.
func Architecture(word string) string { return architectures[word] }

// WithoutArchitecture returns the name that an image's per-architecture names share.
func WithoutArchitecture(name string) string {
	for i := max(1, len(name)-len("-mips64le")); i < len(name); i++ {
		if (name[i] == '-' || name[i] == '_') && architectures[strings.ToLower(name[i+1:])] != "" {
			return strings.TrimSuffix(strings.TrimSuffix(name[:i], "-linux"), "_linux")
		}
	}
	return name
}
