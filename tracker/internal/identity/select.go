package identity

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/suggest"
	"github.com/bumper/bumper/tracker/model"
)

// Selector is what a person calls a component by, in a command or a hold: its
// name, an alias, a short or full name of one of its images, or a glob of those.
type Selector struct {
	text string
	// family is the image that text names, if it names one: at its last home, and without an architecture.
	family string
}

// NewSelector takes the text in any letter case.
func NewSelector(settings *config.Config, text string) Selector {
	text = strings.ToLower(strings.TrimPrefix(strings.TrimSpace(text), "oci://"))
	upstream := text
	switch host, rest, found := strings.Cut(text, "/"); {
	case found && imagename.Host(host) == imagename.DockerHub:
		upstream = "docker.io/" + rest
	case found && !strings.ContainsAny(host, ".:") && host != "localhost":
		upstream = "docker.io/" + upstream
	}
	if path.Dir(upstream) == "docker.io" {
		upstream = path.Join(imagename.DockerLibrary, path.Base(upstream))
	}
	return Selector{text, imagename.WithoutArchitecture(LastHome(settings, manifests.Image, upstream))}
}

// Selects takes the component's AllNames, which a caller with many selectors computes once.
func (s Selector) Selects(c *model.Component, names []string) bool {
	return slices.ContainsFunc(c.Keys, func(key model.Key) bool {
		return strings.HasPrefix(key.Upstream, s.family) && imagename.WithoutArchitecture(key.Upstream) == s.family
	}) ||
		slices.ContainsFunc(names, func(name string) bool { return name == s.text || doublestar.MatchUnvalidated(s.text, name) })
}

// AllNames lists all that a component answers to, in lower case.
func AllNames(c *model.Component) []string {
	names := append([]string{c.Name, BaseName(c)}, c.Rule.Aliases...)
	for _, upstream := range c.Upstreams {
		names = append(names, imagename.ShortName(upstream), path.Base(upstream), upstream, strings.TrimPrefix(upstream, "docker.io/"))
	}
	for i, name := range names {
		names[i] = strings.ToLower(name)
	}
	return names
}

// Matching returns the components that answer to a name. There is at least one.
func Matching(settings *config.Config, components []model.Component, name string) ([]*model.Component, error) {
	wanted := NewSelector(settings, name)
	var matched []*model.Component
	var known []string
	for i := range components {
		c := &components[i]
		names := AllNames(c)
		if wanted.Selects(c, names) {
			matched = append(matched, c)
		}
		known = append(known, names...)
	}
	switch {
	case len(matched) > 0:
		return matched, nil
	case len(known) == 0:
		return nil, model.UsageErrorf("no component is called %q: nothing is pinned here", name)
	}
	if near := suggest.Near(name, known); near != "" {
		return nil, model.UsageErrorf("no component is called %q: the nearest is %q, and `bumper check` lists them all", name, near)
	}
	return nil, model.UsageErrorf("no component is called %q: `bumper check` lists them all", name)
}

// Prefer keeps the components that pass a test, or all of them if none does.
func Prefer(components []*model.Component, test func(*model.Component) bool) []*model.Component {
	if !slices.ContainsFunc(components, test) {
		return components
	}
	return slices.DeleteFunc(slices.Clone(components), func(c *model.Component) bool { return !test(c) })
}

// isSameProduct reports whether two components are the same software, perhaps at two versions.
func isSameProduct(c *model.Component, other *model.Component) bool {
	return c.Kind == other.Kind && (c.Rule.Lockstep && c.Rule.Set == other.Rule.Set || SharesUpstream(c, other))
}

// SharesUpstream allows for other homes and architectures.
func SharesUpstream(a, b *model.Component) bool {
	return slices.ContainsFunc(a.Keys, func(own model.Key) bool {
		return slices.ContainsFunc(b.Keys, func(key model.Key) bool {
			return key.Program == own.Program && imagename.WithoutArchitecture(key.Upstream) == imagename.WithoutArchitecture(own.Upstream)
		})
	})
}

// OneProduct keeps the components that are the software that name means, and
// refuses a name that two products share.
func OneProduct(name string, components []*model.Component) ([]*model.Component, error) {
	// A git repository's full name stands for each program that it releases.
	if !slices.ContainsFunc(components, func(c *model.Component) bool {
		return c.Kind == manifests.Image || c.Kind == manifests.Chart || !slices.Contains(c.Upstreams, name)
	}) {
		return components, nil
	}
	meant := Prefer(components, func(c *model.Component) bool { return strings.EqualFold(c.Name, name) })
	for _, other := range meant[1:] {
		if !isSameProduct(other, meant[0]) {
			return nil, model.UsageErrorf("%q can mean %s: use one of those names", name, Describe(meant))
		}
	}
	return Prefer(components, func(c *model.Component) bool { return isSameProduct(meant[0], c) }), nil
}

// Describe lists components for a message.
func Describe(components []*model.Component) string {
	descriptions := make([]string, len(components))
	for i, c := range components {
		descriptions[i] = c.Name + " (" + c.Upstreams[0] + " at " + c.Current + ")"
	}
	return strings.Join(descriptions, " or ")
}
