package tracker

import (
	"context"
	"fmt"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/version"
)

// Source knows the versions of one kind of pin. Its methods are called
// concurrently, and report what does not exist as registry.ErrNotFound.
type Source interface {
	Tags(ctx context.Context, repository string) ([]string, error)
	Inspect(ctx context.Context, repository, tagOrDigest string) (registry.Image, error)
	Digest(ctx context.Context, repository, tag string) (string, error)
}

// metered is a Source that may run out of inspections, as Docker Hub does.
type metered interface {
	Quota(ctx context.Context, repository, tag string) (inspections int, limited bool)
}

// Options say what to plan. The zero value plans the whole tree by its own configuration.
type Options struct {
	// Config is loaded from the tree when it is nil.
	Config *config.Config
	// Sources is nil for work offline.
	Sources map[manifests.Kind]Source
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
	Requested func([]Key) bool
	// Declined reports whether people refused a step, which is then passed over
	// like a held one. The Bump has no images.
	Declined func(Bump) bool
	// Progress is called, never concurrently, as components are finished.
	Progress func(done, total int)
}

// UsageError is a request that cannot be met as it is written, such as one for
// a component that is not there.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

func usageErrorf(format string, args ...any) error {
	return &UsageError{fmt.Sprintf(format, args...)}
}
