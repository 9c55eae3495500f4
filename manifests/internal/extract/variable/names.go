package variable

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
)

// nameOf returns a name that says both "version" and whose, or "".
func nameOf(node *outline.Node) string {
	above, record := node.Up(), node.Parent
	isVersion, isField := naming.SaysVersion(node.Key), above == record
	isObjectsField := node.Object() != nil || node.Document().Get("kind") != nil && node.Under("spec") != nil
	switch name := record.Get("name").Text(); {
	case node.Key == "", strings.Contains(node.Key, "/"), node.Parent.Is("labels", "matchLabels"):
		return ""
	case node.Is("default") && isField && naming.SaysVersion(above.Key):
		return above.Key // of a Terraform variable or a workflow's input
	case isField && naming.SaysVersion(above.Key) && !naming.IsVersionKey(above.Key) && extract.IsInTable(node):
		return above.Key // of a table by release line
	case isVersion && !naming.IsVersionKey(node.Key) && (naming.Subject(node.Key) != "" || !isField), isVersion && known.Named(naming.Subject(node.Key)) != nil:
		return node.Key
	case isObjectsField:
		return "" // it is about that object
	case !isVersion && isField && (above.Is("tools") || naming.SaysVersion(above.Key)):
		return node.Key + ".version"
	case !isVersion || record.Parent == nil:
		return ""
	case name != "" && !strings.Contains(name, " "):
		return name + "." + node.Key
	case isField:
		return above.Key + "." + node.Key
	}
	return ""
}

// nameOfOption names the default of a program's option: option("--x-version", default="1.2.3"), or
// x_version = Option("1.2.3", help="…").
func nameOfOption(node *outline.Node) string {
	first := node.Parent.Children[0]
	if flag, isFlag := strings.CutPrefix(first.Value, "--"); isFlag && node.Is("default") && !naming.IsVersionKey(flag) && naming.SaysVersion(flag) {
		return flag
	}
	if node == first && node.Key == "" && node.Parent.Get("help") != nil && naming.SaysVersion(node.Parent.Key) {
		return node.Parent.Key
	}
	return ""
}

// plainName names a whole version whose key does not say that it is one, or not whose. A script's
// VERSION goes by its folder.
func plainName(f *extract.File, node *outline.Node) string {
	isField := node.Object() != nil || node.Document().Get("kind") != nil
	switch folder := path.Base(path.Dir(f.Source.Path)); {
	case node.Key == "" || isField && !node.Parent.Is("data") || strings.Count(node.Value, ".") < 2 || !claim.IsPlainVersion(node.Value):
		return ""
	case naming.IsVersionKey(node.Key) && f.IsScript() && folder != ".":
		return folder + ".version"
	case naming.SaysVersion(node.Key) || strings.ContainsAny(node.Key, "/ ") || claim.HasDottedNumber(node.Key):
		return ""
	}
	return node.Key + ".version"
}

// nameByPath names what a script called version prints for its folder, and a script's plain VERSION for the
// well-known component that its file or its folder is named for.
func nameByPath(f *extract.File, node *outline.Node) string {
	if !f.IsScript() || strings.Count(node.Value, ".") < 2 {
		return ""
	}
	stem, _, _ := strings.Cut(path.Base(f.Source.Path), ".")
	isPrinted := node.Parent.IsCommand && strings.EqualFold(stem, "version") && len(node.Parent.Children) == 2
	if !isPrinted && !naming.IsVersionKey(node.Key) {
		return ""
	}
	for _, owner := range []string{stem, path.Base(path.Dir(f.Source.Path))} {
		if claim.KnownAs(owner, node.Value) != nil || isPrinted && owner != stem && owner != "." {
			return owner + ".version"
		}
	}
	return ""
}

// nameInList names a plain key at the top of a file that is called a list of versions.
func nameInList(f *extract.File, node *outline.Node) string {
	if node.Key == "" || node.Parent.Parent != nil || naming.SaysVersion(node.Key) {
		return ""
	}
	stem, _, _ := strings.Cut(path.Base(f.Source.Path), ".")
	if parts := naming.Words(stem); slices.Contains(parts, "versions") || slices.Contains(parts, "dependencies") {
		return node.Key + ".version"
	}
	return ""
}

// prefixesIn returns the words of the file's path, and those that start several of its names.
func prefixesIn(f *extract.File, variables []variable) map[string]bool {
	isPrefix, second := map[string]bool{}, map[string]string{}
	for _, word := range naming.Words(f.Source.Path) {
		isPrefix[word] = true
	}
	note := func(name string) {
		if parts := naming.Words(name); len(parts) > 1 {
			other, isKnown := second[parts[0]]
			isPrefix[parts[0]], second[parts[0]] = isPrefix[parts[0]] || isKnown && other != parts[1], parts[1]
		}
	}
	records := map[*outline.Node]bool{}
	for _, v := range variables {
		if note(v.name); !records[v.node.Parent] {
			records[v.node.Parent] = true
			for _, sibling := range v.node.Parent.Children {
				note(sibling.Key)
			}
		}
	}
	return isPrefix
}

// knownAs returns the component that a variable is named for. The words before the component's name
// must be a prefix, as roles and modules put before their variables: otherwise they are part of
// another tool's name.
func knownAs(v variable, tag string) *known.Component {
	if v.hasPrefix {
		return claim.KnownAs(v.name, tag)
	}
	return known.Named(naming.Subject(v.name))
}
