// Package policy decides what each component may go to. It is pure: the same
// components, facts and settings give the same bumps.
package policy

import (
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/inventory"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/internal/identity"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/relation"
)

// Facts is what planning knows of the registries. An error means that the answer is unknown.
type Facts interface {
	// Tags returns a repository's tags in the spelling of the current one.
	Tags(repo model.Repository, current string) ([]string, error)
	Inspect(repo model.Repository, tagOrDigest string) (registry.Image, error)
	Digest(repo model.Repository, tag string) (string, error)
	Signed(repo model.Repository, digest string) (bool, error)
	Exists(url string) (bool, error)
}

// Settings are a run's choices. tracker.Options describes those that it has too.
type Settings struct {
	Config             *config.Config
	Now                time.Time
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
	// CompareBundles, if set, returns the cautions for the step from one file of manifests to another, by their URLs.
	CompareBundles func(from, to string) []string
	Files          relation.Files
	// Edges hold for the component that is decided and its partners, beside those that the planner finds itself.
	Edges []relation.Edge
}

// Planner decides about one component at a time.
type Planner struct {
	Settings
	Cluster relation.Cluster
	pinned  relation.Pinned
	stated  relation.Stated
	holds   []hold
	// assumed is set while the members of a circle are decided together.
	assumed assumption
}

// New takes all components of the tree, since some hold each other back.
func New(settings Settings, components []model.Component) *Planner {
	p := &Planner{Settings: settings, Cluster: relation.FindCluster(settings.Config.Kubernetes, components), pinned: relation.NewPinned(components)}
	p.stated = relation.NewStated(settings.Config, components, settings.Files)
	p.AddHolds(settings.Config.Holds)
	return p
}

// AddHolds takes those that have not ended. It must not run beside a decision.
func (p *Planner) AddHolds(holds []config.Hold) {
	for _, entry := range holds {
		if entry.Until.Time.IsZero() || p.Now.Before(entry.Until.Time) {
			p.holds = append(p.holds, hold{entry, identity.NewSelector(p.Config, entry.Component)})
		}
	}
}
