package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// statedEdges returns what the tree's lines and the entries of supports say of a component.
func (p *Planner) statedEdges(c *model.Component) []relation.Edge {
	if c.Rule.Independent || !version.Parse(c.Current).Versioned() {
		return nil
	}
	return p.assume(append(p.stated.Edges(c), relation.ToFiles(c, p.Files)...))
}

// clusterEdges has one edge for a component that follows the cluster.
func (p *Planner) clusterEdges(c *model.Component) []relation.Edge {
	if edge, follows := p.Cluster.Edge(c); follows {
		return p.assume([]relation.Edge{edge})
	}
	return nil
}

// relationCautions says what a step leaves behind, or takes away.
func (p *Planner) relationCautions(c *model.Component, to version.Tag) (cautions []string) {
	from := version.Parse(c.Current)
	for _, edge := range p.statedEdges(c) {
		if caution := edge.Caution(identity.BaseName(c), from, to); caution != "" {
			cautions = lists.AppendNew(cautions, caution)
		}
	}
	if !c.Rule.IsKubernetes || from.Line(2) == to.Line(2) {
		return cautions
	}
	if len(p.Cluster.Followers) > 0 && p.Cluster.Source == relation.Tree && p.assumed == nil {
		cautions = append(cautions, "These follow the cluster's version, and are proposed once it has moved: "+strings.Join(p.Cluster.Followers, ", ")+".")
	}
	return append(cautions, relation.RemovedAPIs(from, to, p.Files)...)
}

// partnersLeft is for a step that a person forces, which moves one component alone.
func partnersLeft(c *model.Component, to version.Tag) (cautions []string) {
	for _, other := range c.Partners {
		at := version.Parse(other.Current)
		shared := relation.Shared(version.Parse(c.Current), at, c.PartnerParts)
		if at.Line(shared) != to.Line(shared) && at.Line(shared) == version.Parse(c.Current).Line(shared) {
			cautions = append(cautions, fmt.Sprintf("%s goes with it, and is at %s: set that too.", other.Name, other.Current))
		}
	}
	return cautions
}

// describeRelations has one phrase for each stated edge.
func (p *Planner) describeRelations(c *model.Component) []string {
	return lists.Map(p.statedEdges(c), func(edge relation.Edge) string {
		return fmt.Sprintf("%s (source: %s)", edge.Describe(version.Parse(c.Current)), edge.Origin)
	})
}

// IdleSupports warns of each entry of supports whose other side is not there: a slip in its name lifts it.
func (p *Planner) IdleSupports() []string {
	return lists.Map(slices.Compact(slices.Sorted(slices.Values(p.stated.Idle))), func(name string) string {
		return fmt.Sprintf("%s: the entry of supports for %q matches nothing that has a version: correct its name, or remove it", config.FileName, name)
	})
}

// WarnOfClashes gives a caution to each step that works beside the present versions, and not beside another proposed one.
func (p *Planner) WarnOfClashes(decided []model.Component) {
	proposed := map[manifests.Pin][]model.Bump{}
	for _, c := range decided {
		for i := 0; i < len(c.Pins) && len(c.Bumps) > 0; i++ {
			proposed[c.Pins[i]] = c.Bumps
		}
	}
	for _, c := range decided {
		for i := range c.Bumps {
			bump, from, to := &c.Bumps[i], version.Parse(c.Current), version.Parse(c.Bumps[i].To)
			for _, edge := range p.statedEdges(&c) {
				for _, other := range proposed[edge.Pin] {
					if edge.Allows(from, to) && !edge.Assuming([]version.Tag{version.Parse(other.To)}).Allows(from, to) {
						caution := fmt.Sprintf("%s %s is proposed too, and does not work with this version: take only one of the two.", edge.Leader, other.To)
						bump.Cautions, bump.TreeCautions = lists.AppendNew(bump.Cautions, caution), lists.AppendNew(bump.TreeCautions, caution)
					}
				}
			}
		}
	}
}
