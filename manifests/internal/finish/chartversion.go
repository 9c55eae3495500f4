package finish

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

var threeNumbers = regexp.MustCompile(`^(v?)(\d{1,9})\.(\d{1,9})\.(\d{1,9})$`)

// ChartsOf returns the folders of the repository's own charts that hold a file, the innermost first.
func (x *Index) ChartsOf(file string) (folders []string) {
	for folder, found := x.tree.ChartFolder(file); found && x.scanned.RoleOf(file).Role.IsEditable(); folder, found = x.tree.ChartFolder(folder) {
		if x.scanned.RoleOf(path.Join(folder, "Chart.yaml")).Role.IsEditable() {
			folders = append(folders, folder)
		}
		if folder == "." {
			break
		}
	}
	return folders
}

// chartMetadata returns a chart's Chart.yaml and its fields. Both are nil if it cannot be read.
func (x *Index) chartMetadata(folder string) (*source.File, *outline.Node) {
	file := x.file(path.Join(folder, "Chart.yaml"))
	if file == nil {
		return nil, nil
	}
	parsed, _ := outline.Parse(file) // one past a limit has no fields
	return file, parsed.First()
}

// RaiseChartVersions raises the version of each edited chart for which there is a reason. That edits
// the charts that depend on it, so theirs rise too.
func (j *Job) RaiseChartVersions() {
	seen := map[string]bool{}
	for i := 0; i < len(j.Edits); i++ {
		for _, folder := range j.ChartsOf(j.Edits[i].File) {
			if seen[folder] {
				continue
			}
			seen[folder] = true
			if why := j.RaisesChart(folder); why.IsSet() {
				j.raiseVersion(folder, why)
			}
		}
	}
}

func (j *Job) raiseVersion(folder string, why reason.Reason) {
	file, fields := j.chartMetadata(folder)
	own := fields.Get("version").Scalar()
	if !threeNumbers.MatchString(own.Text()) {
		j.Notes = append(j.Notes, fmt.Sprintf("The version in %s is not of the form 1.2.3, so it is not raised.", path.Join(folder, "Chart.yaml")))
		return
	}
	line := file.LineAt(own.Offset)
	if j.isKeptOut(file, line) || j.editAt(file.Path, own.Offset, own.Offset+len(own.Value)) >= 0 {
		return
	}
	next := j.nextChartVersion(own.Value, fields.Get("appVersion").Text())
	j.derive(file, own.Offset, own.Value, next, why)
	j.followDependents(folder, own.Value, next)
}

// nextChartVersion takes a step as large as the application's. That of a sidecar or a dependency is at most a minor one for the chart.
func (j *Job) nextChartVersion(own, appVersion string) string {
	isApplication := version.FirstDotted(appVersion) != "" && version.SameNumber(appVersion, j.from())
	to := version.SpelledAs(own, j.To)
	isInStep := isApplication && version.Bare(own) == version.Bare(j.from()) && threeNumbers.MatchString(to)
	if isInStep && version.Compare(version.Parse(to), version.Parse(own)) > 0 {
		return to
	}
	parts := threeNumbers.FindStringSubmatch(own)
	major, minor, patch := numberOf(parts[2]), numberOf(parts[3]), numberOf(parts[4])
	switch step := version.Step(version.Parse(j.from()), version.Parse(j.To)); {
	case step == version.Major && isApplication && major > 0: // 1.0.0 is for a person to declare
		major, minor, patch = major+1, 0, 0
	case step >= version.Minor:
		minor, patch = minor+1, 0
	default:
		patch++
	}
	return fmt.Sprintf("%s%d.%d.%d", parts[1], major, minor, patch)
}

func numberOf(digits string) int {
	number, _ := strconv.Atoi(digits) // threeNumbers has checked them
	return number
}

// isKeptOut tells a line that the user does not want edited.
func (j *Job) isKeptOut(file *source.File, line source.Line) bool {
	return file.Ignored(line) || j.Excludes != nil && j.Excludes(file.Path, line.Text)
}

// derive adds an edit that gives way where another move edits the same bytes.
func (j *Job) derive(file *source.File, offset int, old, replacement string, why reason.Reason) {
	if old != replacement && j.editAt(file.Path, offset, offset+len(old)) < 0 {
		edit := NewEdit(file, offset, old, replacement, why)
		edit.Derived = true
		j.Edits = append(j.Edits, edit)
	}
}

// followDependents gives a local chart's new version to the charts that require exactly its old one.
func (j *Job) followDependents(folder, from, to string) {
	for _, name := range j.dependents()[folder] {
		for _, item := range listOf(j.file(name)) {
			if version := item.Get("version").Scalar(); version != nil && localFolder(name, item) == folder && version.Value == from && j.Within(name) {
				j.derive(j.file(name), version.Offset, from, to, reason.LocalDependency.With(folder))
			}
		}
	}
}

// localFolder returns where a dependency lies in the tree: at its file:// address, or under charts if it has none.
func localFolder(chart string, item *outline.Node) string {
	repository := item.Get("repository").Text()
	if folder, isLocal := strings.CutPrefix(repository, "file://"); isLocal {
		return path.Join(path.Dir(chart), folder)
	} else if repository == "" {
		return path.Join(path.Dir(chart), "charts", item.Get("name").Text())
	}
	return ""
}

func (x *Index) indexDependents() map[string][]string {
	dependents := map[string][]string{}
	for _, name := range x.tree.Paths {
		if LockOf(name) == "" || x.tree.Frozen(name).IsSet() || x.file(name) == nil {
			continue
		}
		for _, item := range listOf(x.file(name)) {
			if folder := localFolder(name, item); !slices.Contains(dependents[folder], name) {
				dependents[folder] = append(dependents[folder], name)
			}
		}
	}
	return dependents
}
