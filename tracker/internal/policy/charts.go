package policy

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// chartEdges keeps an image at its chart's appVersion, and a chart to the versions that run on
// the cluster. An index tells that of all versions at once, so it uses up none of the tries.
func (p *Planner) chartEdges(c *model.Component, steps []step, known Facts) (edges []relation.Edge) {
	hasIndex := c.Kind == manifests.Chart && strings.Contains(c.Upstreams[0], "://")
	if len(p.Edges) > 0 || !hasIndex || !p.Cluster.IsKnown() {
		return p.Edges
	}
	refusals := map[string]string{} // by tag
	var reasons []string
	for _, s := range steps {
		// The gate reports a lookup that fails.
		chart, _ := known.Inspect(model.RepositoryOf(c, c.Upstreams[0]), s.tag.String())
		refusals[s.tag.String()] = p.clusterRefusal(chart.Chart)
		reasons = append(reasons, refusals[s.tag.String()])
	}
	for _, reason := range lists.Without([]string{""}, reasons) {
		others := slices.DeleteFunc(slices.Sorted(maps.Keys(refusals)), func(tag string) bool { return refusals[tag] == reason })
		edges = append(edges, relation.Edge{
			Kind: relation.Supported, Source: relation.Chart, Leader: "the cluster", Tags: others, Reason: reason,
			Origin: "the chart's kubeVersion", Remedy: "upgrade the cluster, or set `kubernetes` in " + config.FileName,
		})
	}
	return edges
}

func (p *Planner) clusterRefusal(chart registry.ChartMetadata) string {
	if p.Cluster.IsKnown() && !runsOn(chart, p.Cluster.Version) {
		return fmt.Sprintf("it needs Kubernetes %s, and the cluster is at %s", chart.KubeVersion, p.Cluster)
	}
	return ""
}

// runsOn tries an early and a late patch, since the cluster's is not known.
func runsOn(chart registry.ChartMetadata, cluster config.MinorNumber) bool {
	const latePatch = 99
	allowed, err := semver.NewConstraint(chart.KubeVersion)
	return chart.KubeVersion == "" || err != nil ||
		allowed.Check(semver.New(cluster.Major, cluster.Minor, 0, "", "")) || allowed.Check(semver.New(cluster.Major, cluster.Minor, latePatch, "", ""))
}

// dropsClusters tells whether some version of Kubernetes takes the old chart and not the new.
func dropsClusters(from, to registry.ChartMetadata) bool {
	for minor := range uint64(60) {
		if cluster := (config.MinorNumber{Major: 1, Minor: minor}); runsOn(from, cluster) && !runsOn(to, cluster) {
			return true
		}
	}
	return false
}

// gateChart opens the archives only of a version that has passed the other gates.
func (p *Planner) gateChart(c *model.Component, tag string, v *verdict) (err error) {
	from, to := &v.upstreams[0].From.Chart, &v.upstreams[0].To.Chart
	var found model.ChartComparison
	if p.CompareCharts != nil && v.refusal == nil {
		if v.chart, err = p.CompareCharts(c, tag); err != nil {
			return err
		}
		found = *v.chart
		*from, *to = cmp.Or(found.From, *from), cmp.Or(found.To, *to)
	}
	if reason := cmp.Or(p.clusterRefusal(*to), found.Refusal); reason != "" {
		v.refuse(c, v.upstreams[0], model.PassedOver{Reason: reason})
	}
	if to.Deprecated || c.Deprecated {
		v.caution("The chart is deprecated, and may get no more releases: look for its successor.")
	}
	if !p.Cluster.IsKnown() && from.KubeVersion != to.KubeVersion && dropsClusters(*from, *to) {
		v.caution(fmt.Sprintf("The chart now needs Kubernetes %s: check your cluster, or set `kubernetes` in %s.", to.KubeVersion, config.FileName))
	}
	switch level := model.AppStep(*from, *to); {
	case level != 0 && version.Compare(version.Parse(to.AppVersion), version.Parse(from.AppVersion)) < 0:
		v.caution(fmt.Sprintf("The application goes back, from %s to %s: check that it can.", from.AppVersion, to.AppVersion))
	case level == version.Major:
		v.caution(fmt.Sprintf("The application takes a major step, from %s to %s: read its upgrade notes.", from.AppVersion, to.AppVersion))
	}
	if caution := p.applicationCaution(c, *from, *to); caution != "" {
		v.caution(caution)
	}
	for _, caution := range found.Cautions {
		v.caution(caution)
	}
	return nil
}

// isDeprecated asks whether a chart's latest version is marked, as Helm does. Only an index tells that at no cost.
func isDeprecated(c *model.Component, known Facts) bool {
	if c.Kind != manifests.Chart || !strings.Contains(c.Upstreams[0], "://") {
		return false
	}
	// The shortlist reports a lookup that fails.
	repo, latest := model.RepositoryOf(c, c.Upstreams[0]), c.Current
	tags, err := known.Tags(repo, c.Current)
	if err != nil {
		return false
	}
	if later := version.Successors(version.Parse(c.Current), tags); len(later) > 0 {
		latest = later[len(later)-1].String()
	}
	chart, _ := known.Inspect(repo, latest)
	return chart.Chart.Deprecated
}

// applicationCaution is for a chart with numbers of its own, whose application follows the cluster. It
// holds nothing back, since the values may choose another image.
func (p *Planner) applicationCaution(c *model.Component, from, to registry.ChartMetadata) string {
	app := model.Component{Kind: manifests.Image, Upstreams: c.Upstreams, Pins: c.Pins, Current: from.AppVersion}
	app.Rule = p.Config.Rule(app.Kind, []string{path.Base(c.Upstreams[0])}, nil, version.Parse(app.Current))
	edge, follows := p.Cluster.Edge(&app)
	if !follows || c.Rule.FollowsKubernetes || c.Rule.Independent || edge.Allows(version.Parse(from.AppVersion), version.Parse(to.AppVersion)) {
		return ""
	}
	return fmt.Sprintf("The application goes to %s, and its minor version must follow the cluster's: check that, or set its image's tag.", to.AppVersion)
}
