package finish

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
)

// firstVersions are those that a chart starts with. One that still has it has never been raised.
var firstVersions = []string{"0.0.0", "0.0.1", "0.1.0", "1.0.0"}

// ChartHabits tells which charts' versions the repository expects to rise.
type ChartHabits struct {
	index *Index
	log   history.Log
}

// NeedsHistory is true of a chart whose past may show that its version rises.
func (x *Index) NeedsHistory(folder string) bool {
	_, fields := x.chartMetadata(folder)
	own := fields.Get("version").Text()
	return threeNumbers.MatchString(own) && !slices.Contains(firstVersions, version.Bare(own)) && x.chartLintOf(folder) == ""
}

// ReadChartHabits reads, in one go, the past of some charts and of those that depend on them.
func (x *Index) ReadChartHabits(ctx context.Context, read history.Reader, folders []string) (ChartHabits, error) {
	var files []string
	for i := 0; i < len(folders); i++ {
		if x.NeedsHistory(folders[i]) {
			files = append(files, pinningFiles(folders[i])...)
		}
		for _, name := range x.dependents()[folders[i]] {
			if !slices.Contains(folders, path.Dir(name)) {
				folders = append(folders, path.Dir(name))
			}
		}
	}
	log, err := read.Read(ctx, history.Query{Files: slices.DeleteFunc(files, func(name string) bool { return !x.tree.Has(name) })})
	return ChartHabits{x, log}, err
}

// pinningFiles are where a chart usually has its versions.
func pinningFiles(folder string) []string {
	return []string{path.Join(folder, "Chart.yaml"), path.Join(folder, "values.yaml"), path.Join(folder, "requirements.yaml")}
}

// Why returns the evidence that a chart's version must rise, if there is any.
func (h ChartHabits) Why(folder string) reason.Reason {
	const weighed, least = 5, 2
	if file := h.index.chartLintOf(folder); file != "" {
		return reason.RaisedAsUsual.With("chart-testing checks it, going by " + file)
	}
	if !h.index.NeedsHistory(folder) {
		return reason.Reason{}
	}
	rose := h.earlierBumps(folder)
	rose = rose[:min(len(rose), weighed)]
	count := len(slices.DeleteFunc(slices.Clone(rose), func(isRaised bool) bool { return !isRaised }))
	if count < least || !rose[0] || 4*count < 3*len(rose) {
		return reason.Reason{}
	}
	return reason.RaisedAsUsual.With(fmt.Sprintf("it rose with %d of the last %d bumps", count, len(rose)))
}

// earlierBumps has, for each commit that moved a version in the chart, whether the chart's own rose too. The newest is first.
func (h ChartHabits) earlierBumps(folder string) (rose []bool) {
	file, fields := h.index.chartMetadata(folder)
	raised := map[*history.Commit]history.Step{}
	for _, step := range h.log.Trail(file.Path, file.LineAt(fields.Get("version").Scalar().Offset).Number).Steps {
		raised[step.Commit] = step
	}
	var bumps []*history.Commit
	for _, name := range pinningFiles(folder) {
		for _, revision := range h.log.Files[name] {
			own, commit := raised[revision.Commit], revision.Commit
			isBump := func(line history.NewLine) bool {
				isOwn := name == file.Path && line.Text == own.New && line.Old.Text == own.Old
				return !isOwn && skeleton(line.Text) == skeleton(line.Old.Text) && version.FirstDotted(line.Text) != version.FirstDotted(line.Old.Text)
			}
			if commit.ID != "" && !commit.IsBumpers && !slices.Contains(bumps, commit) && slices.ContainsFunc(revision.Added, isBump) {
				bumps = append(bumps, commit)
			}
		}
	}
	slices.SortFunc(bumps, func(a, b *history.Commit) int { return a.Distance - b.Distance })
	for _, commit := range bumps {
		rose = append(rose, raised[commit].Revision != nil)
	}
	return rose
}
