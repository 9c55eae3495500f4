package tracker

import (
	"context"
	"iter"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/git"
)

// Options say what to plan. The zero value plans the whole tree by its own configuration.
type Options struct {
	// Config is loaded from the tree when it is nil.
	Config *config.Config
	// Sources is nil for work offline. That for actions lists git tags, and so also serves
	// a version that its project tagged and did not release.
	Sources map[manifests.Kind]model.Source
	// Now is the time of the plan; the clock's when it is zero.
	Now time.Time
	// Level replaces the configuration's top-level one. A component's own level
	// still holds when it is lower.
	Level version.Level
	// MaxLevel is a cap that neither a rule nor a request lifts.
	MaxLevel version.Level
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
	// Requested reports whether a person asked for the component's major update.
	Requested func([]model.Key) bool
	// Released reports whether a person asked for a tag of the component before its minimum age.
	Released func(keys []model.Key, tag string) bool
	// Revisions yields the commits of the tree that changed some files, as git.Workspace.Revisions
	// does. Without it, a component that has something to be promoted to fails.
	Revisions func(ctx context.Context, files []string) iter.Seq2[git.Revision, error]
	// Downloads fetches what the tree names by URL. Without it, no URL is checked, and Finish
	// leaves checksums and copies to a person.
	Downloads *registry.Downloads
	// History returns the recent revisions of some files, as git.Repo.Recent does. With it, Finish
	// also moves the lines that moved with a pin before.
	History func(ctx context.Context, files []string) ([]git.FileRevision, error)
	// OpenCharts is for bumps that are about to be made. It downloads both versions of each
	// chart and compares them, which may pass a version over. The Source of charts must
	// have the method Archive of registry.Charts.
	OpenCharts bool
	// Helm is the path of helm, 3.16 or later. With OpenCharts, it renders both versions.
	Helm string

	// Progress is called, never concurrently, as components are finished.
	Progress func(done, total int)
}
