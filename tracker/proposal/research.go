package proposal

import (
	"context"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/tracker/internal/evidence"
	"github.com/bumper/bumper/tracker/internal/lists"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// ResearchOptions are the operator's sources of evidence. All are optional.
type ResearchOptions struct {
	// Releases may return some releases with an error. A transient error
	// wraps registry.ErrUnreachable or registry.ErrRateLimited.
	Releases notes.Lister
	// Scanner is the name or the path of trivy or grype.
	Scanner string
	// Environ is the environment. The scanner gets only its own variables and
	// those for paths, proxies and certificates.
	Environ []string
	// Locate says where the scanner must read a repository from, given the
	// mirrors, and whether that host may be reached without TLS.
	Locate func(repository string) (where string, insecure bool)
}

// Researcher gathers evidence. It remembers its answers, so one serves a whole
// run, and it is safe for concurrent use.
type Researcher struct {
	collector evidence.Collector
}

// Evidence is what was found out about one bump. The zero value is none.
type Evidence struct {
	found evidence.Evidence
}

// Security reports whether the bump removes a vulnerability or, with no scan,
// whether its release notes name one.
func (e Evidence) Security() bool {
	return e.found.Security()
}

// Incomplete reports whether something is left out for a transient cause:
// the network, a rate limit or a server's error. A later run may find it.
func (e Evidence) Incomplete() bool {
	return e.found.Incomplete
}

// NewResearcher fails when the scanner is unknown or not installed.
func NewResearcher(opts ResearchOptions) (*Researcher, error) {
	r := &Researcher{collector: evidence.Collector{Releases: opts.Releases}}
	if opts.Scanner != "" {
		var err error
		if r.collector.Scanner, err = evidence.NewScanner(opts.Scanner, opts.Environ, opts.Locate); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Gather returns the evidence for each bump. What cannot be fetched is left out,
// and the proposal says so.
func (r *Researcher) Gather(ctx context.Context, bumps []model.Bump) []Evidence {
	const workers = 4 // GitHub limits concurrent requests
	return lists.MapConcurrently(bumps, workers, func(bump model.Bump) Evidence { return Evidence{r.collector.Collect(ctx, bump)} })
}
