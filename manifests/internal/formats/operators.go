package formats

import (
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/values"
)

// findOperatorVersions reads the version field of a custom resource that stands for an image's tag.
func findOperatorVersions(f *fileScan) {
	for _, node := range f.nodes {
		if !node.Is("version") || !node.Parent.Is("spec") || node.Scalar() == nil || f.claimed[node] {
			continue
		}
		spec, object := node.Parent, node.Parent.Parent
		apiVersion, kind := object.Get("apiVersion").Text(), object.Get("kind").Text()
		name, expr := values.Implied(known.DefaultImage(apiVersion, kind)), f.document.Expr(node)
		if kind == "Plan" && strings.HasPrefix(apiVersion, "upgrade.cattle.io/") {
			name, expr = f.value(spec.Get("upgrade", "image")), values.Replace(expr, "+", "-")
		}
		if name.String() == "" || spec.First("image", "baseImage") != nil || strings.Contains(imageref.LastPart(name.String()), ":") {
			continue
		}
		for _, tag := range values.Evaluate(expr, f) {
			if pin, ok := imagePin(name, tag, nil); ok {
				f.claim(node, spec.Get("upgrade", "image"))
				f.add(pin, node.Offset)
			}
		}
	}
}
