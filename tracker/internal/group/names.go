package group

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// assignLines gives a release line to each key that several components would
// share: the fewest leading numbers that tell its version from the others.
func assignLines(components []model.Component) {
	type line struct {
		key     model.Key
		numbers string
	}
	users := map[line]int{}
	each := func(visit func(key *model.Key, lines []string)) {
		for i := range components {
			if c := &components[i]; model.IsLive(c) {
				tag := version.Parse(c.Current)
				lines := slices.Compact([]string{"", tag.Line(1), tag.Line(2), tag.Line(3), tag.Core(), c.Current})
				for k := range c.Keys {
					visit(&c.Keys[k], lines)
				}
			}
		}
	}
	each(func(key *model.Key, lines []string) {
		for _, numbers := range lines {
			users[line{*key, numbers}]++
		}
	})
	each(func(key *model.Key, lines []string) {
		own := slices.IndexFunc(lines, func(numbers string) bool { return users[line{*key, numbers}] == 1 })
		if own < 0 {
			own = len(lines) - 1
		}
		key.Line = lines[own]
	})
}

// qualifier returns a word that may tell a component from its namesakes.
type qualifier struct {
	word func(*model.Component) string
	// format puts the name and the word together.
	format string
}

const (
	wordAfter   = "%[1]s-%[2]s"
	wordBefore  = "%[2]s-%[1]s"
	wordInstead = "%[2]s"
)

var (
	asLoneMember = qualifier{loneMember, wordInstead}
	byOwner      = qualifier{func(c *model.Component) string { return imagename.OwnerOf(c.Keys[0].Upstream) }, wordBefore}
)

var qualifiers = []qualifier{
	{func(c *model.Component) string { return strings.TrimPrefix(string(c.Kind), string(manifests.Image)) }, wordAfter},
	asLoneMember,
	byOwner,
	{func(c *model.Component) string { host, _, _ := strings.Cut(c.Keys[0].Upstream, "/"); return host }, wordBefore},
	{func(c *model.Component) string { return c.Keys[0].Flavour }, wordAfter},
	{func(c *model.Component) string { return c.Keys[0].Part }, wordAfter},
	{func(c *model.Component) string { return c.Keys[0].Line }, wordAfter},
	{func(c *model.Component) string { return c.Current }, wordAfter},
}

// loneMember returns the own name of an image that is apart from its lockstep set.
func loneMember(c *model.Component) string {
	if c.Rule.Lockstep && len(c.Upstreams) == 1 {
		return imagename.ShortName(c.Upstreams[0])
	}
	return ""
}

// assignNames gives each component the shortest name that no other has. Those
// that are skipped choose last, so that a test fixture renames nothing.
func assignNames(components []model.Component) {
	var tracked, skipped []*model.Component
	for i := range components {
		c := &components[i]
		if c.Name = identity.BaseName(c); model.IsLive(c) && c.Current != "" {
			tracked = append(tracked, c)
		} else {
			skipped = append(skipped, c)
		}
	}
	assignTitles(tracked)
	for _, next := range qualifiers {
		qualify(tracked, next)
	}
	taken := make(map[string]int, len(components))
	for _, c := range slices.Concat(tracked, skipped) {
		if taken[c.Name] > 0 {
			c.Name += "-" + cmp.Or(c.Current, "untagged")
		}
		for wanted := c.Name; taken[c.Name] > 0; {
			taken[wanted]++
			c.Name = wanted + "-" + strconv.Itoa(taken[wanted])
		}
		taken[c.Name]++
	}
}

// qualify adds the qualifier's word to the namesakes that it tells apart.
func qualify(components []*model.Component, by qualifier) {
	firstWord, differ := map[string]string{}, map[string]bool{}
	for _, c := range components {
		word := by.word(c)
		if first, seen := firstWord[c.Name]; !seen {
			firstWord[c.Name] = word
		} else if word != first {
			differ[c.Name] = true
		}
	}
	for _, c := range components {
		if word := by.word(c); differ[c.Name] && word != "" {
			c.Name = fmt.Sprintf(by.format, c.Name, word)
		}
	}
}

// assignTitles tells apart only what the versions in a title would not: other products of
// the same kind and name, and the parts of a split component.
func assignTitles(components []*model.Component) {
	byKind := map[manifests.Kind][]*model.Component{}
	for _, c := range components {
		byKind[c.Kind] = append(byKind[c.Kind], c)
	}
	for _, alike := range byKind {
		qualify(alike, asLoneMember)
		qualify(alike, qualifier{byOwner.word, "%[2]s/%[1]s"})
		qualify(alike, qualifier{func(c *model.Component) string { return c.Keys[0].Part }, "%[1]s in %[2]s"})
	}
	for _, c := range components {
		c.Title, c.Name = c.Name, identity.BaseName(c)
	}
}
