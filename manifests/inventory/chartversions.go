package inventory

import (
	"context"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/finish"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// ChartVersions says when a local chart's own version rises with a move that edits the chart.
type ChartVersions struct {
	// Always is false where that is left to chart-testing and to the History, which may be nil.
	Always  bool
	History history.Reader
}

// decideChartVersions tells each job which charts to raise. A move whose history cannot be
// read fails, since its change would differ from one run to the next.
func (inv *Inventory) decideChartVersions(ctx context.Context, jobs []*finish.Job, moves []Move, changes []manifests.Change) {
	var read history.Reader
	var all []string
	folders := map[int][]string{}
	for i, job := range jobs {
		switch settings := moves[i].ChartVersions; {
		case job == nil || settings == nil:
		case settings.Always:
			job.RaisesChart = func(string) reason.Reason { return reason.RaisedChart }
		default:
			read, folders[i] = settings.History, inv.chartsEdited(job, changes[i])
			all = append(all, folders[i]...)
		}
	}
	slices.Sort(all)
	habits, err := inv.index.ReadChartHabits(ctx, read, slices.Compact(all))
	for i, own := range folders {
		if jobs[i].RaisesChart = habits.Why; err != nil && slices.ContainsFunc(own, inv.index.NeedsHistory) {
			changes[i], jobs[i] = manifests.Change{Err: err}, nil
		}
	}
}

func (inv *Inventory) chartsEdited(job *finish.Job, change manifests.Change) (folders []string) {
	files := change.Paths()
	for _, finding := range job.Others {
		if finding.Sure {
			files = append(files, finding.File.Path)
		}
	}
	for _, file := range slices.Compact(files) {
		folders = append(folders, inv.index.ChartsOf(file)...)
	}
	return folders
}
