package formats

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// baseFolders hold what their sibling folders override.
var baseFolders = []string{"base", "common", "default", "defaults", "shared"}

// slotOf names the place of a record: its object, if any, and the keys that lead to it.
func slotOf(node *outline.Node) string {
	object := node.Object()
	slot := ""
	for ; node != nil && node != object; node = node.Parent {
		slot = node.Key + "." + slot
	}
	if object != nil {
		slot = object.Get("kind").Text() + " " + object.Name() + " " + slot
	}
	return slot
}

// linkOverlays gives a patch, or the values for one environment, the name that its base has in the same slot.
func linkOverlays(pins, bases []Pin) {
	named := map[string][]*Pin{}
	for _, list := range [][]Pin{pins, bases} {
		for i := range list {
			if pin := &list[i]; pin.slot != "" && !pin.inherits && !strings.ContainsAny(pin.Upstream, "{$") {
				named[pin.slot] = append(named[pin.slot], pin)
			}
		}
	}
	for i := range pins {
		if pin := &pins[i]; pin.inherits && pin.TagText.IsKnown() {
			if base := nearestBase(pin, named[pin.slot]); base != nil {
				pin.Upstream, pin.sourceRef, pin.Unresolved = base.Upstream, base.sourceRef, reason.Reason{}
			}
		}
	}
}

// nearestBase is nil if the nearest ones disagree.
func nearestBase(overlay *Pin, candidates []*Pin) (nearest *Pin) {
	best, folder := -1, path.Dir(overlay.File.Path)
	for _, base := range candidates {
		home := path.Dir(base.File.Path)
		if slices.Contains(baseFolders, path.Base(home)) {
			home = path.Dir(home)
		}
		// Values have no name to go by, so only those in or above the overlay's folder count.
		if !strings.Contains(overlay.slot, " ") && (base.File == overlay.File || home != "." && !strings.HasPrefix(folder+"/", home+"/") || home == "." && folder != ".") {
			continue
		}
		switch closeness := source.Closeness(base.File.Path, overlay.File.Path); {
		case closeness > best:
			nearest, best = base, closeness
		case closeness == best && nearest != nil && nearest.Upstream != base.Upstream:
			nearest = nil
		}
	}
	return nearest
}
