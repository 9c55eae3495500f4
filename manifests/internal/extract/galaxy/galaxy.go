// Package galaxy reads the roles and collections that Ansible takes from Galaxy. One that is named
// for a product has versions of its own.
package galaxy

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/reason"
)

var galaxyName = regexp.MustCompile(`^[\w-]+\.[\w-]+$`)

// Extractor reads requirements.yml, and the dependencies of a role.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		return file.IsYAML() && strings.Contains(file.Path, "requirements")
	}
	return extract.Extractor{Name: "galaxy", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	isRequirements := strings.Contains(f.Source.Path, "requirements")
	for _, node := range f.Nodes {
		entry := node.Parent
		if !node.Is("version") || entry.Key != "" || entry.Parent == nil {
			continue
		}
		isListed := entry.Parent.Is("roles", "collections", "dependencies") || isRequirements && entry.Parent.Parent == nil
		name := extract.FirstSet(entry.Get("src"), entry.Get("name"), entry.Get("role")).Text()
		if isListed && galaxyName.MatchString(name) && entry.Get("repository") == nil {
			f.AddUnfollowed(node, name, reason.Galaxy)
		}
	}
}
