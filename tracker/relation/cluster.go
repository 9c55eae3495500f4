package relation

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// Cluster is the Kubernetes that the tree is for. The zero value is an unknown one.
type Cluster struct {
	Version config.MinorNumber
	// Source is Rules for a configured version, and Tree for one that was taken from the pin at Place.
	Source Source
	Place  string
	Pin    manifests.Pin
	// Followers names the components that go to the line of that pin.
	Followers []string
}

// buildsOrTests matches the files whose Kubernetes is one to build or test against, and no cluster of the repository's.
var buildsOrTests = regexp.MustCompile(`(?i)(^|/)(\.github|\.circleci|\.gitlab-ci\.yml|hack|docs?|examples?|samples?|vendor|e2e|\w*tests|test(data)?|[^/]*\.mk|(Make|Docker)file[^/]*)(/|$)`)

// FindCluster takes the configured version, or else the one on which the tree's pins of Kubernetes agree.
func FindCluster(configured config.MinorNumber, components []model.Component) (found Cluster) {
	if configured != (config.MinorNumber{}) {
		return Cluster{Version: configured, Source: Rules}
	}
	for i := range components {
		c := &components[i]
		numbers := version.Parse(c.Current).Numbers()
		if !c.Rule.IsKubernetes || len(numbers) < 2 || numbers[0] != 1 {
			continue
		}
		line := config.MinorNumber{Major: 1, Minor: numbers[1]}
		for _, pin := range c.Pins {
			// A managed cluster is pinned as 1.30, which is skipped as no release, but tells as much.
			isUsed := !pin.Unused || len(numbers) == 2
			switch {
			case pin.Unresolved != "" || !isUsed || buildsOrTests.MatchString(pin.File):
			case !found.IsKnown():
				found = Cluster{Version: line, Source: Tree, Place: identity.BaseName(c) + " at " + place(pin.File, pin.Line), Pin: pin}
			case found.Version != line:
				return Cluster{}
			}
		}
	}
	for _, c := range components {
		if c.Rule.FollowsKubernetes && !c.Rule.IsKubernetes && c.Status != model.Skipped {
			found.Followers = append(found.Followers, c.Name)
		}
	}
	return found
}

// IsKnown is false when no version is configured, and the tree pins none or several.
func (k Cluster) IsKnown() bool { return k.Source != "" }

func (k Cluster) String() string {
	if k.Source == Tree {
		return fmt.Sprintf("%s, by the pin of %s", k.Version, k.Place)
	}
	return k.Version.String()
}

// Edge ties a component to its release line for the cluster, if it follows the cluster.
// While that is unknown the edge is at no version, and allows only patches.
func (k Cluster) Edge(c *model.Component) (edge Edge, follows bool) {
	// The pin that the cluster's version was taken from would only follow itself.
	isOwnLeader := c.Rule.IsKubernetes && k.Source != Rules
	// A download, such as kubectl's or crictl's, is free while there is no cluster to go by.
	isFreeClient := c.Kind == manifests.Release && !c.Rule.IsKubernetes && !k.IsKnown()
	if !c.Rule.FollowsKubernetes || isOwnLeader || isFreeClient {
		return Edge{}, false
	}
	edge = Edge{Kind: SameLine, Source: Rules, Leader: "the cluster", Reason: identity.BaseName(c) + "'s minor version follows the cluster's"}
	edge.Pin, edge.Origin, edge.Remedy = k.Pin, cmp.Or(c.Rule.Source, config.FileName), toSet(c, "followsKubernetes: false")
	edge.line = func(cluster version.Tag) version.Tag { return lineFor(c, cluster) }
	if c.Rule.IsKubernetes {
		edge.Kind = UpToLine
	}
	if k.IsKnown() {
		edge.At = edge.line(version.Parse(k.Version.String()))
		edge.Reason += ", which is " + k.String()
	} else {
		edge.Reason += ": set `kubernetes` in " + config.FileName + " to move it"
	}
	return edge, true
}

// lineFor returns a component's release line for a version of Kubernetes.
func lineFor(c *model.Component, cluster version.Tag) version.Tag {
	var line config.MinorNumber
	_ = line.UnmarshalText([]byte(cluster.Line(2))) // a tag with one number leaves the zero line, which allows only patches
	if own, isListed := c.Rule.KubernetesLines[line]; isListed {
		line = own
	} else if len(c.Rule.KubernetesLines) == 0 && version.Parse(c.Current).Line(1) == "0" {
		line.Major = 0 // as Kubernetes' own libraries are numbered
	}
	return version.Parse(line.String())
}

// toSet words the remedy of a key in a component's rule.
func toSet(c *model.Component, setting string) string {
	return fmt.Sprintf("set `%s` for %s in %s", setting, identity.BaseName(c), config.FileName)
}
