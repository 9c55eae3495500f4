package proposal

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/lists"
)

// effects sums up what changes upstream and reaches this repository's deployment.
func (c *component) effects() (phrases []string) {
	quoted := func(name string) string { return "`" + name + "`" }
	if keys := lists.Map(c.Defaults, func(d changedDefault) string { return quoted(d.Key) }); len(keys) > 0 {
		phrases = append(phrases, named("the default", "defaults", keys))
	}
	if crds := lists.Map(c.CRDs, func(crd changedCRD) string { return quoted(crd.Name) }); len(crds) > 0 {
		phrases = append(phrases, named("the CRD", "CRDs", crds))
	}
	// Every release has another size.
	changes := slices.DeleteFunc(slices.Clone(c.ImageChanges), func(d difference) bool { return d.Property == "Size" })
	if properties := lists.Union(lists.Map(changes, func(d difference) string { return strings.ToLower(d.Property) })); len(properties) > 0 {
		phrases = append(phrases, "the image's "+someOf(properties, "settings"))
	}
	if objects := strings.Count("\n"+c.RenderedDiff, "\n# "); objects > 0 {
		phrases = append(phrases, count(objects, "rendered object", "rendered objects"))
	}
	return phrases
}

// named gives a few things by name, and more by their number.
func named(one, many string, names []string) string {
	const most = 3
	switch {
	case len(names) == 1:
		return one + " " + names[0]
	case len(names) <= most:
		return "the " + many + " " + someOf(names, many)
	}
	return someOf(names, many)
}
