// Package variable reads the variables that hold a version. A link in their comment, or their
// name, may tell the upstream. The others are untracked.
package variable

import (
	"cmp"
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
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/internal/words"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// maxValue is the length past which a value is no plain version.
const maxValue = 200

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
	var variables []variable
	for _, node := range f.Nodes {
		if len(node.Value) > maxValue || !claim.HasDottedNumber(node.Value) {
			continue
		}
		v := variable{node: node, name: cmp.Or(nameOf(node), nameOfOption(node), nameByPath(f, node), nameInList(f, node))}
		if v.name == "" {
			v.name = plainName(f, node)
			v.isPlain = known.Named(naming.Subject(v.name)) == nil
		}
		if v.name != "" && !extract.IsProse(node) {
			variables = append(variables, v)
		}
	}
	if len(variables) == 0 {
		return
	}
	isPrefix := prefixesIn(f, variables)
	for _, v := range variables {
		first, _, _ := strings.Cut(naming.Subject(v.name), " ")
		isOnlyQualifier := naming.Owner(first) == "" || words.Bound.Has(first) && !words.Earlier.Has(first)
		// A name with a path is that of a module, whose versions are its own.
		v.hasPrefix = (isPrefix[first] || isOnlyQualifier) && !strings.Contains(v.name, "/") && !v.isPlain
		add(f, v)
	}
}

type variable struct {
	node *outline.Node
	name string
	// hasPrefix is set if the name's first word may be left out, as a role's or a vendor's.
	hasPrefix bool
	// isPlain is set where nothing but the look of the value says that it is a version.
	isPlain bool
}

func add(f *extract.File, v variable) {
	node := v.node
	expr := f.Document.Expr(node)
	if extract.IsInTable(node) {
		expr = values.InTable(expr)
	}
	for _, tag := range values.Evaluate(expr, extract.NoVariables{}) {
		if component := knownAs(v, tag.String()); component != nil && strings.HasPrefix(tag.String(), component.TagPrefix) {
			tag = tag.Slice(len(component.TagPrefix), len(tag.String()))
		}
		if tag.IsKnown() && claim.IsPlainVersion(tag.String()) && version.FirstNumber(tag.String()) != "0.0.0" {
			f.AddDerived(claimOf(f, v, tag), node)
		}
	}
}

func claimOf(f *extract.File, v variable, tag values.Text) claim.Claim {
	node, name := v.node, v.name
	c := claim.Claim{Upstream: name, ByName: name, IsGuess: true}
	digest, parts := f.Value(node.Parent.Get("digest")), naming.Words(name)
	component, home := cmp.Or(knownAs(v, tag.String()), &known.Component{}), homeInComment(f, node)
	saysImage := slices.Contains(parts, "image") || imagename.IsDigest(digest.String())
	isOnlyAnImage := component.Git == "" && !naming.IsOperatingSystem(naming.Subject(name))
	switch {
	case slices.Contains(parts, "chart") || isAmongCharts(node) || slices.Contains(parts, "provider"):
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
	if v.isPlain {
		c.Doubt(claim.Name, reason.PlainKey)
	} else if v.hasPrefix && known.Named(parts[0]) == nil {
		c.PrefixWords = 1
	}
	c.IsAmongCharts = isAmongCharts(node)
	if c.Kind == manifests.Release && known.IsLine(c.Upstream, c.TagPrefix, version.FirstNumber(c.Tag)) {
		c.Doubt(claim.Name, reason.ReleaseLine)
	}
	return c
}

// isAmongCharts tells an entry of a list or a map of charts, or of their versions.
func isAmongCharts(node *outline.Node) bool {
	list := node.Parent
	if node.Is("version") {
		list = list.Up()
	}
	parts := naming.Words(list.Label())
	return slices.Contains(parts, "charts") || slices.Contains(parts, "chart") && slices.Contains(parts, "versions")
}

// doubtOfName returns what the words around a version say against it.
func doubtOfName(f *extract.File, node *outline.Node, name string) reason.Reason {
	subject := naming.Subject(name)
	last := subject[strings.LastIndexByte(subject, ' ')+1:]
	// Gateway API and Cluster API are projects.
	isSpecification := words.Specification.Has(last) && known.Named(subject) == nil && !naming.ContainsAny(subject, "gateway api", "cluster api")
	parts := naming.Words(name)
	isNamedDependency := node.Parent.Is("dependencies")
	bound := slices.IndexFunc(parts, words.Bound.Has)
	switch metadata := node.Under(words.Metadata.Words()...); {
	case naming.IsPackageList(f.Source.Path):
		return reason.LibraryVersion
	case metadata != nil && !isNamedDependency:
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
	// A parameter's description serves as its comment.
	if description := node.Parent.Get("description"); node.Is("default") && description != nil && description.Offset < node.Offset {
		comments += "\n# " + strings.Join(strings.Fields(f.Source.Text[max(description.Offset, node.Offset-source.MaxLineLength):node.Offset]), " ")
	}
	if match := commentedHome.FindStringSubmatch(comments); match != nil {
		return match[1]
	}
	return ""
}
