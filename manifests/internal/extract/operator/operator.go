// Package operator reads the version field of a custom resource that stands for an image's tag.
package operator

import (
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads spec.version of the operators that the catalog knows, and of an upgrade Plan.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.IsYAML() && file.StatesVersion() }
	return extract.Extractor{Name: "operator", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		if !node.Is("version") || !node.Parent.Is("spec") || node.Scalar() == nil {
			continue
		}
		spec, object := node.Parent, node.Parent.Parent
		apiVersion, kind := object.Get("apiVersion").Text(), object.Get("kind").Text()
		name, expr := values.Implied(known.DefaultImage(apiVersion, kind)), f.Document.Expr(node)
		if kind == "Plan" && strings.HasPrefix(apiVersion, "upgrade.cattle.io/") {
			name, expr = f.Value(spec.Get("upgrade", "image")), values.Replace(expr, "+", "-")
		}
		hasOwnImage := spec.First("image", "baseImage") != nil || strings.Contains(imagename.LastPart(name.String()), ":")
		if name.String() == "" || hasOwnImage {
			continue
		}
		for _, tag := range values.Evaluate(expr, f) {
			if c, ok := claim.Image(name, tag, nil); ok {
				f.Reads(node, spec.Get("upgrade", "image"))
				f.Add(c, node.Offset, node)
			}
		}
	}
}
