// Package patch reads a version that a patch sets, in any of kustomize's forms. The patch leaves the
// upstream to its base, which has a claim in the same slot.
package patch

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/outline"
)

// versionKeys are those that hold a version in the objects of Flux, Argo CD and operators, and in Helm values.
var versionKeys = []string{"version", "tag", "semver", "targetRevision"}

// Extractor reads JSON patches, and objects that may be strategic merge patches.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		return file.IsYAML() && file.HasAny("/spec/", "kind:") && file.StatesVersion()
	}
	return extract.Extractor{Name: "patch", Basis: claim.ByText, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	for _, node := range f.Nodes {
		if f.InProgram || !node.Is("value") && !node.Is(versionKeys...) || !claim.HasDottedNumber(node.Text()) {
			continue
		}
		c := claim.Claim{Inherits: true, NeedsKustomization: node.Under("patch", "patchesStrategicMerge") == nil}
		if path, operation := pathOf(node); operation != nil {
			c.Slot = slotOf(operation, path)
		} else if !node.Is("value") && node.Object() != nil && node.Under("spec") != nil && node.Parent.Get("image") == nil {
			c.Slot = extract.SlotOf(node.Parent)
		}
		if c.SetTag(f.Value(node)); c.Slot != "" && c.TagText.IsKnown() {
			c.ByName = strings.Trim(c.Slot, " .") // for want of a base, it is untracked by this name
			c.Upstream = c.ByName
			f.Add(c, node.Offset, node)
		}
	}
}

// pathOf returns the operation of a JSON patch that sets a node, and the keys that lead to what it sets.
func pathOf(node *outline.Node) (path []string, operation *outline.Node) {
	for ; node.Parent != nil; node = node.Parent {
		if record := node.Parent; node.Is("value") && record.Get("op") != nil {
			return append(strings.Split(strings.TrimPrefix(record.Get("path").Text(), "/"), "/"), path...), record
		}
		path = append([]string{node.Key}, path...)
	}
	return nil, nil
}

// slotOf is as extract.SlotOf. A patch in a file of its own leaves the object to the kustomization that names the file.
func slotOf(operation *outline.Node, path []string) string {
	last := len(path) - 1
	if !slices.Contains(versionKeys, path[last]) {
		return ""
	}
	slot := " "
	if patch := operation.Under("patch"); patch != nil {
		slot = extract.TargetOf(patch.Parent) + slot
	}
	for _, key := range path[:last] {
		// The items of a list have no key.
		if strings.Trim(key, "0123456789-") == "" {
			key = ""
		}
		slot += key + "."
	}
	return slot
}
