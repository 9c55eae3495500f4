package link

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// baseFolders hold what their sibling folders override.
var baseFolders = []string{"base", "common", "default", "defaults", "shared"}

// inheritFromBases gives a patch, or the values for one environment, the name that its base has in the same slot.
func inheritFromBases(claims, bases []*claim.Claim) {
	named := map[string][]*claim.Claim{}
	for _, c := range slices.Concat(claims, bases) {
		if c.Slot != "" && !c.Inherits && !strings.ContainsAny(c.Upstream, "{$") {
			named[c.Slot] = append(named[c.Slot], c)
			// A patch may be for each object of a kind.
			if parts := strings.SplitN(c.Slot, " ", 3); len(parts) == 3 && parts[1] != "" {
				named[parts[0]+"  "+parts[2]] = append(named[parts[0]+"  "+parts[2]], c)
			}
		}
	}
	for _, c := range claims {
		if !c.Inherits || !c.TagText.IsKnown() {
			continue
		}
		if base := nearestBase(c, named[c.Slot]); base != nil {
			inherit(c, base)
		}
	}
}

func inherit(c, base *claim.Claim) {
	c.Upstream, c.ChartSource, c.Unresolved = base.Upstream, base.ChartSource, reason.Reason{}
	if c.Kind != "" {
		return
	}
	c.Kind, c.Name, c.TagPrefix, c.IsGuess, c.ByName = base.Kind, base.Name, base.TagPrefix, base.IsGuess, ""
	if c.Kind == manifests.Chart {
		chart := claim.Chart(c.TagText)
		c.Tag, c.Range, c.Doubts = chart.Tag, chart.Range, chart.Doubts
	}
}

// findTargets completes the slots in a patch that has a file of its own. A JSON patch does not name its object.
func findTargets(claims []*claim.Claim, kustomizations []claim.Kustomization) {
	targets := map[string]string{}
	for _, kustomization := range kustomizations {
		maps.Copy(targets, kustomization.Targets)
	}
	for _, c := range claims {
		switch target, isPatch := targets[c.File.Path]; {
		case !c.NeedsKustomization:
		case !isPatch:
			c.Slot = ""
		case strings.HasPrefix(c.Slot, " "):
			c.Slot = target + c.Slot
		}
	}
}

// nearestBase is nil if the nearest ones disagree.
func nearestBase(overlay *claim.Claim, candidates []*claim.Claim) *claim.Claim {
	// Values have no object's name to go by, so only those in or above the overlay's folder count.
	if isValues := !strings.Contains(overlay.Slot, " "); isValues {
		candidates = slices.DeleteFunc(slices.Clone(candidates), func(base *claim.Claim) bool {
			return base.File == overlay.File || !isAbove(base.File.Path, overlay.File.Path)
		})
	}
	nearest, _ := source.Nearest(overlay.File.Path, candidates, func(base *claim.Claim) string { return base.File.Path })
	if len(nearest) == 0 || slices.ContainsFunc(nearest, func(base *claim.Claim) bool { return base.Upstream != nearest[0].Upstream }) {
		return nil
	}
	return nearest[0]
}

// isAbove tells whether the values in one file reach another. Those at the root reach only the root.
func isAbove(base, overlay string) bool {
	home, folder := path.Dir(base), path.Dir(overlay)
	if slices.Contains(baseFolders, path.Base(home)) {
		home = path.Dir(home)
	}
	return home == folder || home != "." && strings.HasPrefix(folder, home+"/")
}
