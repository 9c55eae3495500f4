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

// mayPin is a cheap test that spares most files their parser.
func mayPin(file *source.File, language naming.Language) bool {
	switch language {
	case naming.Docker, naming.HCL:
		return true
	case naming.YAML:
		if isBulk(file) {
			return mayEmbed(file.Text)
		}
		return file.HasAny(manifestClues...) || mayEmbed(file.Text) || statesVersion(file, `"': =`) || file.HasAny(usageClues...)
	case naming.Go:
		return statesVersion(file, "\":/`") || file.HasAny("mage") && file.HasAny(goClues...) || file.HasAny(usageClues[:2]...) || file.HoldsManifests()
	}
	return statesVersion(file, "\"':/`= \t-@\n") || file.HasAny("mage", "MAGE", "docker ", "podman ") && strings.Contains(file.Text, ":") || file.HasAny(usageClues...)
}

// isBulk tells a file of CRDs or a Grafana dashboard. They are long, have every clue, and
// pin nothing but the odd whole reference.
func isBulk(file *source.File) bool {
	const smallest, head = 4 << 10, 2 << 10
	if len(file.Text) < smallest {
		return false
	}
	if strings.HasSuffix(file.Path, ".json") {
		return file.HasAny(`"panels"`) && file.HasAny(`"schemaVersion"`)
	}
	const crd = "\nkind: CustomResourceDefinition"
	return strings.Contains(file.Text[:head], crd) && strings.Count(file.Text, crd) == strings.Count(file.Text, "\nkind:") && !strings.HasPrefix(file.Text, "kind:")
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
