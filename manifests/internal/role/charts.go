package role

import (
	"path"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

// MarkUnpackedCharts finds where kustomize and helm have unpacked the charts that are
// pinned. An edit there would leave a chart that is not the version that it claims.
func MarkUnpackedCharts(tree *source.Tree, files []claim.Findings) {
	for _, found := range files {
		if !keepsChartsBeside(found.File.Path) {
			continue
		}
		charts := path.Join(path.Dir(found.File.Path), "charts")
		for _, c := range found.Claims {
			if c.Kind == manifests.Chart {
				markUnpacked(tree, charts, imagename.LastPart(c.Upstream))
			}
		}
	}
}

func markUnpacked(tree *source.Tree, charts, name string) {
	for _, file := range tree.Below(charts) {
		folder, isChart := strings.CutSuffix(file, "/Chart.yaml")
		isWhereUnpacked := path.Dir(folder) == charts || strings.HasPrefix(folder, charts+"/"+name+"-")
		if isChart && path.Base(folder) == name && isWhereUnpacked {
			tree.MarkCopy(folder, reason.ChartCopy.With(name))
		}
	}
}

func keepsChartsBeside(file string) bool {
	name := strings.ToLower(path.Base(file))
	return naming.IsKustomization(name) || name == "chart.yaml" || name == "requirements.yaml"
}
