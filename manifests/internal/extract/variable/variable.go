// Package variable reads the variables that hold a version. A link in their comment, or their
// name, may tell the upstream. The others are untracked.
package variable

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/internal/words"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// maxValue is the length past which a value is no plain version.
const maxValue = 200

// maxSiblings bounds the search for other variables with the same prefix.
const maxSiblings = 500

// commentedHome is a link to a repository, its releases or its tags.
var commentedHome = regexp.MustCompile(`(?:#|//).*https://(github\.com/[\w.-]+/[\w.-]*\w)(?:/releases(?:/latest|/tag/\S+)?|/tags)?/?(?:[\s)]|$)`)

// Extractor reads variables and keys in any language.
func Extractor() extract.Extractor {
	return extract.Extractor{Name: "variable", Basis: claim.ByName, Wants: (*extract.Candidate).StatesVersion, InNodes: find}
}

func find(f *extract.File) {
	if !f.InProgram && f.Document.Language != naming.YAML {
		return
	}
	for _, node := range f.Nodes {
		if len(node.Value) > maxValue || !claim.HasDottedNumber(node.Value) {
			continue
		}
		if name := cmp.Or(nameOf(node), nameByPath(f, node), nameInList(f, node)); name != "" && !extract.IsProse(node) {
			add(f, node, name)
		}
	}
}

func add(f *extract.File, node *outline.Node, name string) {
	expr := f.Document.Expr(node)
	if extract.IsInTable(node) {
		expr = values.InTable(expr)
	}
	for _, tag := range values.Evaluate(expr, extract.NoVariables{}) {
		if component := claim.KnownAs(name, tag.String()); component != nil && strings.HasPrefix(tag.String(), component.TagPrefix) {
			tag = tag.Slice(len(component.TagPrefix), len(tag.String()))
		}
		if tag.IsKnown() && claim.IsPlainVersion(tag.String()) && version.FirstNumber(tag.String()) != "0.0.0" {
			f.AddDerived(claimOf(f, node, name, tag), node)
		}
	}
}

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
	case isVersion && !naming.IsVersionKey(node.Key), isVersion && known.Named(naming.Subject(node.Key)) != nil:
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

// nameByPath names a script's plain VERSION, or what a script called version prints, for the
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
		if claim.KnownAs(owner, node.Value) != nil {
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

// knownAs returns the component that a variable is named for. The words before the component's name
// must be a prefix, as roles and modules put before their variables: otherwise they are part of
// another tool's name.
func knownAs(f *extract.File, node *outline.Node, name, tag string) *known.Component {
	component := claim.KnownAs(name, tag)
	subject := strings.Fields(naming.Subject(name))
	if component == nil || known.Named(strings.Join(subject, "")) == component {
		return component
	}
	siblings := node.Parent.Children
	sharesPrefix := func(other *outline.Node) bool {
		otherWords := naming.Words(other.Key)
		return len(otherWords) > 1 && otherWords[0] == subject[0] && otherWords[1] != subject[1]
	}
	isPrefix := slices.Contains(naming.Words(f.Source.Path), subject[0]) || naming.Owner(subject[0]) == "" ||
		slices.ContainsFunc(siblings[:min(len(siblings), maxSiblings)], sharesPrefix)
	if isPrefix {
		return component
	}
	return nil
}

func claimOf(f *extract.File, node *outline.Node, name string, tag values.Text) claim.Claim {
	c := claim.Claim{Upstream: name, ByName: name, IsGuess: true}
	digest, parts := f.Value(node.Parent.Get("digest")), naming.Words(name)
	component, home := cmp.Or(knownAs(f, node, name, tag.String()), &known.Component{}), homeInComment(f, node)
	saysImage := slices.Contains(parts, "image") || imagename.IsDigest(digest.String())
	isOnlyAnImage := component.Git == "" && !naming.IsOperatingSystem(naming.Subject(name))
	switch {
	case slices.Contains(parts, "chart") || slices.Contains(parts, "provider"):
	case component.Image != "" && (saysImage || isOnlyAnImage):
		c.Kind, c.Upstream = manifests.Image, component.Image
		if node.Is("version", "tag") {
			c.SetDigest(digest)
		}
	case home != "" && !strings.EqualFold(component.Git, home):
		c.SetRelease(home, "")
	case component.Git != "":
		c.SetRelease(component.Git, component.TagPrefix)
		c.Name, c.IsApart = component.Names[0], component.IsApart
	}
	c.SetTag(tag)
	c.Doubt(claim.Name, doubtOfName(f, node, name))
	// Two numbers mostly name a release line, in which something else picks the patch.
	if c.Kind == manifests.Release && strings.Count(version.FirstNumber(c.Tag), ".") < 2 {
		c.Doubt(claim.Name, reason.ReleaseLine)
	}
	return c
}

// doubtOfName returns what the words around a version say against it.
func doubtOfName(f *extract.File, node *outline.Node, name string) reason.Reason {
	subject := naming.Subject(name)
	last := subject[strings.LastIndexByte(subject, ' ')+1:]
	// Gateway API and Cluster API are projects.
	isSpecification := words.Specification.Has(last) && known.Named(subject) == nil && !naming.ContainsAny(subject, "gateway api", "cluster api")
	parts := naming.Words(name)
	bound := slices.IndexFunc(parts, words.Bound.Has)
	switch metadata := node.Under(words.Metadata.Words()...); {
	case naming.IsPackageList(f.Source.Path):
		return reason.LibraryVersion
	case metadata != nil:
		return reason.Metadata.With(metadata.Key)
	case bound >= 0:
		return reason.Bound.With(parts[bound])
	case isSpecification, node.Is("cniVersion"):
		return reason.Specification
	}
	return reason.Reason{}
}

// homeInComment returns the repository that a comment on the node's line, or above it, links to.
func homeInComment(f *extract.File, node *outline.Node) string {
	line := f.Source.LineAt(node.Offset)
	comments := line.Text
	if above := f.Source.Line(line.Number - 1); above.IsComment() {
		comments += "\n" + above.Text
	}
	if match := commentedHome.FindStringSubmatch(comments); match != nil {
		return match[1]
	}
	return ""
}
