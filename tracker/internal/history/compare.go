package history

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/model"
)

// Compare tells what became of each component. A project that either tree pins in a way that
// cannot be compared, as in a table, is not called added or removed.
func Compare(before, after []*model.Component, unknown []manifests.Pin) (differences []model.Difference) {
	old, present := byFamily(before), byFamily(after)
	continued := map[*model.Component]bool{}
	var added []*model.Component
	follow := func(origin, c *model.Component) {
		continued[origin] = true
		if step, changed := stepFrom(origin, c); changed {
			differences = append(differences, step)
		}
	}
	for _, c := range after {
		origins := originsOf(c, old.sharingAnImage(c), present)
		for _, origin := range origins {
			follow(origin, c)
		}
		if len(origins) == 0 {
			added = append(added, c)
		}
	}
	isUnknown := map[string]bool{}
	for _, pin := range unknown {
		isUnknown[pin.Upstream] = true
	}
	alone := func(c *model.Component, from, to string, others []*model.Component) {
		if difference := differenceOf(c); !isUnknown[c.Upstreams[0]] {
			difference.From, difference.To, difference.OneOfSeveral = from, to, slices.ContainsFunc(others, func(other *model.Component) bool { return isNamesake(c, other) })
			differences = append(differences, difference)
		}
	}
	for _, c := range added {
		if i := slices.IndexFunc(before, func(origin *model.Component) bool { return !continued[origin] && isReplacedBy(origin, c) }); i >= 0 {
			follow(before[i], c)
		} else {
			alone(c, "", c.Current, before)
		}
	}
	for _, c := range before {
		if !continued[c] {
			alone(c, c.Current, "", after)
		}
	}
	return differences
}

func differenceOf(c *model.Component) model.Difference {
	return model.Difference{Name: c.Name, Title: cmp.Or(c.Title, c.Name), Kind: c.Kind, Upstreams: c.Upstreams, To: c.Current}
}

// isReplacedBy tells the same software from another registry, in the same file.
func isReplacedBy(old, c *model.Component) bool {
	return old.Kind == c.Kind && old.Keys[0].Upstream != c.Keys[0].Upstream && isNamesake(old, c) && sharesFile(old.Pins, c)
}

func isNamesake(a, b *model.Component) bool {
	return path.Base(a.Upstreams[0]) == path.Base(b.Upstreams[0]) && a.Keys[0].Program == b.Keys[0].Program
}

// families has components by the images in them.
type families map[model.Repository][]*model.Component

func familyOf(c *model.Component, key model.Key) model.Repository {
	return model.Repository{Kind: c.Kind, Name: imagename.WithoutArchitecture(key.Upstream), TagPrefix: key.Program}
}

func byFamily(components []*model.Component) families {
	index := families{}
	for _, c := range components {
		for _, key := range c.Keys {
			index[familyOf(c, key)] = append(index[familyOf(c, key)], c)
		}
	}
	return index
}

func (f families) sharingAnImage(c *model.Component) (related []*model.Component) {
	for _, key := range c.Keys {
		for _, other := range f[familyOf(c, key)] {
			if !slices.Contains(related, other) {
				related = append(related, other)
			}
		}
	}
	return related
}

// originsOf returns the old components that became c: those whose closest present component
// is c or, failing that, one that c split from.
func originsOf(c *model.Component, old []*model.Component, present families) (origins []*model.Component) {
	for _, origin := range old {
		heir := slices.MinFunc(present.sharingAnImage(origin), func(a, b *model.Component) int { return distance(origin, a) - distance(origin, b) })
		if heir == c || origin.Current == c.Current {
			origins = append(origins, origin)
		}
	}
	if i := slices.IndexFunc(old, func(origin *model.Component) bool {
		return sharesFile(origin.Pins, c) && origin.Keys[0].Flavour == c.Keys[0].Flavour
	}); i >= 0 && origins == nil {
		return old[i : i+1]
	}
	return origins
}

func distance(old, c *model.Component) int {
	if old.Current == c.Current {
		return 0
	}
	return remoteness(old.Pins, c)
}

func stepFrom(old, c *model.Component) (model.Difference, bool) {
	from, to, step := version.Parse(old.Current), version.Parse(c.Current), differenceOf(c)
	step.From, step.Level = old.Current, model.LevelOf(&c.Rule, from, to)
	step.Downgrade = step.Level > version.Digest && from.Versioned() && to.Versioned() && version.Compare(to, from) < 0 &&
		!strings.HasPrefix(from.Core(), to.Core()+".") // v1 stands for the newest v1.x
	changed := old.Current != c.Current
	for _, image := range old.Upstreams {
		if slices.Contains(c.Upstreams, image) {
			changed = changed || model.DigestOf(old, image) != model.DigestOf(c, image)
		} else if (old.Stranded != nil && old.Stranded.Homes[image] != "" || isReplacedBy(old, c)) && !slices.ContainsFunc(c.Upstreams, func(name string) bool { return slices.Contains(old.Upstreams, name) }) {
			step.MovedFrom, changed = append(step.MovedFrom, image), true
		}
	}
	return step, changed
}
