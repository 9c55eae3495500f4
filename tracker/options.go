package tracker

import (
	"context"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/advisory"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
)

// Options say what to plan. The zero value plans the whole tree by its own configuration.
type Options struct {
	// Config is loaded from the tree when it is nil.
	Config *config.Config
	// Sources is nil for work offline. That for actions lists git tags, and so also serves
	// a version that its project tagged and did not release.
	Sources map[manifests.Kind]model.Source
	// Public confirms the upstreams that a scan guesses from the tree. It is nil for work offline.
	Public *registry.Public
	// Advisories is nil when they are off.
	Advisories *advisory.Source
	// Now is the time of the plan; the clock's when it is zero.
	Now time.Time
	// Level replaces the configuration's top-level one. A component's own level
	// still holds when it is lower.
	Level version.Level
	// Only keeps the components with these names or images.
	Only []string
	// Paths keeps the pins in these files and folders, which are slash-separated
	// and relative to the root.
	Paths []string
	// MinAge replaces every configured minimum age.
	MinAge *time.Duration
	// Moves proposes the move of each stranded image to its new home.
	Moves bool
	// MajorsApart gives a component a bump below the major level and, where its
	// level allows one or Requested says so, a major one as well.
	MajorsApart bool
	// DefersRollbacks leaves it to the caller of Check to call HoldRollbacks.
	DefersRollbacks bool
	// Requested reports whether a person asked for the component's major update.
	Requested func([]model.Key) bool
	// Released reports whether a person asked for a tag of the component before its minimum age.
	Released func(keys []model.Key, tag string) bool
	// History reads the tree's commits. Without it the scan is cautious, no line moves for having moved
	// before, and a component that has something to be promoted to fails.
	History history.Reader
	// MergedAt returns when the forge merged a commit into the tree's branch, or zero. It may be nil.
	MergedAt func(ctx context.Context, commit string) (time.Time, error)
	// Downloads fetches what the tree names by URL. Without it, no URL is checked, and Finish
	// leaves checksums and copies to a person.
	Downloads *registry.Downloads
	// OpenCharts is for bumps that are about to be made. It downloads both versions of each
	// chart and compares them, which may pass a version over. The Source of charts must
	// have the method Archive of registry.Charts.
	OpenCharts bool
	// Helm is the path of helm, 3.16 or later. With OpenCharts, it renders both versions.
	Helm string

	// Progress is called, never concurrently, as components are finished.
	Progress func(done, total int)
}
