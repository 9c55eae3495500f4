package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// holdOn returns the first hold that covers a step. A hold covers its tag and the lower
// ones of the same level, which most likely have the same fault.
func holdOn(c *model.Component, holds []config.Hold, s step) *config.Hold {
	current := version.Parse(c.Current)
	for i, hold := range holds {
		bad := version.Parse(hold.Tag)
		isSameLevel := bad.Flavour() == current.Flavour() && model.LevelOf(&c.Rule, current, bad) == s.level
		if hold.Tag == "" || isSameLevel && (version.Compare(s.tag, bad) <= 0 || isRebuildOf(s.tag, bad)) {
			return &holds[i]
		}
	}
	return nil
}

// isRebuildOf reports whether a hold written as 3.5.10 means the tag v3.5.10 or 3.5.10-0.
func isRebuildOf(tag, bad version.Tag) bool {
	return version.Same(tag, bad) || strings.TrimPrefix(bad.String(), "v") == tag.Core()
}

func describeHold(hold config.Hold) string {
	text := "held"
	if !hold.Until.Time.IsZero() {
		text += " until " + hold.Until.Time.Format(time.DateOnly)
	}
	if hold.Reason == "" {
		return text + " in " + cmp.Or(hold.File, config.FileName)
	}
	return text + ": " + hold.Reason
}

type hold struct {
	config.Hold
	of identity.Selector
}

// HoldsOf returns the holds in force that name the component.
func (p *Planner) HoldsOf(c *model.Component) []config.Hold {
	if len(p.holds) == 0 {
		return nil
	}
	var holds []config.Hold
	names := identity.AllNames(c)
	for _, entry := range p.holds {
		if entry.of.Selects(c, names) {
			holds = append(holds, entry.Hold)
		}
	}
	return holds
}

// IdleHolds warns of each hold that fits no component: a slip in its name lets the bad version through.
func (p *Planner) IdleHolds(components []model.Component) (warnings []string) {
	// A shared file's holds are for many repositories, and most have only some of the components.
	idle := slices.DeleteFunc(slices.Clone(p.holds), func(entry hold) bool { return entry.File != "" })
	for i := 0; i < len(components) && len(idle) > 0; i++ {
		names := identity.AllNames(&components[i])
		idle = slices.DeleteFunc(idle, func(entry hold) bool { return entry.of.Selects(&components[i], names) })
	}
	for _, entry := range idle {
		warnings = append(warnings, fmt.Sprintf("%s: the hold on %q fits no component: correct its name, or remove it", config.FileName, entry.Component))
	}
	return warnings
}
