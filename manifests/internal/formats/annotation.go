package formats

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	annotation = regexp.MustCompile(`(?i)(?:#|//)\s*(?:renovate|bumper):\s*([\w-]+=.*)`)
	// A version is the first word with a digit that follows an assignment, a
	// colon, a slash or a quote.
	annotatedVersion = regexp.MustCompile(`(?:[=:/@,(]-?|["'\s])\s*["']?((?:[A-Za-z]+[.-])?v?\d[\w.+-]*)(?:@(sha256:[0-9a-f]{64}))?`)
)

// annotationWords lack their first letter, to match in both cases.
var annotationWords = []string{"enovate:", "umper:", "UMPER:"}

const commentForms = "write # bumper: ignore, or # bumper: image=NAME, chart=URL/NAME, release=OWNER/NAME or git=URL"

var (
	// extractedPrefix is an extractVersion that only takes a fixed start off a tag.
	extractedPrefix = regexp.MustCompile(`^\^?((?:[\w/-]|\\[./-])*?)(?:v\??)?\(\?P?<version>.*\)\$?$`)
	// writtenPrefix is the start of a whole tag, such as kustomize/ before v5.3.0.
	writtenPrefix = regexp.MustCompile(`(?:[=:]|\s)["']?([A-Za-z][\w-]*/)$`)
	// forgeDatasources have the host that their names are on, unless registryUrl gives another.
	forgeDatasources = map[string]string{"github": "github.com", "gitlab": "gitlab.com", "gitea": "gitea.com", "forgejo": "code.forgejo.org", "bitbucket": "bitbucket.org"}
)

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
		pin := annotatedPin(line.Text[match[2]:match[3]])
		target := source.Line{Number: line.Number, Start: line.Start, Text: line.Text[:match[0]]}
		if strings.TrimSpace(target.Text) == "" {
			target = f.file.Line(line.Number + 1)
		}
		switch isOurs := strings.Contains(strings.ToLower(line.Text[match[0]:match[2]]), "bumper"); {
		case pin.Kind == "" && isOurs && !f.file.Ignored(line):
			f.fail(line, "this comment names nothing that can be looked up: "+commentForms)
		case !target.IsComment() && pin.Upstream != "":
			f.addAnnotated(pin, target)
		}
	}
}

// annotatedPin has no Kind, and a Note, if the comment cannot be followed.
func annotatedPin(fields string) Pin {
	settings := map[string]string{}
	for field := range strings.FieldsSeq(fields) {
		key, value, _ := strings.Cut(field, "=")
		settings[strings.ToLower(key)] = strings.Trim(value, `"'`)
		// Some write the datasource as the key.
		if strings.HasSuffix(key, "-releases") || strings.HasSuffix(key, "-tags") {
			settings["datasource"], settings["depname"] = key, value
		}
	}
	if settings["digestversion"] != "" {
		return Pin{} // the line has a checksum
	}
	for key, kind := range map[string]manifests.Kind{"image": manifests.Image, "chart": manifests.Chart, "release": manifests.Release, "git": manifests.Release} {
		if name := settings[key]; name != "" && settings["datasource"] == "" {
			return upstreamNamed(kind, name, settings["tagprefix"])
		}
	}
	name := cmp.Or(settings["image"], settings["packagename"], settings["depname"])
	datasource, registry := strings.ToLower(settings["datasource"]), strings.TrimSuffix(settings["registryurl"], "/")
	forge, _, _ := strings.Cut(datasource, "-")
	prefix := extractedPrefix.FindStringSubmatch(cmp.Or(settings["extractversion"], "(?<version>)"))
	switch host := strings.TrimPrefix(registry, "https://"); {
	case name == "" || datasource == "":
		return Pin{}
	case datasource == "docker":
		return upstreamNamed(manifests.Image, path.Join(host, name), "")
	case datasource == "helm" && registry != "":
		return upstreamNamed(manifests.Chart, registry+"/"+name, "")
	case prefix == nil:
		return Pin{Upstream: name, byName: name, isDerived: true, Note: "extractVersion=" + settings["extractversion"]}
	case datasource == "golang-version":
		return upstreamNamed(manifests.Release, "golang/go", "go")
	case datasource == "git-tags":
		return upstreamNamed(manifests.Release, name, strings.ReplaceAll(prefix[1], `\`, ""))
	case forgeDatasources[forge] != "" && containsAny(datasource, "-tags", "-release"):
		return upstreamNamed(manifests.Release, cmp.Or(host, forgeDatasources[forge])+"/"+name, strings.ReplaceAll(prefix[1], `\`, ""))
	}
	return Pin{Upstream: name, byName: name, isDerived: true, Note: "datasource=" + datasource}
}

func (f *fileScan) addAnnotated(pin Pin, line source.Line) {
	text, _, _ := strings.Cut(line.Text, " #")
	// In a whole reference the tag follows the name, which may have digits too.
	from := max(0, strings.LastIndex(text, imageref.LastPart(pin.Upstream)+":"))
	match := annotatedVersion.FindStringSubmatchIndex(text[from:])
	if match == nil {
		if strings.ContainsAny(text, ":=") && pin.Kind != "" {
			pin.unresolved(reason.CommentWithoutVersion)
			f.add(pin, line.Start)
		}
		return
	}
	start := line.Start + from
	tag, digest := values.Written(f.file, start+match[2], start+match[3]), values.Text(nil)
	if match[4] >= 0 {
		digest = values.Written(f.file, start+match[4], start+match[5])
	}
	if prefix := writtenPrefix.FindStringSubmatch(text[:from+match[2]]); prefix != nil && pin.Kind == manifests.Release && pin.TagPrefix == "" {
		pin.setRelease(pin.Upstream, prefix[1])
	} else if pin.TagPrefix != "" && strings.HasPrefix(tag.String(), pin.TagPrefix) {
		tag = tag.Slice(len(pin.TagPrefix), len(tag.String()))
	}
	if program := knownAs(text[:from+match[2]], tag.String()); program != nil && program.IsApart && program.Git == pin.Upstream {
		pin.Name, pin.IsApart = program.Names[0], true
	}
	f.addStated(pin, tag, digest)
}
