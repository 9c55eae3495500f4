package history

import (
	"fmt"
	"path"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
)

// pinsByPart returns the pins of c's upstreams, at any version, that tell what a part runs. So does
// one that bumper leaves to Flux or to a person, and one whose registry is unknown may.
func (p *Promoter) pinsByPart(c *model.Component) map[string][]manifests.Pin {
	if p.byName == nil {
		p.byName = map[string][]manifests.Pin{}
		for _, pin := range p.Inventory.Pins {
			if name := path.Base(p.homeOf(pin)); !pin.Unused {
				p.byName[name] = append(p.byName[name], pin)
			}
		}
	}
	byPart, seen := map[string][]manifests.Pin{}, map[manifests.Pin]bool{}
	for _, key := range c.Keys {
		for _, pin := range p.byName[path.Base(key.Upstream)] {
			isSameUpstream := p.homeOf(pin) == key.Upstream && model.ProgramOf(pin) == key.Program
			if pin.Kind == c.Kind && !seen[pin] && (isSameUpstream || pin.Unresolved != "") {
				part := identity.PartOfPin(c.Rule.Split, pin)
				byPart[part], seen[pin] = append(byPart[part], pin), true
			}
		}
	}
	return byPart
}

// partContent is how much the scan knows of a part's files.
type partContent int

const (
	noFiles partContent = iota
	// allKnown is files that were read whole, and whose versions each have a known upstream.
	allKnown
	partlyKnown
)

func (p *Promoter) contentOf(c *model.Component, part string) partContent {
	split := fmt.Sprintf("%q", c.Rule.Split)
	if p.contents == nil {
		p.contents = map[string]map[string]partContent{}
	}
	if p.contents[split] == nil {
		contents := map[string]partContent{}
		for _, file := range p.Inventory.Files() {
			contents[identity.PartOf(c.Rule.Split, file)] = allKnown
		}
		for _, file := range p.filesInDoubt() {
			contents[identity.PartOf(c.Rule.Split, file)] = partlyKnown
		}
		p.contents[split] = contents
	}
	return p.contents[split][part]
}

// filesInDoubt returns those that may pin anything.
func (p *Promoter) filesInDoubt() (files []string) {
	for _, problem := range slices.Concat(p.Inventory.Problems, p.Inventory.Unread) {
		files = append(files, problem.File)
	}
	for _, version := range p.Inventory.Untracked {
		files = append(files, version.File)
	}
	for _, pin := range p.Inventory.Pins {
		if pin.Unresolved != "" && !pin.Unused {
			files = append(files, pin.File)
		}
	}
	return files
}
