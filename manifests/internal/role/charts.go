package role

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// unpackedCharts finds where kustomize and helm have unpacked the charts that a file pins. An edit
// there would leave a chart that is not the version that it claims.
func unpackedCharts(tree *source.Tree, found claim.Findings) (marks []claim.Mark) {
	name := strings.ToLower(path.Base(found.Path))
	if !naming.IsKustomization(name) && name != "chart.yaml" && name != "requirements.yaml" {
		return nil
	}
	charts := path.Join(path.Dir(found.Path), "charts")
	for _, c := range found.Claims {
		if c.Kind != manifests.Chart {
			continue
		}
		chart := imagename.LastPart(c.Upstream)
		for _, entry := range tree.Entries(charts) {
			folder := path.Join(charts, entry)
			if strings.HasPrefix(entry, chart+"-") {
				folder = path.Join(folder, chart) // kustomize has a folder for each version
			}
			if path.Base(folder) == chart && tree.Has(folder+"/Chart.yaml") {
				evidence := claim.Evidence{Strength: claim.Tree, Reason: reason.ChartCopy.With(chart)}
				marks = append(marks, claim.Mark{Path: folder, Role: claim.Copied, Evidence: evidence})
			}
		}
	}
	return marks
}

// chartFile is the top level of a Chart.yaml.
type chartFile struct {
	values map[string]string
	// isTidy is set where the keys are in order and there is no comment. With hasPlainList, that is how helm package writes it.
	isTidy, hasPlainList bool
}

func readChartFile(text string) chartFile {
	chart, last := chartFile{values: map[string]string{}, isTidy: true}, ""
	for line := range strings.Lines(source.Normalize(text)) {
		switch key, value, isKey := strings.Cut(line, ":"); {
		case strings.HasPrefix(line, "- "):
			chart.hasPlainList = true
		case line[0] == '#':
			chart.isTidy = false
		case isKey && imagename.IsAlphanumeric(line[0]):
			chart.isTidy = chart.isTidy && last <= key
			chart.values[key], last = strings.Trim(value, " \t\n\"'"), key
		}
	}
	return chart
}

func (c chartFile) hasPublisher() bool {
	return slices.ContainsFunc([]string{"home", "sources", "maintainers"}, func(key string) bool { _, has := c.values[key]; return has })
}

// packagedChart marks the folder of a chart that may be a copy of a published one. A mark with no role counts
// only if the tree also pins that release.
func packagedChart(tree *source.Tree, file *source.File) (mark claim.Mark, mayBeCopy bool) {
	if path.Base(file.Path) != "Chart.yaml" || file.Path == "Chart.yaml" {
		return mark, false
	}
	chart, folder := readChartFile(file.Text), path.Dir(file.Path)
	mark = claim.Mark{Path: folder, Release: claim.ChartRelease{Name: chart.values["name"], Version: version.Bare(chart.values["version"])}}
	// A chart of the tree's own may be as tidy. It has no copies of its subcharts, though, as a published archive does.
	isUnpacked := func(entry string) bool { return tree.Has(path.Join(folder, "charts", entry, "Chart.yaml")) }
	hasUnpacked := tree.Has(folder+"/Chart.lock") && slices.ContainsFunc(tree.Entries(folder+"/charts"), isUnpacked)
	parent, hasParent := tree.ChartFolder(folder)
	switch {
	case !chart.hasPublisher():
		return mark, chart.isTidy
	case chart.isTidy && (hasParent || hasUnpacked):
		mark.Reason = reason.Copied.With("a Chart.yaml that helm package wrote")
	case chart.isTidy && chart.hasPlainList, hasParent && !readChartFile(textOf(tree, path.Join(parent, "Chart.yaml"))).hasPublisher():
		mark.Reason = reason.PackagedChart
	default:
		return mark, chart.isTidy
	}
	mark.Role, mark.Strength = claim.Copied, claim.Name
	return mark, true
}

// pinnedCharts has the claims on published charts, by the chart's name.
type pinnedCharts map[string][]*claim.Claim

func pinnedIn(files []claim.Findings) pinnedCharts {
	pinned := pinnedCharts{}
	for _, found := range files {
		for i := range found.Claims {
			if c := &found.Claims[i]; c.Kind == manifests.Chart && c.Upstream != "" {
				pinned[path.Base(c.Upstream)] = append(pinned[path.Base(c.Upstream)], c)
			}
		}
	}
	return pinned
}

// fetching returns the claims that a packaged chart is a copy of: those with its version, and a range in the
// folder that holds it. A chart that itself pins one of its name only wraps that.
func (p pinnedCharts) fetching(packaged claim.Mark) (claims []*claim.Claim) {
	for _, c := range p[packaged.Release.Name] {
		if path.Dir(c.File.Path) == packaged.Path {
			return nil
		}
		isAbove := strings.HasPrefix(packaged.Path, path.Dir(c.File.Path)+"/")
		if version.Bare(c.Tag) == packaged.Release.Version || c.Range != "" && isAbove {
			claims = append(claims, c)
		}
	}
	return claims
}

// withoutOwnCharts drops the packaged charts that are the project's own, which a formatter may have left as tidy.
// Such a chart is named for the project, or its Chart.yaml mostly changes in small commits. That of a copy
// changes when all of the chart is replaced.
func (p Project) withoutOwnCharts(packaged []claim.Mark) []claim.Mark {
	packaged = slices.DeleteFunc(packaged, func(mark claim.Mark) bool {
		return p.Name != "" && strings.HasPrefix(naming.Squash(mark.Release.Name), p.Name)
	})
	if len(packaged) == 0 || p.Commits == nil {
		return packaged
	}
	smallLessLarge := map[string]int{} // by folder
	for _, commit := range p.Commits() {
		for _, file := range commit.Paths {
			switch folder, isChart := strings.CutSuffix(file, "/Chart.yaml"); {
			case !isChart:
			case commit.Changed <= history.MaxFilesByHand:
				smallLessLarge[folder]++
			default:
				smallLessLarge[folder]--
			}
		}
	}
	return slices.DeleteFunc(packaged, func(mark claim.Mark) bool { return smallLessLarge[mark.Path] > 0 })
}

// chartFolders returns the names of the folders that hold a chart.
func chartFolders(files []claim.Findings) map[string]bool {
	names := map[string]bool{}
	for _, found := range files {
		if path.Base(found.Path) == "Chart.yaml" {
			names[path.Base(path.Dir(found.Path))] = true
		}
	}
	return names
}
