package policy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/naming"
	"github.com/bumper/bumper/tracker/model"
)

// buildsOrTests matches the files whose Kubernetes is one to build or test against, and no cluster of the repository's.
var buildsOrTests = regexp.MustCompile(`(?i)(^|/)(\.github|\.circleci|\.gitlab-ci\.yml|hack|docs?|examples?|samples?|vendor|e2e|\w*tests|test(data)?|[^/]*\.mk|(Make|Docker)file[^/]*)(/|$)`)

// inferCluster takes the cluster's version from the pins of Kubernetes, unless it is configured or they disagree.
func (p *Planner) inferCluster(components []model.Component) {
	if p.isClusterConfigured() {
		return
	}
	places := map[config.MinorNumber]string{}
	for i := range components {
		c := &components[i]
		if !c.Rule.IsKubernetes {
			continue
		}
		numbers := version.Parse(c.Current).Numbers()
		for _, pin := range c.Pins {
			// A managed cluster is pinned as 1.30, which is skipped as no release, but tells as much.
			isDeployed := pin.Unresolved == "" && (!pin.Unused || len(numbers) == 2) && !buildsOrTests.MatchString(pin.File)
			if isDeployed && len(numbers) > 1 && numbers[0] == 1 {
				line := config.MinorNumber{Major: 1, Minor: numbers[1]}
				places[line] = cmp.Or(places[line], fmt.Sprintf("%s at %s:%d", naming.BaseName(c), pin.File, pin.Line))
			}
		}
	}
	if len(places) != 1 {
		return
	}
	amended := *p.Config
	for line, place := range places {
		amended.Kubernetes, p.clusterPin = line, place
	}
	p.Config = &amended
}

func (p *Planner) isClusterConfigured() bool {
	return p.Config.Kubernetes != config.MinorNumber{} && p.clusterPin == ""
}

// describeCluster returns the cluster's version, and which pin it was taken from, if from any.
func (p *Planner) describeCluster() string {
	if p.clusterPin == "" {
		return p.Config.Kubernetes.String()
	}
	return fmt.Sprintf("%s, by the pin of %s", p.Config.Kubernetes, p.clusterPin)
}

// clusterLine returns the component's release line for the cluster, or "" if that is unknown.
func (p *Planner) clusterLine(rule *config.Rule) string {
	if p.Config.Kubernetes == (config.MinorNumber{}) {
		return ""
	}
	return cmp.Or(rule.KubernetesLines[p.Config.Kubernetes], p.Config.Kubernetes).String()
}

// followsCluster is false for the pin of a cluster that is not configured, which would only follow
// itself, and for a client's download while there is no cluster to go by.
func (p *Planner) followsCluster(c *model.Component) bool {
	if c.Rule.IsKubernetes {
		return c.Rule.FollowsKubernetes && p.isClusterConfigured()
	}
	return c.Rule.FollowsKubernetes && (!c.Pins[0].Apart || p.clusterLine(&c.Rule) != "")
}

// isOnClusterLine allows a cluster's own pin the lines on its way too.
func (p *Planner) isOnClusterLine(c *model.Component, tag version.Tag) bool {
	wanted := p.clusterLine(&c.Rule)
	numbers := tag.Numbers()
	return tag.Line(2) == wanted || c.Rule.IsKubernetes && slices.Compare(numbers[:min(2, len(numbers))], version.Parse(wanted).Numbers()) < 0
}

func (p *Planner) followKubernetes(c *model.Component) filter {
	own, reason := version.Parse(c.Current).Line(2), ", which is "+p.describeCluster()
	if p.clusterLine(&c.Rule) == "" {
		reason = ": set `kubernetes` in " + config.FileName + " to move it"
	}
	return filter{
		func(s step) bool { return s.tag.Line(2) == own || p.isOnClusterLine(c, s.tag) },
		naming.BaseName(c) + "'s minor version follows the cluster's" + reason,
	}
}
