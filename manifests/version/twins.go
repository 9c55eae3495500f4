package version

import (
	"regexp"
	"slices"
	"strings"
)

// twin is a tag published again under the name of its channel, perhaps with the day.
var twin = regexp.MustCompile(`^(.*\d)[-_](stable|canary|beta|alpha|experimental|nightly|edge|dev|testing|unstable)(?:[-_]\d{4}-?\d\d-?\d\d)?$`)

// withoutPreviewTwins is for a project that numbers all its channels in one run. It drops
// 2.1.118 where that is also 2.1.118-canary and not 2.1.118-stable. Elsewhere a -beta is only
// the forerunner of a release, so the project must mark the pin, or a later tag, as stable.
func withoutPreviewTwins(current *Tag, next []*Tag, tags []string) []*Tag {
	if len(next) == 0 || !slices.ContainsFunc(tags, func(text string) bool { return strings.Contains(text, "stable") && twin.MatchString(text) }) {
		return next
	}
	stable, preview := map[string]bool{}, map[string]bool{}
	for _, text := range tags {
		if parts := twin.FindStringSubmatch(text); parts != nil && parts[2] == "stable" {
			stable[parts[1]] = true
		} else if parts != nil {
			preview[parts[1]] = true
		}
	}
	isPreview := func(tag *Tag) bool { return preview[tag.text] && !stable[tag.text] }
	if isPreview(current) || !stable[current.text] && !slices.ContainsFunc(next, func(tag *Tag) bool { return stable[tag.text] }) {
		return next
	}
	return slices.DeleteFunc(next, isPreview)
}
