package manifests

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/reason"
)

var chartVersion = regexp.MustCompile(`^version:\s*["']?v?\d+\.\d+\.(\d+)["']?\s*(?:#|$)`)

// addChartUpkeep adds, for each local chart that is edited, a note on its lock
// file and, if asked, the next patch version.
func (inv *Inventory) addChartUpkeep(change *Change, move Move) {
	var folders []string
	for _, edit := range change.Edits {
		if folder, found := formats.ChartFolder(inv.tree, edit.File); found && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	for _, folder := range folders {
		for _, lock := range []string{"Chart.lock", "requirements.lock"} {
			if lock = path.Join(folder, lock); move.Pins[0].Kind == Chart && inv.tree.Has(lock) {
				change.Notes = append(change.Notes, fmt.Sprintf("%s must be regenerated: run helm dependency update in %s.", lock, folder))
			}
		}
		if move.RaiseChartVersion {
			inv.raiseVersion(change, path.Join(folder, "Chart.yaml"))
		}
	}
}

func (inv *Inventory) raiseVersion(change *Change, metadata string) {
	if file, _ := inv.tree.Read(metadata); file != nil {
		for line := range file.Lines {
			match := chartVersion.FindStringSubmatchIndex(line.Text)
			if match == nil {
				continue
			}
			old := line.Text[match[2]:match[3]]
			if patch, err := strconv.Atoi(old); err == nil {
				change.Edits = append(change.Edits, newEdit(file, line.Start+match[2], old, strconv.Itoa(patch+1), reason.RaisedChart))
				return
			}
		}
	}
	change.Notes = append(change.Notes, fmt.Sprintf("The version in %s is not of the form 1.2.3, so it is not raised.", metadata))
}
