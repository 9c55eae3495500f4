package inventory

import (
	"fmt"
	"path"
	"regexp"
	"strconv"

	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/reason"
)

var chartVersion = regexp.MustCompile(`^version:\s*["']?(v?\d+\.\d+\.(\d+))["']?\s*(?:#|$)`)

// raiseChartVersions gives each local chart that is edited its next patch version. That edits
// the charts that depend on it by file://, so theirs rise too.
func (inv *Inventory) raiseChartVersions(job *finish.Job) {
	raised := map[string]bool{}
	for i := 0; i < len(job.Edits); i++ {
		if folder, found := inv.tree.ChartFolder(job.Edits[i].File); found && !raised[folder] {
			raised[folder] = true
			inv.raiseVersion(job, folder)
		}
	}
}

func (inv *Inventory) raiseVersion(job *finish.Job, folder string) {
	metadata := path.Join(folder, "Chart.yaml")
	if file, _ := inv.tree.Read(metadata); file != nil {
		for line := range file.Lines {
			match := chartVersion.FindStringSubmatchIndex(line.Text)
			if match == nil {
				continue
			}
			old := line.Text[match[4]:match[5]]
			if patch, err := strconv.Atoi(old); err == nil {
				job.Edits = append(job.Edits, finish.NewEdit(file, line.Start+match[4], old, strconv.Itoa(patch+1), reason.RaisedChart))
				job.FollowDependents(folder, line.Text[match[2]:match[3]], line.Text[match[2]:match[4]]+strconv.Itoa(patch+1))
				return
			}
		}
	}
	job.Notes = append(job.Notes, fmt.Sprintf("The version in %s is not of the form 1.2.3, so it is not raised.", metadata))
}
