package companion

import (
	"path"
	"slices"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/source"
)

// chartMetadata finds the appVersion of the chart that deploys the component.
// The chart's own version is a matter of its releases.
func (h *hit) chartMetadata() verdict {
	field := h.node()
	if path.Base(h.file.Path) != "Chart.yaml" || !h.isWholeValue() || field.Parent.Parent != nil {
		return verdict{}
	}
	folder := path.Dir(h.file.Path)
	holdsPin := slices.ContainsFunc(h.Pins, func(pin *formats.Pin) bool {
		own, _ := formats.ChartFolder(h.tree, pin.File.Path)
		return own == folder
	})
	isNamed := h.isCalled(nameIn(field.Parent.Get("name").Text())) || h.isCalled(nameIn(path.Base(folder)))
	hasRival := slices.ContainsFunc(h.byFile[path.Join(folder, "values.yaml")], func(pin *formats.Pin) bool {
		return !h.moving[pin] && core(pin.Tag) == h.core
	})
	if field.Is("appVersion") && (isNamed || holdsPin && !hasRival) {
		return verdict{action: editTag, reason: "the appVersion of its chart"}
	}
	return h.ifRelated("the chart's " + field.Key)
}

// packageVersion leaves the version at the top of a package.json and the like.
func (h *hit) packageVersion() verdict {
	if field := h.node(); h.file.Role == source.Manifest && field.Is("version") && field.Parent.Parent == nil && field.Parent.Get("name") != nil {
		return h.ifRelated("the package's own version")
	}
	return verdict{}
}

// libraryVersion leaves a client library that has its server's name and number.
func (h *hit) libraryVersion() verdict {
	if source.IsPackageList(h.file.Path) {
		return h.ifRelated("the version of a language's package")
	}
	return verdict{}
}
