package companion

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/source"
)

// maxRecordLines is how far apart the fields of one record may stand.
const maxRecordLines = 8

var (
	nameField = regexp.MustCompile(`(?i)\b(?:name|key|id)"?\s*(?::=|=|:)\s*["']([\w./-]+)["']`)
	// revision is a packager's own counter after an upstream version.
	revision           = regexp.MustCompile(`^-([a-z][a-z0-9]*)\.\d+$`)
	numberedPrerelease = regexp.MustCompile(`\d\.\d+\.\d+-(alpha|beta|rc)\.?\d+$`)
)

// namedRecord finds the version field of a record whose name field is the
// component's, or that of the folder with its manifests, as in a list of addons.
func (h *hit) namedRecord() verdict {
	if !h.isDotted() || h.tail != "" && !h.hasOwnRevision() || h.isCompared() {
		return verdict{}
	}
	name := h.recordName()
	isFolder := slices.ContainsFunc(h.Pins, func(pin *formats.Pin) bool { return path.Base(path.Dir(pin.File.Path)) == name })
	if name == "" || !h.isCalled(nameIn(name)) && !isFolder {
		return verdict{}
	}
	return verdictf(editVersion, "the version of the entry %s", name)
}

// recordName returns the name of the record whose version field the line is.
func (h *hit) recordName() string {
	if node := h.node(); node != nil && h.file.Role == source.Manifest {
		if !isVersionKey(node.Key) {
			return ""
		}
		return node.Parent.Get("name").Text()
	}
	if labels := h.lineLabels(); len(labels) == 0 || !isVersionKey(labels[0]) {
		return ""
	}
	if match := nameField.FindAllStringSubmatch(h.before(), -1); match != nil {
		return match[len(match)-1][1]
	}
	for number := h.line.Number - 1; number >= h.line.Number-maxRecordLines; number-- {
		line := h.file.Line(number)
		if line.Indent() != h.line.Indent() || strings.ContainsAny(line.Text, "{}") || len(line.Text) > reach {
			break
		}
		if match := nameField.FindStringSubmatch(line.Text); match != nil {
			return match[1]
		}
	}
	return ""
}

// hasOwnRevision tells whether the version is the component's plus a counter
// that carries this project's name, as its imports give it. The counter is then
// the project's note of its own packaging, and no part of upstream's version.
func (h *hit) hasOwnRevision() bool {
	match := revision.FindStringSubmatch(h.tail)
	return match != nil && h.file.Role == source.Code && strings.Contains(h.file.Text, "/"+match[1]+"/")
}

// projectVersion finds the version file of a project that pins its own image.
// Only a numbered pre-release is rare enough to suggest that the two are one.
func (h *hit) projectVersion() verdict {
	stem, _, _ := strings.Cut(strings.ToLower(h.file.Path), ".")
	if stem != "version" || h.tail != "" || h.isCore || !numberedPrerelease.MatchString(h.from) {
		return verdict{}
	}
	if labels := h.lineLabels(); len(labels) > 0 && !saysVersion(labels[0]) {
		return verdict{}
	}
	return verdict{action: mention, reason: "the project's own version, which the image may carry"}
}
