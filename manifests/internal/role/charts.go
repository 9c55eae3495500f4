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

// packagedChart marks the folder of a Chart.yaml that is as helm package writes it: with its keys in order,
// its lists not indented, and no comment.
func packagedChart(tree *source.Tree, file *source.File) (mark claim.Mark, isPackaged bool) {
	if path.Base(file.Path) != "Chart.yaml" || file.Path == "Chart.yaml" {
		return mark, false
	}
	var keys []string
	values, hasPlainList := map[string]string{}, false
	for line := range file.Lines {
		switch key, value, isKey := strings.Cut(line.Text, ":"); {
		case line.Indent() > 0:
		case strings.HasPrefix(key, "-"):
			hasPlainList = hasPlainList || strings.HasPrefix(key, "- ")
		case line.IsComment():
			return mark, false
		case isKey:
			keys, values[key] = append(keys, key), strings.Trim(value, " \t\r\"'")
		}
	}
	folder := path.Dir(file.Path)
	mark = claim.Mark{Path: folder, Release: claim.ChartRelease{Name: values["name"], Version: version.Bare(values["version"])}}
	// A chart of the tree's own may be as tidy. It has no copies of its subcharts, though, as a published archive does.
	isUnpacked := func(entry string) bool { return tree.Has(path.Join(folder, "charts", entry, "Chart.yaml")) }
	hasUnpacked := tree.Has(folder+"/Chart.lock") && slices.ContainsFunc(tree.Entries(folder+"/charts"), isUnpacked)
	_, hasParent := tree.ChartFolder(folder)
	hasPublisher := slices.ContainsFunc(keys, func(key string) bool { return key == "home" || key == "sources" || key == "maintainers" })
	switch {
	case hasPublisher && (hasParent || hasUnpacked):
		mark.Role, mark.Evidence = claim.Copied, claim.Evidence{Strength: claim.Name, Reason: reason.Copied.With("a Chart.yaml that helm package wrote")}
	case hasPublisher && hasPlainList:
		mark.Role, mark.Evidence = claim.Copied, claim.Evidence{Strength: claim.Name, Reason: reason.PackagedChart}
	}
	return mark, slices.IsSorted(keys)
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
// folder that holds it. A chart's own files pin only what it depends on, which may well have its name.
func (p pinnedCharts) fetching(packaged claim.Mark) (claims []*claim.Claim) {
	for _, c := range p[packaged.Release.Name] {
		isInside := strings.HasPrefix(c.File.Path, packaged.Path+"/")
		isAbove := strings.HasPrefix(packaged.Path, path.Dir(c.File.Path)+"/")
		if !isInside && (version.Bare(c.Tag) == packaged.Release.Version || c.Range != "" && isAbove) {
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
		return p.Module != "" && strings.HasPrefix(mark.Release.Name, path.Base(p.Module))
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
