// Package terraform reads what Terraform's registry serves: modules and providers.
package terraform

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
)

var registryModule = regexp.MustCompile(`^(?:registry\.(?:terraform\.io|opentofu\.org)/)?([\w-]+)/([\w-]+)/(\w+)(?://.*)?$`)

// Extractor reads the versions of modules and providers.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.Language == naming.HCL }
	return extract.Extractor{Name: "terraform", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		switch record := node.Parent; {
		case node.Scalar() == nil:
		case record.Is("required_providers"):
			f.AddUnfollowed(node, node.Key, reason.Provider)
		case !node.Is("version"):
		case record.Parent.Is("required_providers", "required_plugins", "provider"):
			f.AddUnfollowed(node, cmp.Or(record.Get("source").Text(), record.Key), reason.Provider)
		case record.Parent.Is("module") && f.Document.Language == naming.HCL:
			addModule(f, node, record.Get("source").Text())
		}
	}
}

func addModule(f *extract.File, version *outline.Node, address string) {
	module := registryModule.FindStringSubmatch(address)
	if module == nil {
		f.AddUnfollowed(version, address, reason.PrivateModule)
		return
	}
	f.Reads(version)
	for _, value := range f.Values(version) {
		// The registry publishes a module from the repository of this name. Its version is no git
		// reference, so it does not take the v of a tag.
		c := claim.Claim{IsGuess: true}
		c.SetRelease(fmt.Sprintf("github.com/%s/terraform-%s-%s", module[1], module[3], module[2]), "")
		if c.SetTag(value); !claim.IsPlainVersion(c.Tag) {
			c.SetRange()
		}
		f.AddDerived(c, version)
	}
}
