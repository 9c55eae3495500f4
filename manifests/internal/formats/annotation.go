package formats

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

var (
	annotation = regexp.MustCompile(`(?i)(?:#|//)\s*(?:renovate|bumper):\s*(\w+=.*)`)
	// A version is the first word with a digit that follows an assignment, a
	// colon, a slash or a quote.
	annotatedVersion = regexp.MustCompile(`(?:[=:/@,(]-?|["'\s])\s*["']?((?:[A-Za-z]+[.-])?v?\d[\w.+-]*)(?:@(sha256:[0-9a-f]{64}))?`)
)

// annotationWords lack their first letter, to match in both cases.
var annotationWords = []string{"enovate:", "umper:", "UMPER:"}

const commentForms = "write # bumper: ignore, or # bumper: image=NAME"

// findAnnotated reads the version that a "# renovate:" or "# bumper: image="
// comment is about: on its own line, or else on the next.
func findAnnotated(f *fileScan) {
	if !f.file.HasAny(annotationWords...) {
		return
	}
	for _, line := range f.file.UnknownComments() {
		f.fail(line, "this comment is not understood, and its line is left alone: "+commentForms)
	}
	for line := range f.file.LinesWith(annotationWords...) {
		match := annotation.FindStringSubmatchIndex(line.Text)
		// A comment inside a string, as in documentation or a test, is not one.
		if match == nil || source.InString(line.Text[:match[0]]) {
			continue
		}
		pin, ok := annotatedPin(line.Text[match[2]:match[3]])
		target := source.Line{Number: line.Number, Start: line.Start, Text: line.Text[:match[0]]}
		if strings.TrimSpace(target.Text) == "" {
			target = f.file.Line(line.Number + 1)
		}
		switch isOurs := strings.Contains(strings.ToLower(line.Text[match[0]:match[2]]), "bumper"); {
		case ok && !target.IsComment():
			f.addAnnotated(pin, target)
		case !ok && isOurs && !f.file.Ignored(line):
			f.fail(line, "this comment names nothing that can be looked up: "+commentForms)
		}
	}
}

func annotatedPin(fields string) (Pin, bool) {
	values := map[string]string{}
	for field := range strings.FieldsSeq(fields) {
		key, value, _ := strings.Cut(field, "=")
		values[strings.ToLower(key)] = strings.Trim(value, `"'`)
	}
	name, registry := cmp.Or(values["image"], values["packagename"], values["depname"]), values["registryurl"]
	switch datasource := strings.ToLower(values["datasource"]); {
	case name == "":
	case datasource == "docker" || values["image"] != "":
		if registry != "" {
			name = strings.TrimSuffix(strings.TrimPrefix(registry, "https://"), "/") + "/" + name
		}
		pin := Pin{Kind: Image}
		if pin.Image, _ = imageref.Full(name); pin.Image == "" {
			pin.Image, pin.Unresolved = name, reason.InvalidCommentName
		}
		return pin, true
	case datasource == "helm" && registry != "":
		pin := Pin{Kind: Chart}
		pin.setChartName(registry, name)
		return pin, true
	case datasource == "github-releases" && values["extractversion"] == "":
		return Pin{Kind: Release, Image: "github.com/" + name}, true
	}
	return Pin{}, false
}

func (f *fileScan) addAnnotated(pin Pin, line source.Line) {
	text, _, _ := strings.Cut(line.Text, " #")
	// In a whole reference the tag follows the name, which may have digits too.
	from := max(0, strings.LastIndex(text, imageref.LastPart(pin.Image)+":"))
	match := annotatedVersion.FindStringSubmatchIndex(text[from:])
	if match == nil {
		if !strings.ContainsAny(text, ":=") {
			return
		}
		pin.unresolved(reason.CommentWithoutVersion)
		f.add(pin, line.Start)
		return
	}
	start := line.Start + from
	tag := expand.Written(f.file, start+match[2], start+match[3])
	node := f.outline.At(tag[0].Offset)
	tag[0].Plain = node != nil && node.Plain && node.Value == tag[0].Text
	if node != nil && node.Anchor != "" {
		tag = tag.From("&" + node.Anchor)
	}
	pin.setTag(tag)
	if match[4] >= 0 {
		pin.setDigest(expand.Written(f.file, start+match[4], start+match[5]))
	} else if node != nil {
		pin.setDigest(f.value(node.Parent.Get("digest")))
	}
	f.claim(node)
	f.add(pin, tag[0].Offset)
}
