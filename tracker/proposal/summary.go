package proposal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/lists"
)

func summary(req Request) string {
	if len(req.Bumps) == 1 {
		return bumpSummary(req.Bumps[0])
	}
	leads := slices.DeleteFunc(slices.Clone(req.Bumps), func(b model.Bump) bool { return b.MovesWith != nil })
	isOther := func(b model.Bump) bool {
		return b.MovesWith != nil && (b.Kind != manifests.Image || b.MovesWith.Kind != manifests.Chart)
	}
	if len(leads) == 1 && !slices.ContainsFunc(req.Bumps, isOther) {
		return bumpSummary(leads[0]) + ", and its image"
	}
	if joined, isOne := asOneBump(leads); isOne && req.Group == "" {
		return bumpSummary(joined)
	}
	subject := someOf(slices.Compact(lists.Map(req.Bumps, func(b model.Bump) string { return cmp.Or(b.Title, b.Name) })), "components")
	switch {
	case !slices.ContainsFunc(req.Bumps, func(b model.Bump) bool { return !b.Relocates }):
		return fmt.Sprintf("Move %s to %s", subject, someOf(newHomes(req.Bumps, registryOf), "registries"))
	case req.Group != "":
		return fmt.Sprintf("Bump %s in the %s group%s", subject, req.Group, sharedStep(req.Bumps))
	}
	return "Bump " + subject + sharedStep(req.Bumps)
}

// sharedStep words the versions that all bumps have in common, whether or not they spell them with a v.
func sharedStep(bumps []model.Bump) string {
	first := bumps[0]
	endsElsewhere := func(b model.Bump) bool { return b.From == b.To || version.Bare(b.To) != version.Bare(first.To) }
	startsElsewhere := func(b model.Bump) bool { return version.Bare(b.From) != version.Bare(first.From) }
	switch {
	case slices.ContainsFunc(bumps, endsElsewhere):
		return ""
	case slices.ContainsFunc(bumps, startsElsewhere):
		return " to " + first.To
	}
	return " from " + first.From + " to " + first.To
}

// asOneBump words several old tags of one product that go to one version as a single step.
func asOneBump(bumps []model.Bump) (joined model.Bump, isOne bool) {
	isOther := func(b model.Bump) bool { return b.Relocates || b.To != bumps[0].To || b.Title != bumps[0].Title }
	if len(bumps) < 2 || bumps[0].Title == "" || slices.ContainsFunc(bumps, isOther) {
		return model.Bump{}, false
	}
	joined = bumps[0]
	if older := lists.Without([]string{joined.To}, lists.Map(bumps, func(b model.Bump) string { return b.From })); len(older) > 0 {
		joined.From = someOf(older, "versions")
	}
	return joined, true
}

func bumpSummary(bump model.Bump) string {
	name := cmp.Or(bump.Title, bump.Name)
	if product, part, isSplit := strings.Cut(name, " in "); bump.Kind == manifests.Chart && !strings.Contains(name, "chart") {
		if name = "the " + product + " chart"; isSplit {
			name += " in " + part
		}
	}
	switch {
	case bump.Relocates:
		homes := newHomes([]model.Bump{bump}, func(image string) string { return image })
		if len(homes) > 1 {
			homes = newHomes([]model.Bump{bump}, registryOf)
		}
		if bump.From != bump.To {
			return fmt.Sprintf("Move %s to %s and from %s to %s", name, someOf(homes, "registries"), bump.From, bump.To)
		}
		return fmt.Sprintf("Move %s to %s", name, someOf(homes, "registries"))
	case bump.From != bump.To:
		return fmt.Sprintf("Bump %s from %s to %s", name, bump.From, bump.To)
	case bump.Kind == manifests.Action:
		return fmt.Sprintf("Refresh the commit of %s %s", name, bump.To)
	case slices.ContainsFunc(bump.Pins, func(pin manifests.Pin) bool { return pin.Digest != "" }):
		return fmt.Sprintf("Refresh the digest of %s %s", name, bump.To)
	}
	return fmt.Sprintf("Pin %s %s to its digest", name, bump.To)
}

func newHomes(bumps []model.Bump, part func(image string) string) []string {
	var homes []string
	for _, bump := range bumps {
		for _, img := range bump.Upstreams {
			homes = append(homes, part(cmp.Or(img.NewName, img.Name)))
		}
	}
	return lists.Union(homes)
}

func registryOf(image string) string {
	host, _, _ := strings.Cut(image, "/")
	return host
}

// someOf names up to three things, and counts more.
func someOf(names []string, plural string) string {
	switch last := len(names) - 1; last {
	case 0:
		return names[0]
	case 1, 2:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return fmt.Sprintf("%d %s", len(names), plural)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
