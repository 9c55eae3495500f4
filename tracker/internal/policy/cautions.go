package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// cautionsFor returns what the rules want known about a step, up or down.
func (p *Planner) cautionsFor(c *model.Component, to version.Tag) (cautions []string) {
	rule, from := &c.Rule, version.Parse(c.Current)
	level := model.LevelOf(rule, from, to)
	if rule.Caution != "" && level >= max(rule.CautionLevel, version.Patch) {
		cautions = append(cautions, rule.Caution)
	}
	if parts := model.StepParts(rule); rule.Step != 0 && from.Versioned() && to.Versioned() && from.Line(parts) != to.Line(parts) {
		if version.Compare(to, from) < 0 {
			cautions = append(cautions, fmt.Sprintf("Downgrading %s from %s to %s is unsafe: it crosses a %s version.", identity.BaseName(c), from.Line(parts), to.Line(parts), rule.Step))
		} else if skipsLine(rule, from, to) {
			cautions = append(cautions, fmt.Sprintf("%s %s, and this skips some.", identity.BaseName(c), describeStep(rule)))
		}
	}
	if level == version.Minor && to.Line(1) == "0" {
		cautions = append(cautions, model.CautionBelowOne)
	}
	// Where the cluster's line is known, even a patch of another line gets the caution.
	if slices.ContainsFunc(p.clusterEdges(c), func(edge relation.Edge) bool { return !edge.Allows(cmp.Or(edge.At, from), to) }) {
		cautions = append(cautions, fmt.Sprintf("%s's minor version must follow the cluster's: check that %s is the line for it.", identity.BaseName(c), to.Line(2)))
	}
	if c.Kind == manifests.Action && c.Current == to.String() && len(to.Numbers()) > 2 {
		cautions = append(cautions, "The tag "+c.Current+" now points at another commit. A release's tag should not move: find out why it did.")
	}
	return cautions
}

// skipsLine can tell only where each number is a line that must be taken: not for stops, nor for months.
func skipsLine(rule *config.Rule, from, to version.Tag) bool {
	const firstYear = 1990
	a, b, last := from.Numbers(), to.Numbers(), model.StepParts(rule)-1
	return rule.Stops.Regexp == nil && min(len(a), len(b)) > last && a[0] < firstYear && slices.Equal(a[:last], b[:last]) && b[last] > a[last]+1
}

// remarksOn says where a bump stands on a longer way.
func (p *Planner) remarksOn(c *model.Component, bump *model.Bump, list Shortlist) (remarks []string) {
	to := version.Parse(bump.To)
	if len(list.path) > 1 && bump.Level > version.Digest && !bump.Relocates {
		path := []string{c.Current, bump.To}
		for _, stop := range list.path {
			if version.Compare(stop, to) > 0 {
				path = append(path, stop.String())
			}
		}
		remarks = append(remarks, fmt.Sprintf("%s %s. This is step 1 of %d: %s.", identity.BaseName(c), describeStep(&c.Rule), len(path)-1, strings.Join(path, " → ")))
	}
	if _, follows := p.Cluster.Edge(c); follows && p.Cluster.Source == relation.Tree {
		remarks = append(remarks, fmt.Sprintf("%s follows the cluster's version, which is %s.", identity.BaseName(c), p.Cluster))
	}
	if stay := p.promotedStay(c, bump); stay != nil {
		remarks = append(remarks, p.promotionRemark(c, stay))
	}
	return remarks
}
