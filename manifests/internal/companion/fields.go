package companion

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/version"
)

// isVersionField tells whether the version is the whole value of a key such as version.
func (o *occurrence) isVersionField() bool {
	return o.isWholeValue() && naming.IsVersionKey(o.node().Key)
}

func (o *occurrence) isVersionLabel() bool {
	return o.isVersionField() && o.node().Parent.Is("labels", "matchLabels", "selector", "annotations")
}

// isOwnApp tells whether an object runs the component, or is labelled with its app.
func (o *occurrence) isOwnApp(object *outline.Node) bool {
	return o.isMainIn(o.workload(object)) || slices.ContainsFunc(appsOf(object), o.isCalled)
}

func (o *occurrence) isBesideImage() bool {
	return o.isVersionField() && o.movesAny(o.pinsEnding(o.node().Parent.Get("image").Scalar()))
}

func (o *occurrence) isChartField() bool {
	return path.Base(o.file.Path) == "Chart.yaml" && o.isWholeValue() && o.node().Parent.Parent == nil
}

// isOwnAppVersion tells whether a field of Chart.yaml is the appVersion of a chart that
// is named for the component, or that holds it and no other pin of the same version.
func (o *occurrence) isOwnAppVersion() bool {
	field, folder := o.node(), path.Dir(o.file.Path)
	holdsPin := slices.ContainsFunc(o.Pins, func(pin *claim.Claim) bool {
		own, _ := o.tree.ChartFolder(pin.File.Path)
		return own == folder
	})
	isNamed := o.isCalled(naming.Owner(field.Parent.Get("name").Text())) || o.isCalled(naming.Owner(path.Base(folder)))
	holdsOther := slices.ContainsFunc(o.byFile[path.Join(folder, "values.yaml")], func(pin *claim.Claim) bool {
		return !o.moves(pin) && version.FirstNumber(pin.Tag) == o.core
	})
	return field.Is("appVersion") && (isNamed || holdsPin && !holdsOther)
}

var nameField = regexp.MustCompile(`(?i)\b(?:name|key|id)"?\s*(?::=|=|:)\s*["']([\w./-]+)["']`)

// recordName returns the name of the record whose version field the line is.
func (o *occurrence) recordName() string {
	if node := o.node(); node != nil && o.file.Role == naming.Manifest {
		if !naming.IsVersionKey(node.Key) {
			return ""
		}
		return node.Parent.Get("name").Text()
	}
	if !naming.IsVersionKey(o.variable()) {
		return ""
	}
	if match := nameField.FindAllStringSubmatch(o.before(), -1); match != nil {
		return match[len(match)-1][1]
	}
	for number := o.line.Number - 1; number >= o.line.Number-maxRecordLines; number-- {
		line := o.file.Line(number)
		if line.Indent() != o.line.Indent() || strings.ContainsAny(line.Text, "{}") || len(line.Text) > maxContext {
			break
		}
		if match := nameField.FindStringSubmatch(line.Text); match != nil {
			return match[1]
		}
	}
	return ""
}
