// Package imagekey reads "image: name:tag", in any kind of object and in compose files, and the
// same under keys such as sidecarImage or imageName.
package imagekey

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/shape"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	pictureEndings = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".iso", ".img", ".qcow2"}
	// goReferences are where Go code puts a tag after a name.
	goReferences = []string{`:%s"`, `:%v"`, `:v%s"`, `:" + `, `:v" + `, `:%s@`}
)

// Extractor reads the values whose place says that they are images.
func Extractor() extract.Extractor {
	return extract.Extractor{Name: "imagekey", Basis: claim.ByKey, Wants: wants, InNodes: find}
}

func wants(file *extract.Candidate) bool {
	switch file.Language {
	case naming.YAML:
		return file.HasAny("mage", "MAGE", "uses:", "container:", "services:", "steps:")
	case naming.Go:
		return file.HasAny("mage") && file.HasAny(goReferences...) || file.HoldsManifests()
	}
	return file.HasAny("mage", "MAGE") && strings.Contains(file.Text, ":")
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		if !holdsImage(f, node) || node.Scalar() == nil || node.IsAlias() {
			continue
		}
		if !extract.IsProse(node) && !extract.IsMachine(node) {
			add(f, node)
		}
	}
}

func add(f *extract.File, node *outline.Node) {
	all := f.Values(node)
	// With no tag to show for it, a variable of the same name in another file is a weak lead.
	if !slices.ContainsFunc(all, func(t values.Text) bool { return strings.ContainsAny(t.String(), ":@") || !spansFiles(f, t) }) {
		all = values.Evaluate(f.Document.Expr(node), extract.NoVariables{})
	}
	for _, value := range all {
		c, ok := claim.Reference(f.WithRegistryBeside(node, value))
		isBare := len(c.TagText) == 0 && c.Digest == ""
		if !ok || isBare && !isContainerImage(node, c) {
			continue
		}
		c.IsContainer = node.Is("image")
		if node.Parent.Parent.Is("services") && node.Parent.Get("build") != nil {
			c.Doubt(claim.Tree, reason.ComposeBuild)
		}
		f.Reads(node)
		f.Add(c, node.Scalar().Offset, node)
	}
}

func spansFiles(f *extract.File, text values.Text) bool {
	return slices.ContainsFunc(text, func(part values.Part) bool {
		return part.File != nil && part.File.Path != f.Source.Path && !strings.HasPrefix(part.Variable, "Values.")
	})
}

// holdsImage tells whether a node's place says that its value is an image.
func holdsImage(f *extract.File, node *outline.Node) bool {
	list := node.Parent
	if node.Is("name") && list.Key == "" {
		list = list.Parent
	}
	switch {
	case shape.Reference.End(node.Key), node.Is("name") && node.Parent.Is("image") && strings.Contains(node.Value, ":"):
		return true
	case f.InProgram:
		return shape.ProgramReference.End(node.Key)
	case node.Is("container"):
		return node.Parent.Parent.Is("jobs")
	case node.Is("uses"):
		return strings.HasPrefix(node.Value, "docker://")
	case node.Is("value"): // of a JSON patch
		return strings.HasSuffix(node.Parent.Get("path").Text(), "/image")
	case list.Is("services") && (node.Key == "" || list != node.Parent):
		return strings.Contains(strings.ToLower(f.Source.Path), "gitlab") || list.Parent.First("script", "image") != nil
	}
	return list.Is("steps") && node.Is("name") && strings.Contains(strings.ToLower(f.Source.Path), "cloudbuild")
}

// isContainerImage decides for a value with no tag, which may be any word.
func isContainerImage(node *outline.Node, c claim.Claim) bool {
	if !node.Is("image") || slices.Contains(pictureEndings, path.Ext(node.Text())) {
		return false
	}
	owner := node.Up()
	if owner == nil {
		return !c.Unresolved.IsSet() && strings.Contains(node.Text(), "/")
	}
	return shape.Keys{"containers"}.End(owner.Key) || owner.Up().Is("services") || strings.Contains(node.Text(), "/")
}
