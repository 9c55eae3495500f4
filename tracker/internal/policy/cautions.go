package policy

import (
	"cmp"
	"fmt"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/internal/model"
	"github.com/bumper/bumper/tracker/internal/naming"
	"github.com/bumper/bumper/tracker/version"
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
			cautions = append(cautions, fmt.Sprintf("Downgrading %s from %s to %s is unsafe: it crosses a %s version.", naming.BaseName(c), from.Line(parts), to.Line(parts), rule.Step))
		} else if skipsMinor(from, to) && rule.Step == version.Minor {
			cautions = append(cautions, fmt.Sprintf("%s upgrades one minor at a time, and this skips some.", naming.BaseName(c)))
		}
	}
	if wanted := clusterLine(rule, p.Config.Kubernetes); rule.FollowsKubernetes && to.Line(2) != cmp.Or(wanted, from.Line(2)) {
		cautions = append(cautions, fmt.Sprintf("%s's minor version must follow the cluster's: check that %s is the line for it.", naming.BaseName(c), to.Line(2)))
	}
	if c.Kind == manifests.Action && c.Current == to.String() && len(to.Numbers()) > 2 {
		cautions = append(cautions, "The tag "+c.Current+" now points at another commit. A release's tag should not move: find out why it did.")
	}
	return cautions
}

func skipsMinor(from, to version.Tag) bool {
	a, b := from.Numbers(), to.Numbers()
	return len(a) > 1 && len(b) > 1 && a[0] == b[0] && b[1] > a[1]+1
}
