// Package embedded reads references inside other values: arguments, environment variables, and the
// text of ConfigMaps.
package embedded

import (
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/shape"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// Extractor reads each word that has the form of a reference.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return file.IsYAML() && hasReferenceWord(file.Text) }
	return extract.Extractor{Name: "embedded", Basis: claim.ByText, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		hasColon, hasSlash := strings.Contains(node.Value, ":"), strings.Contains(node.Value, "/")
		if !hasColon && !hasSlash || extract.IsProse(node) || extract.IsMachine(node) {
			continue
		}
		if !hasColon {
			addUntagged(f, node)
			continue
		}
		mayHold := hasSlash || isCalledImage(node, "") || naming.ContainsAny(strings.ToLower(node.Value), "image", "img", "repo", "@sha256:")
		if !mayHold || f.IsMessage(node) {
			continue
		}
		for _, value := range f.Values(node) {
			addReferences(f, node, f.WithRegistryBeside(node, value))
		}
	}
}

// addUntagged lists a name on a registry that is a whole line of a script, or
// the value of a variable for an image.
func addUntagged(f *extract.File, node *outline.Node) {
	host, _ := imagename.SplitHost(node.Value)
	if !imagename.LooksLikeRegistry(host) {
		return
	}
	if node.Key == "" || node.Is("value") && isCalledImage(node, "") {
		if c, ok := claim.Reference(values.Written(f.Source, node.Offset, node.Offset+len(node.Value))); ok {
			f.Add(c, node.Offset, node)
		}
	}
}

func addReferences(f *extract.File, node *outline.Node, value values.Text) {
	text := value.String()
	for start, end := range referenceWords(strings.ReplaceAll(text, values.HoleMark, "_")) {
		word := value.Slice(start, start+len(strings.TrimRight(text[start:end], ".:")))
		scheme, _, _ := strings.Cut(text[start:end], "://")
		if scheme == "oci" || scheme == "oras" {
			word = word.Slice(len(scheme+"://"), len(text))
		}
		c, ok := claim.Reference(word)
		// No tag has a +, so something else must respell such a version before it is one.
		if !ok || len(c.TagText) == 0 && c.Digest == "" || strings.HasPrefix(text[end:], "+") {
			continue
		}
		if scheme == "oci" && !strings.Contains(strings.ToLower(node.Key), "image") {
			c.Kind = manifests.Chart // or any artifact, which has no platforms either
		}
		isProgramsReference := f.InProgram && word.String() == text && isOwnersImage(c, text)
		hasImagesForm := c.Digest != "" || c.HasNumberedTag() || strings.Contains(word.String(), "/")
		isLabelled := hasImagesForm && isCalledImage(node, text[:start])
		if isProgramsReference || isLabelled || isFullReference(c) {
			offset := node.Offset
			if word[0].File == f.Source && word[0].Variable == "" {
				offset = word[0].Offset
			}
			f.Add(c, offset, node)
		}
	}
}

// isOwnersImage is true of owner/name:1.2.3, which in a program is hardly anything else.
func isOwnersImage(c claim.Claim, text string) bool {
	hasOwner := strings.Contains(text, "/") && !strings.Contains(text, "github.com")
	return c.Digest != "" || hasOwner && claim.HasDottedNumber(c.Tag)
}

// isFullReference tells an image from a label selector, an address or a URL.
func isFullReference(c claim.Claim) bool {
	host, _ := imagename.SplitHost(c.NameText.String())
	switch {
	case host == "" || strings.Contains(host, values.HoleMark):
		return false
	case imagename.LooksLikeRegistry(host) || c.Digest != "":
		return true
	}
	isLabelDomain := strings.HasSuffix(host, "kubernetes.io") || strings.HasSuffix(host, "k8s.io") || host == "github.com"
	return !isLabelDomain && claim.HasDottedNumber(c.Tag) && !c.Unresolved.IsSet()
}

// isCalledImage tells whether the flag or variable that takes the value says
// that it is an image, so that a name without a host counts too.
func isCalledImage(node *outline.Node, before string) bool {
	label := strings.TrimRight(before[max(0, len(before)-64):], `=: "'\`)
	label = label[strings.LastIndexAny(label, " ,")+1:]
	switch {
	case node.Key == "" && node.Up().Is("images"), node.Expr != nil && shape.Keys{"images"}.End(node.Up().Label()):
		return true
	case before != "":
	case node.Is("value"):
		label = node.Parent.Get("name").Text()
	case node.Key != "":
		label = node.Key
	case node.Up().Is("args", "command"):
		label = node.Previous().Text()
	case node.Up() != nil:
		label = node.Up().Key
	}
	return strings.Contains(strings.ToLower(label), "image")
}
