package inventory

import (
	"context"
	"fmt"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry/imagename"

	"github.com/bumper/bumper/manifests/internal/companion"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
)

// Verify finds the lines that disagree with their component. Faults must agree:
// the refPaths of dependencies.yaml, version labels, versioned names, and
// variables in a pin's own file. Warnings may differ on purpose.
func (inv *Inventory) Verify(ctx context.Context) (faults, warnings []manifests.Disagreement, err error) {
	for _, entry := range inv.scanned.Entries {
		if !naming.Frozen(entry.File.Path).IsSet() {
			faults = append(faults, inv.verifyEntry(entry)...)
		}
	}
	reported := map[string]bool{}
	for _, fault := range faults {
		reported[fmt.Sprintf("%s:%d", fault.File, fault.Line)] = true
	}
	drifts, err := companion.Drifts(ctx, inv.tree, inv.scanned)
	for _, drift := range drifts {
		found := manifests.Disagreement{
			File: drift.File.Path, Line: drift.File.LineAt(drift.Offset).Number, Name: imagename.Short(drift.Pin.Upstream),
			Message: fmt.Sprintf("says %s, but %s pins %s (%s)", drift.Old, drift.Pin.File.Position(drift.Pin.Offset), drift.Pin.Tag, drift.Reason),
		}
		switch {
		case reported[drift.File.Position(drift.Offset)]:
		case drift.MustAgree:
			faults = append(faults, found)
		default:
			warnings = append(warnings, found)
		}
	}
	return faults, warnings, err
}

// verifyEntry is zeitgeist's local validation.
func (inv *Inventory) verifyEntry(entry zeitgeist.Entry) []manifests.Disagreement {
	var faults []manifests.Disagreement
	version := entry.Version.Value
	for _, ref := range entry.Refs {
		lines, err := ref.Lines(inv.tree, version)
		if err != nil {
			faults = append(faults, manifests.Disagreement{File: entry.File.Path, Line: ref.Line, Name: entry.Name, Message: err.Error()})
		}
		for _, line := range lines {
			if !strings.Contains(line.Text, version) {
				faults = append(faults, manifests.Disagreement{
					File: ref.Path, Line: line.Number, Name: entry.Name,
					Message: fmt.Sprintf("lacks %s, the version in %s", version, entry.File.Path),
				})
			}
		}
	}
	return faults
}
