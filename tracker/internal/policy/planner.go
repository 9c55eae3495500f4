// Package policy decides what each component may go to. It is pure: the same
// components, facts and settings give the same bumps.
package policy

import (
	"path"
	"slices"
	"time"

	"github.com/bumper/bumper/manifests/inventory"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/naming"
	"github.com/bumper/bumper/tracker/model"
)

// Facts is what planning knows of the registries. An error means that the answer is unknown.
type Facts interface {
	// Tags returns a repository's tags in the spelling of the current one.
	Tags(repo model.Repository, current string) ([]string, error)
	Image(repo model.Repository, tagOrDigest string) (registry.Image, error)
	Digest(repo model.Repository, tag string) (string, error)
	Exists(url string) (bool, error)
}

// Settings are a run's choices. tracker.Options describes those that it has too.
type Settings struct {
	Config             *config.Config
	Now                time.Time
	MaxLevel           version.Level
	Moves, MajorsApart bool
	Requested          func([]model.Key) bool
	Released           func(keys []model.Key, tag string) bool
	Declined           func(model.Bump) bool
	// Platforms returns those that the tree names. Few runs need them.
	Platforms func() []manifests.Platform
	// Downloads returns what the tree fetches at the version of some pins. It may be nil.
	Downloads func([]manifests.Pin) []inventory.Download
	// CompareCharts, if set, is the last gate of a chart. It must remember its answers.
	CompareCharts func(c *model.Component, tag string) (*model.ChartComparison, error)
	// ImageLimit, if set, holds for the component that is decided.
	ImageLimit *model.ImageLimit
}

// Planner decides about one component at a time.
type Planner struct {
	Settings
	holds []hold
	// pinnedLines has the pinned versions of each key, whatever its release line.
	pinnedLines map[model.Key][]version.Tag
	// sets has the members of each lockstep set.
	sets map[lockstepSet][]pinned
	// clusterPin is where the tree pins the cluster's version, when Config.Kubernetes was taken from there.
	clusterPin string
}

// lockstepSet is one whose members, in one namespace, may have drifted apart within a release line.
type lockstepSet struct {
	kind                         manifests.Kind
	lockstep                     int
	namespace, part, releaseLine string
}

// pinned is one repository at one version.
type pinned struct {
	repo    model.Repository
	current string
}

// New takes all components of the tree, since some hold each other back.
func New(settings Settings, components []model.Component) *Planner {
	p := &Planner{Settings: settings, pinnedLines: map[model.Key][]version.Tag{}, sets: map[lockstepSet][]pinned{}}
	p.inferCluster(components)
	for _, entry := range settings.Config.Holds {
		if entry.Until.Time.IsZero() || settings.Now.Before(entry.Until.Time) {
			p.holds = append(p.holds, hold{entry, naming.NewSelector(settings.Config, entry.Component)})
		}
	}
	for i := range components {
		c := &components[i]
		if c.Status == model.Skipped {
			continue
		}
		for _, key := range c.Keys {
			if key.Line != "" {
				key.Line = ""
				p.pinnedLines[key] = append(p.pinnedLines[key], version.Parse(c.Current))
			}
		}
		for _, image := range c.Images {
			// What may not exist holds nothing back.
			if c.Rule.Lockstep && slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Upstream == image && !pin.Guessed }) {
				p.sets[setOf(c)] = append(p.sets[setOf(c)], pinned{model.RepositoryOf(c, image), c.Current})
			}
		}
	}
	return p
}

func setOf(c *model.Component) lockstepSet {
	line := model.ReleaseLine(c, c.Current) + version.Parse(c.Current).Flavour()
	return lockstepSet{c.Kind, c.Rule.Set, path.Dir(c.Images[0]), c.Keys[0].Part, line}
}
