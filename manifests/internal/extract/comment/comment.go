// Package comment reads the version that a "# renovate:" or "# bumper: image=" comment is
// about: on its own line, or else on the next.
package comment

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

const forms = "write # bumper: ignore, or # bumper: image=NAME, chart=URL/NAME, release=OWNER/NAME or git=URL"

var (
	annotation = regexp.MustCompile(`(?i)(?:#|//)\s*(?:renovate|bumper):\s*([\w-]+=.*)`)
	// A version is the first word with a digit that follows an assignment, a
	// colon, a slash or a quote.
	annotatedVersion = regexp.MustCompile(`(?:[=:/@,(]-?|["'\s])\s*["']?((?:[A-Za-z]+[.-])?v?\d[\w.+-]*)(?:@(sha256:[0-9a-f]{64}))?`)
	// writtenPrefix is the start of a whole tag, such as kustomize/ before v5.3.0.
	writtenPrefix = regexp.MustCompile(`(?:[=:]|\s)["']?([A-Za-z][\w-]*/)$`)
)

// Extractor reads comments in a file of any language.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool { return len(file.Addressed()) > 0 }
	return extract.Extractor{Name: "comment", Basis: claim.ByComment, Wants: wants, InText: find, Unparsed: true}
}

func find(f *extract.File) {
	file := f.Source
	for _, line := range file.UnknownComments() {
		f.Fail(line, "this comment is not understood, and its line is left alone: "+forms)
	}
	for _, line := range file.Addressed() {
		match := annotation.FindStringSubmatchIndex(line.Text)
		// A comment inside a string, as in documentation or a test, is not one.
		if match == nil || source.InString(line.Text[:match[0]]) {
			continue
		}
		c := upstreamOf(line.Text[match[2]:match[3]])
		target := source.Line{Number: line.Number, Start: line.Start, Text: line.Text[:match[0]]}
		if strings.TrimSpace(target.Text) == "" {
			target = file.Line(line.Number + 1)
		}
		switch isOurs := strings.Contains(strings.ToLower(line.Text[match[0]:match[2]]), "bumper"); {
		case c.Kind == "" && isOurs && !file.Ignored(line):
			f.Fail(line, "this comment names nothing that can be looked up: "+forms)
		case !target.IsComment() && c.Upstream != "":
			c.IsAskedFor = isOurs
			addVersionOn(f, target, c)
		}
	}
}

func addVersionOn(f *extract.File, line source.Line, c claim.Claim) {
	text, _, _ := strings.Cut(line.Text, " #")
	// In a whole reference the tag follows the name, which may have digits too.
	from := max(0, strings.LastIndex(text, imagename.LastPart(c.Upstream)+":"))
	match := annotatedVersion.FindStringSubmatchIndex(text[from:])
	if match == nil {
		if strings.ContainsAny(text, ":=") && c.Kind != "" {
			c.Unresolve(reason.CommentWithoutVersion)
			f.Add(c, line.Start)
		}
		return
	}
	start, before := line.Start+from, text[:from+match[2]]
	tag, digest := values.Written(f.Source, start+match[2], start+match[3]), values.Text(nil)
	if match[4] >= 0 {
		digest = values.Written(f.Source, start+match[4], start+match[5])
	}
	if prefix := writtenPrefix.FindStringSubmatch(before); prefix != nil && c.Kind == manifests.Release && c.TagPrefix == "" {
		c.SetRelease(c.Upstream, prefix[1])
	} else if c.TagPrefix != "" && strings.HasPrefix(tag.String(), c.TagPrefix) {
		tag = tag.Slice(len(c.TagPrefix), len(tag.String()))
	}
	if program := claim.KnownAs(before, tag.String()); program != nil && program.IsApart && program.Git == c.Upstream {
		c.Name, c.IsApart = program.Names[0], true
	}
	f.AddStated(c, tag, digest)
}
