package relation

import (
	"fmt"
	"path"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
)

const toPart = "set `lockstep: false` for it in " + config.FileName

// ToMembers ties a component to each of its upstreams. lists has the tags of each.
func ToMembers(upstreams []string, lists [][]string) (edges []Edge) {
	if len(upstreams) == 1 {
		return nil
	}
	for i, name := range upstreams {
		reason := name + " ships with it and has no such tag"
		tags := slices.Sorted(slices.Values(lists[i]))
		edges = append(edges, Edge{Kind: SameTag, Source: Registry, Leader: name, Tags: tags, Reason: reason, Origin: "the tags of " + name, Remedy: toPart})
	}
	return edges
}

// ToPartner ties a component to one that is released with it, and that can go from current to one of next.
func ToPartner(name, current string, next []version.Tag) Edge {
	edge := Edge{Kind: SameVersion, Source: Registry, Leader: name, At: version.Parse(current), Origin: "the tags of " + name, Remedy: toPart}
	edge.Reason = fmt.Sprintf("%s:%s ships with it and cannot go to that version", name, current)
	for _, tag := range next {
		edge.Tags = append(edge.Tags, tag.Core())
	}
	slices.Sort(edge.Tags)
	return edge
}

// ToChart keeps an image among a chart's values to the appVersion of that chart at a version.
func ToChart(chart manifests.Pin, chartVersion, appVersion string) Edge {
	name := path.Base(chart.Upstream)
	reason := fmt.Sprintf("it moves with the chart %s, whose version %s is made for %s", name, chartVersion, appVersion)
	return Edge{
		Kind: NoFurther, Source: Chart, Leader: name, At: version.Parse(appVersion), Reason: reason,
		Origin: "the chart's appVersion", Remedy: "give the image a `constraint` in " + config.FileName,
	}
}
