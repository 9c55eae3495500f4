package build

import (
	"regexp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/registry/imagename"
)

// declaration is how a tool is told the name of the image that it builds, whatever the file's language.
type declaration struct {
	// word spares most files the pattern.
	word    string
	pattern *regexp.Regexp
	// below stands for the image's own name, where the tool is given only its namespace.
	below string
}

func declared(word, lead, below string) declaration {
	return declaration{word, regexp.MustCompile(lead + `["']?([a-z0-9][\w.-]*(?:/[\w.-]+)+)(?:[^\w./$-]|$)`), below}
}

var declarations = []declaration{
	declared("kaniko", `--destination[= ]`, ""),
	declared("type=image", `type=image,\S*name=`, ""),                   // BuildKit
	declared("SAVE IMAGE", `SAVE IMAGE (?:--\S+ )*`, ""),                // Earthly
	declared("docker_build", `docker_build\w*\(\s*(?:ref\s*=\s*)?`, ""), // Tilt
	declared("oci_push(", `oci_push\([^)]*?repository\s*=\s*`, ""),      // Bazel
	declared("jib-maven-plugin", `<to>\s*<image>`, ""),
	declared("KO_DOCKER_REPO", `KO_DOCKER_REPO"?\s*[?:]?[:=]\s*`, "/{name}"),
}

func findDeclared(f *extract.File) {
	for _, d := range declarations {
		if !f.Source.HasAny(d.word) || f.IsOnTheSide() || !naming.IsMaintained(f.Source.Path) {
			continue
		}
		for _, match := range d.pattern.FindAllStringSubmatch(f.Source.Text, -1) {
			if full, ok := imagename.Full(match[1]); ok {
				f.Found().Built = append(f.Found().Built, claim.Claim{Kind: manifests.Image, Upstream: full + d.below})
			}
		}
	}
}
