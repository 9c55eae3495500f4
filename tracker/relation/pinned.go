package relation

import (
	"fmt"
	"path"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
)

// Pinned is what a tree pins, indexed to find the other pins that hold a component back.
type Pinned struct {
	// versions has those of each key that is pinned on several release lines.
	versions map[model.Key][]version.Tag
	members  map[lockstepSet][]Member
}

// lockstepSet is the repositories of one lockstep rule, in one namespace and on one release line.
type lockstepSet struct {
	kind                         manifests.Kind
	rule                         int
	namespace, part, releaseLine string
}

// Member is one repository of a lockstep set, at its pinned version.
type Member struct {
	model.Repository
	Current string
}

// NewPinned takes all components of the tree.
func NewPinned(components []model.Component) Pinned {
	p := Pinned{map[model.Key][]version.Tag{}, map[lockstepSet][]Member{}}
	for i := range components {
		c := &components[i]
		if c.Status == model.Skipped {
			continue
		}
		for _, key := range c.Keys {
			if key.Line != "" {
				key.Line = ""
				p.versions[key] = append(p.versions[key], version.Parse(c.Current))
			}
		}
		for _, upstream := range c.Upstreams {
			// A guessed upstream may not exist, so it holds nothing back.
			if c.Rule.Lockstep && slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Upstream == upstream && !pin.Guessed }) {
				p.members[setOf(c)] = append(p.members[setOf(c)], Member{model.RepositoryOf(c, upstream), c.Current})
			}
		}
	}
	return p
}

func setOf(c *model.Component) lockstepSet {
	line := model.ReleaseLine(c, c.Current) + version.Parse(c.Current).Flavour()
	return lockstepSet{c.Kind, c.Rule.Set, path.Dir(c.Upstreams[0]), c.Keys[0].Part, line}
}

// Drifted returns the members of a component's lockstep set that are pinned at another version.
func (p Pinned) Drifted(c *model.Component) []Member {
	if !c.Rule.Lockstep {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.members[setOf(c)]), func(other Member) bool { return slices.Contains(c.Upstreams, other.Name) })
}

// ToLaterMajor keeps a component below the next major at which the tree pins it too: whoever
// pins both has a reason for the older. A constraint says that the owner has chosen otherwise.
func (p Pinned) ToLaterMajor(c *model.Component) []Edge {
	current := version.Parse(c.Current)
	var later []version.Tag
	for _, key := range c.Keys {
		key.Line = ""
		for _, other := range p.versions[key] {
			if model.LevelOf(&c.Rule, current, other) == version.Major && version.Compare(other, current) > 0 {
				later = append(later, other)
			}
		}
	}
	if len(later) == 0 || c.Rule.Constraint.String() != "" {
		return nil
	}
	next := slices.MinFunc(later, version.Compare)
	reason := fmt.Sprintf("%s is pinned too, so this pin stays on its own release line: use `bumper set` to join them", next)
	return []Edge{{Kind: Below, Source: Tree, Leader: c.Title, At: version.Parse(next.Line(max(1, c.Rule.MajorParts))), Reason: reason}}
}
