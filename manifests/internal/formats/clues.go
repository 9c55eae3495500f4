package formats

import (
	"strings"

	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
)

// A file is parsed only if it has a clue. Words lack their first letter, to match in both cases.
var (
	manifestClues = []string{"mage", "MAGE", "hart", "epository", "resources:", "bases:", "components:", "dependencies:", "uses:", "container:", "services:", "steps:"}
	// usageClues are of a reference or a URL whose version may stand in another file.
	usageClues = []string{"/releases/download", "githubusercontent", "/archive/", "ref=", "git clone", "helm "}
	goClues    = []string{`:%s"`, `:%v"`, `:v%s"`, `:" + `, `:v" + `, `:%s@`}
)

// goHeader is enough for a licence and the lines after it.
const goHeader = 2 << 10

// mayPin is a cheap test that spares most files their parser.
func mayPin(file *source.File, language naming.Language) bool {
	switch language {
	case naming.Docker, naming.HCL:
		return true
	case naming.YAML:
		if isDashboard(file) {
			return false
		}
		return file.HasAny(manifestClues...) || mayEmbed(file.Text) || statesVersion(file, `"': =`) || file.HasAny(usageClues...)
	case naming.Go:
		if header, _, _ := strings.Cut(file.Text[:min(len(file.Text), goHeader)], "package "); strings.Contains(header, "// Code generated ") {
			return file.HoldsManifests()
		}
		return statesVersion(file, "\":/`") || file.HasAny("mage") && file.HasAny(goClues...) || file.HasAny(usageClues[:2]...) || file.HoldsManifests()
	}
	return statesVersion(file, "\"':/`= \t-@\n") || file.HasAny("mage", "MAGE", "docker ", "podman ") && strings.Contains(file.Text, ":") || file.HasAny(usageClues...)
}

// isDashboard tells one of Grafana's, which is long and full of versions that are no pins.
func isDashboard(file *source.File) bool {
	return strings.HasSuffix(file.Path, ".json") && file.HasAny(`"panels"`) && file.HasAny(`"schemaVersion"`)
}

// statesVersion tells whether a dotted number starts after one of the signs, outside a comment.
func statesVersion(file *source.File, signs string) bool {
	text := file.Text
	for at := 1; at < len(text)-1; at++ {
		dot := strings.IndexByte(text[at:len(text)-1], '.')
		if dot < 0 {
			break
		}
		if at += dot; !imageref.IsDigit(text[at-1]) || !imageref.IsDigit(text[at+1]) {
			continue
		}
		start := at - 1
		for start > 0 && (imageref.IsDigit(text[start-1]) || text[start-1] == 'v') {
			start--
		}
		if start > 0 && strings.IndexByte(signs, text[start-1]) < 0 && !strings.HasSuffix(text[:start], "\ufeff") {
			continue
		}
		lineStart := max(0, start-source.MaxLineLength)
		lineStart += strings.LastIndexAny(text[lineStart:start], "\r\n") + 1
		if !(source.Line{Text: text[lineStart:start]}).IsComment() {
			return true
		}
	}
	return false
}
