package role

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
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

// isPackagedChart tells a chart inside another, or with others inside, whose Chart.yaml is as helm package writes it:
// with its keys in order, no comment, and a publisher.
func isPackagedChart(tree *source.Tree, file *source.File) bool {
	if path.Base(file.Path) != "Chart.yaml" || file.Path == "Chart.yaml" {
		return false
	}
	// A chart of the tree's own may be as tidy. It has no copies of its subcharts, though, as a published archive does.
	folder := path.Dir(file.Path)
	isUnpacked := func(entry string) bool { return tree.Has(path.Join(folder, "charts", entry, "Chart.yaml")) }
	hasUnpacked := tree.Has(folder+"/Chart.lock") && slices.ContainsFunc(tree.Entries(folder+"/charts"), isUnpacked)
	if _, hasParent := tree.ChartFolder(folder); !hasParent && !hasUnpacked {
		return false
	}
	var keys []string
	for line := range file.Lines {
		switch key, _, isKey := strings.Cut(line.Text, ":"); {
		case line.Indent() > 0, strings.HasPrefix(key, "-"):
		case line.IsComment():
			return false
		case isKey:
			keys = append(keys, key)
		}
	}
	hasPublisher := slices.ContainsFunc(keys, func(key string) bool { return key == "home" || key == "sources" || key == "maintainers" })
	return hasPublisher && slices.IsSorted(keys)
}

// chartsIn returns the names of the charts that the tree pins or has.
func chartsIn(files []claim.Findings) map[string]bool {
	names := map[string]bool{}
	for _, found := range files {
		if path.Base(found.Path) == "Chart.yaml" {
			names[path.Base(path.Dir(found.Path))] = true
		}
		for i := range found.Claims {
			if c := &found.Claims[i]; c.Kind == manifests.Chart && c.Upstream != "" {
				names[path.Base(c.Upstream)] = true
			}
		}
	}
	return names
}
