package history

import (
	"slices"

	"github.com/bumper/bumper/registry/imagename"
	"github.com/bumper/bumper/tracker/internal/model"
	"github.com/bumper/bumper/tracker/version"
)

// Compare tells what became of each component.
func Compare(before, after []*model.Component) (differences []model.Difference) {
	old, present := byFamily(before), byFamily(after)
	continued := map[*model.Component]bool{}
	for _, c := range after {
		found := model.Difference{Name: c.Name, Kind: c.Kind, Images: c.Images, To: c.Current}
		origins := originsOf(c, old.sharingAnImage(c), present)
		for _, origin := range origins {
			continued[origin] = true
			if step, changed := stepFrom(origin, c, found); changed {
				differences = append(differences, step)
			}
		}
		if len(origins) == 0 {
			differences = append(differences, found)
		}
	}
	for _, c := range before {
		if !continued[c] {
			differences = append(differences, model.Difference{Name: c.Name, Kind: c.Kind, Images: c.Images, From: c.Current})
		}
	}
	return differences
}

// families has components by the images in them.
type families map[model.Repository][]*model.Component

func familyOf(c *model.Component, key model.Key) model.Repository {
	return model.Repository{Kind: c.Kind, Name: imagename.WithoutArchitecture(key.Image), TagPrefix: key.Program}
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

func stepFrom(old, c *model.Component, step model.Difference) (model.Difference, bool) {
	from, to := version.Parse(old.Current), version.Parse(c.Current)
	step.From, step.Level = old.Current, model.LevelOf(&c.Rule, from, to)
	step.Downgrade = step.Level > version.Digest && from.Versioned() && to.Versioned() && version.Compare(to, from) < 0
	changed := old.Current != c.Current
	for _, image := range old.Images {
		if slices.Contains(c.Images, image) {
			changed = changed || model.DigestOf(old, image) != model.DigestOf(c, image)
		} else if old.Stranded != nil && old.Stranded.Homes[image] != "" && !slices.ContainsFunc(c.Images, func(name string) bool { return slices.Contains(old.Images, name) }) {
			step.MovedFrom, changed = append(step.MovedFrom, image), true
		}
	}
	return step, changed
}
