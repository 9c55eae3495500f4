package pulls

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/inert"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// sameInSettings words the lines of the configuration that do what a tick does.
// It returns "" where nothing that was ended is pinned any more.
func sameInSettings(e reconcile.Ending, pinned []model.Component) string {
	if e.OnlyMoves() {
		return marker.Paragraphs("This line of "+inert.Code(config.FileName)+" ends all moves:", inert.Block("moves: false"))
	}
	goOn := slices.DeleteFunc(slices.Clone(pinned), func(c model.Component) bool { return e.Ends(c.Name) })
	var rules, holds, alsoHeld []string
	for _, c := range e.Components {
		if rule, isExact := ignoreRule(c, goOn); isExact {
			rules = append(rules, rule)
			continue
		}
		// A rule cannot tell parts, flavours or programs apart, but a component's name can.
		holds = append(holds, fmt.Sprintf("  - {component: %q, reason: not wanted}", c.Name))
		selector := identity.NewSelector(&config.Config{}, c.Name)
		for _, other := range goOn {
			if selector.Selects(&other, identity.AllNames(&other)) {
				alsoHeld = append(alsoHeld, other.Name)
			}
		}
	}
	var lines []string
	if len(rules) > 0 {
		lines = append([]string{"components:"}, slices.Compact(rules)...)
	}
	if len(holds) > 0 {
		lines = slices.Concat(lines, []string{"holds:"}, holds)
	}
	if len(lines) == 0 {
		return ""
	}
	intro := "To keep this decision in the repository, add this to " + inert.Code(config.FileName)
	if len(alsoHeld) > 0 {
		intro += " (it holds " + someNames(alsoHeld) + " too)"
	}
	return marker.Paragraphs(intro+":", inert.Block(strings.Join(lines, "\n")))
}

// ignoreRule returns an entry of components for c, and whether it spares all the others.
func ignoreRule(c model.Component, others []model.Component) (rule string, isExact bool) {
	line, needsLine := model.ReleaseLine(&c, c.Current), false
	for _, other := range others {
		if other.Kind != c.Kind || !slices.ContainsFunc(other.Upstreams, func(image string) bool { return slices.Contains(c.Upstreams, image) }) {
			continue
		}
		if !version.Parse(c.Current).Versioned() || model.ReleaseLine(&other, other.Current) == line {
			return "", false
		}
		needsLine = true
	}
	match := strings.Join(lists.Map(c.Upstreams, func(image string) string { return fmt.Sprintf("%q", image) }), ", ")
	rule = fmt.Sprintf("match: [%s], kind: %s", match, c.Kind)
	if needsLine {
		rule += fmt.Sprintf(", versions: %q", line+".x")
	}
	return "  - {" + rule + ", ignore: true}", true
}

// someNames lists a few components in Markdown, and counts more.
func someNames(names []string) string {
	const maxNamed = 10
	if names = lists.Union(names); len(names) > maxNamed {
		return fmt.Sprintf("%d components", len(names))
	}
	return strings.Join(lists.Map(names, func(name string) string { return "**" + inert.Text(name) + "**" }), ", ")
}
