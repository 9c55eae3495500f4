package formats

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	plainVersion = regexp.MustCompile(`^v?\d+(\.\d+){1,2}([-+][\w.+-]+)?$`)
	// commentedHome is a link to a repository, its releases or its tags.
	commentedHome = regexp.MustCompile(`(?:#|//).*https://(github\.com/[\w.-]+/[\w.-]*\w)(?:/releases(?:/latest|/tag/\S+)?|/tags)?/?(?:[\s)]|$)`)
)

// findNamedVersions reads the variables that hold a version which nothing else has claimed. A
// link in their comment or their name may tell the upstream. The others are untracked.
func findNamedVersions(f *fileScan) {
	if naming.IsPackageList(f.file.Path) || !f.inProgram && f.document.Language != naming.YAML {
		return
	}
	for _, node := range f.nodes {
		if len(node.Value) > 200 || f.claimed[node] || !hasDottedNumber(node.Value) {
			continue
		}
		name := cmp.Or(variableName(node), f.nameByPath(node))
		if name == "" || naming.IsBound(name) || IsProse(node) {
			continue
		}
		expr := f.document.Expr(node)
		if isInTable(node) {
			expr = values.InTable(expr)
		}
		for _, tag := range values.Evaluate(expr, noVariables{}) {
			if component := knownAs(name, tag.String()); component != nil && component.TagPrefix != "" && strings.HasPrefix(tag.String(), component.TagPrefix) {
				tag = tag.Slice(len(component.TagPrefix), len(tag.String()))
			}
			if tag.IsKnown() && plainVersion.MatchString(tag.String()) && versionCore.FindString(tag.String()) != "0.0.0" {
				f.addDerived(f.namedPin(node, name, tag))
			}
		}
	}
}

// noVariables leaves a value's own text, and its default.
type noVariables struct{}

func (noVariables) LookUp(values.Var) []values.Binding { return nil }

// variableName returns a name that says both "version" and whose, or "".
func variableName(node *outline.Node) string {
	above := node.Up()
	switch isVersion := naming.SaysVersion(node.Key); {
	case node.Key == "", strings.Contains(node.Key, "/"), node.Under("labels", "annotations", "matchLabels", "matrix", "dependencies", "required_providers", "properties", "status", "panels", "rows", "__requires") != nil,
		node.Is("cniVersion"): // of the specification
		return ""
	case node.Is("default") && above == node.Parent && naming.SaysVersion(above.Key):
		return above.Key // of a Terraform variable or a workflow's input
	case isVersion && !naming.IsVersionKey(node.Key), isVersion && known.Named(naming.Subject(node.Key)) != nil:
		return node.Key
	case node.Object() != nil, node.Document().Get("kind") != nil && node.Under("spec") != nil:
		return "" // a field of an object is about that object
	case !isVersion && above == node.Parent && (above.Is("tools") || naming.SaysVersion(above.Key)):
		return node.Key + ".version"
	case !isVersion || node.Parent.Parent == nil:
		return ""
	case node.Parent.Get("name").Text() != "" && !strings.Contains(node.Parent.Get("name").Text(), " "):
		return node.Parent.Get("name").Text() + "." + node.Key
	case above == node.Parent:
		return above.Key + "." + node.Key
	}
	return ""
}

// nameByPath names a script's plain VERSION, or what a script called version prints, for the
// well-known component that its file or its folder is named for.
func (f *fileScan) nameByPath(node *outline.Node) string {
	stem, _, _ := strings.Cut(path.Base(f.file.Path), ".")
	isPrinted := node.Parent.IsCommand && strings.EqualFold(stem, "version") && len(node.Parent.Children) == 2
	if !f.isScript() || !isPrinted && !naming.IsVersionKey(node.Key) || strings.Count(node.Value, ".") < 2 {
		return ""
	}
	for _, owner := range []string{stem, path.Base(path.Dir(f.file.Path))} {
		if knownAs(owner, node.Value) != nil {
			return owner + ".version"
		}
	}
	return ""
}

func (f *fileScan) namedPin(node *outline.Node, name string, tag values.Text) Pin {
	pin := Pin{Upstream: name, byName: name, IsGuess: true}
	digest := f.value(node.Parent.Get("digest"))
	component := knownAs(name, tag.String())
	isImage := slices.Contains(naming.Words(name), "image") || imageref.IsDigest(digest.String())
	line := f.file.LineAt(node.Offset)
	comments := line.Text
	if above := f.file.Line(line.Number - 1); above.IsComment() {
		comments += "\n" + above.Text
	}
	switch home := commentedHome.FindStringSubmatch(comments); {
	case slices.Contains(naming.Words(name), "chart") || slices.Contains(naming.Words(name), "provider"):
	case component != nil && component.Image != "" && (isImage || component.Git == "" && !naming.IsOperatingSystem(naming.Subject(name))):
		pin.Kind, pin.Upstream = manifests.Image, component.Image
		if node.Is("version", "tag") {
			pin.setDigest(digest)
		}
	case home != nil && (component == nil || !strings.EqualFold(component.Git, home[1])):
		pin.setRelease(home[1], "")
	case component != nil && component.Git != "":
		pin.setRelease(component.Git, component.TagPrefix)
		pin.Name, pin.IsApart = component.Names[0], component.IsApart
	}
	pin.setTag(tag)
	// Two numbers mostly name a release line, in which something else picks the patch.
	if pin.Kind == manifests.Release && strings.Count(versionCore.FindString(pin.Tag), ".") < 2 {
		pin.skip(reason.ReleaseLine)
	}
	return pin
}

// knownAs returns the component that a variable is named for. A prefix, as Ansible roles
// put before their variables, is passed over if the version is a whole one.
func knownAs(name, version string) *known.Component {
	words := strings.Fields(naming.Subject(name))
	for i := range words {
		if component := known.Named(strings.Join(words[i:], "")); component != nil {
			if i == 0 || strings.Count(version, ".") >= 2 && known.Named(words[i-1]) == nil {
				return component
			}
		}
	}
	return nil
}
