package formats

import (
	"iter"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

func hasDottedNumber(text string) bool {
	for i := 1; i < len(text)-1; i++ {
		if text[i] == '.' && imageref.IsDigit(text[i-1]) && imageref.IsDigit(text[i+1]) {
			return true
		}
	}
	return false
}

// mayEmbed tells whether text has a word of the form x/y:z.
func mayEmbed(text string) bool {
	for start, end := range referenceWords(text) {
		if word := text[start:end]; strings.Contains(word[:strings.LastIndexByte(word, ':')], "/") {
			return true
		}
	}
	return false
}

// referenceWords yields the bounds of each word that has a colon inside it.
func referenceWords(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from := 0; ; {
			colon := strings.IndexByte(text[from:], ':') + from
			if colon < from {
				return
			}
			start, end := colon, colon+1
			if end == len(text) || !isReferenceByte(text[end]) {
				from = end
				continue
			}
			for start > from && isReferenceByte(text[start-1]) {
				start--
			}
			for start < colon && end < len(text) && isReferenceByte(text[end]) {
				end++
			}
			if start > 0 && text[start-1] == '\\' {
				start++ // the n of \n
			}
			if start < colon && end > colon+1 && !yield(start, end) {
				return
			}
			from = end
		}
	}
}

func isReferenceByte(c byte) bool { return imageref.IsTagByte(c) || c == '/' || c == ':' || c == '@' }

// findEmbedded reads references inside other values: arguments, environment
// variables, and the text of ConfigMaps.
func findEmbedded(f *fileScan) {
	for _, node := range f.nodes {
		if !strings.ContainsAny(node.Value, ":/") || f.claimed[node] || IsProse(node) || isMachine(node) {
			continue
		}
		if !strings.Contains(node.Value, ":") {
			f.addUntagged(node, values.Span(f.file, node.Offset, node.Offset+len(node.Value)))
			continue
		}
		mayHold := strings.Contains(node.Value, "/") || isCalledImage(node, "") || containsAny(strings.ToLower(node.Value), "image", "img", "repo", "@sha256:")
		if !mayHold || f.isMessage(node) {
			continue
		}
		for _, value := range f.values(node) {
			f.addEmbedded(node, f.withRegistryBeside(node, value))
		}
	}
}

// addUntagged lists a name on a registry that is a whole line of a script, or
// the value of a variable for an image.
func (f *fileScan) addUntagged(node *outline.Node, part values.Part) {
	host, _ := imageref.SplitHost(part.Text)
	if imageref.LooksLikeRegistry(host) && (node.Key == "" || node.Is("value") && isCalledImage(node, "")) {
		if pin, ok := referencePin(values.Text{part}); ok {
			f.add(pin, node.Offset)
		}
	}
}

func (f *fileScan) addEmbedded(node *outline.Node, value values.Text) {
	text := value.String()
	for start, end := range referenceWords(strings.ReplaceAll(text, values.HoleMark, "_")) {
		word := value.Slice(start, start+len(strings.TrimRight(text[start:end], ".:")))
		scheme, _, _ := strings.Cut(text[start:end], "://")
		if scheme == "oci" || scheme == "oras" {
			word = word.Slice(len(scheme+"://"), len(text))
		}
		pin, ok := referencePin(word)
		if !ok || len(pin.TagText) == 0 && pin.Digest == "" {
			continue
		}
		if scheme == "oci" && !strings.Contains(strings.ToLower(node.Key), "image") {
			pin.Kind = manifests.Chart // or any artifact, which has no platforms either
		}
		// In a program, owner/name:1.2.3 is hardly anything else.
		isLikely := f.inProgram && word.String() == text && (pin.Digest != "" || strings.Contains(text, "/") && hasDottedNumber(pin.Tag) && !strings.Contains(text, "github.com"))
		if isLikely || isFullReference(pin) || isCalledImage(node, text[:start]) && (pin.Digest != "" || isUsableTag(pin.Tag) || strings.Contains(word.String(), "/")) {
			offset := node.Offset
			if word[0].File == f.file && word[0].Variable == "" {
				offset = word[0].Offset
			}
			f.add(pin, offset)
		}
	}
}

// isFullReference tells an image from a label selector, an address or a URL.
func isFullReference(pin Pin) bool {
	host, _ := imageref.SplitHost(pin.NameText.String())
	switch {
	case host == "" || strings.Contains(host, values.HoleMark):
		return false
	case imageref.LooksLikeRegistry(host) || pin.Digest != "":
		return true
	}
	isLabelDomain := strings.HasSuffix(host, "kubernetes.io") || strings.HasSuffix(host, "k8s.io") || host == "github.com"
	return !isLabelDomain && hasDottedNumber(pin.Tag) && !pin.Unresolved.IsSet()
}

// isCalledImage tells whether the flag or variable that takes the value says
// that it is an image, so that a name without a host counts too.
func isCalledImage(node *outline.Node, before string) bool {
	label := strings.TrimRight(before[max(0, len(before)-64):], `=: "'\`)
	label = label[strings.LastIndexAny(label, " ,")+1:]
	switch {
	case node.Key == "" && node.Up().Is("images"), node.Expr != nil && hasSuffixFold(node.Up().Label(), "images"):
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

// withRegistryBeside completes a name from a program's second table, which has the registries under the same keys.
func (f *fileScan) withRegistryBeside(node *outline.Node, reference values.Text) values.Text {
	if host, _ := imageref.SplitHost(reference.String()); host != "" || !f.inProgram || node.Key == "" || node.Parent.Parent == nil {
		return reference
	}
	for _, table := range node.Parent.Parent.Children[:min(len(node.Parent.Parent.Children), values.MaxAlternatives)] {
		if registry := table.Get(node.Key); registry != node && imageref.LooksLikeRegistry(registry.Text()) && !strings.ContainsAny(registry.Text(), "/ ") {
			return slices.Concat(f.value(registry).From(node.Key), values.Implied("/"), reference)
		}
	}
	return reference
}
