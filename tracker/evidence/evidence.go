// Package evidence collects what a reviewer wants to know about a bump: release
// notes, changes in the image and vulnerabilities. All its text is raw.
package evidence

import (
	"context"
	"errors"
	"fmt"

	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

// Evidence is what was found for one bump.
type Evidence struct {
	Notes Notes
	Scan  *Scan // nil when nothing was scanned
	// Missing tells the reviewer what is left out, in words that are the same
	// on every run. Causes has the details, for the operator.
	Missing []string
	Causes  []error
	// Incomplete is set when a cause is transient, so that a later run may find more.
	Incomplete bool
}

func (e *Evidence) fail(missing string, cause error) {
	e.Missing, e.Causes = append(e.Missing, missing), append(e.Causes, cause)
	e.Incomplete = e.Incomplete || isTransient(cause)
}

func isTransient(err error) bool {
	return model.MayPass(err) || errors.Is(err, errTransient) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}

// Security reports whether the bump removes a vulnerability or, with no
// scanner to ask, whether its release notes name one.
func (e Evidence) Security() bool {
	if e.Scan != nil {
		return len(e.Scan.Removed) > 0
	}
	return len(e.Notes.CVEs) > 0
}

// Collector gathers evidence, and asks for each thing once. Only release notes
// whose failure was transient are asked for again.
type Collector struct {
	Releases notes.Lister // may be nil
	Scanner  *Scanner     // may be nil
}

// Gather collects the evidence for each bump.
func (c *Collector) Gather(ctx context.Context, bumps []model.Bump) []Evidence {
	const workers = 4 // GitHub limits concurrent requests
	return lists.MapConcurrently(bumps, workers, func(bump model.Bump) Evidence { return c.Collect(ctx, bump) })
}

// Collect never fails: what cannot be had is named in the result.
func (c *Collector) Collect(ctx context.Context, bump model.Bump) Evidence {
	var e Evidence
	if bump.From != bump.To {
		c.addNotes(ctx, &e, bump)
	}
	if bump.Chart != nil {
		e.addChart(bump.Name, bump.Chart)
	}
	if c.Scanner != nil {
		var err error
		if e.Scan, err = c.Scanner.compare(ctx, bump); err != nil {
			e.fail(fmt.Sprintf("Vulnerabilities: the %s scan failed.", c.Scanner.name), err)
		}
	}
	return e
}

func (c *Collector) addNotes(ctx context.Context, e *Evidence, bump model.Bump) {
	leaveOut := func(why string) { e.Missing = append(e.Missing, "Release notes: "+why+".") }
	upstream, sourceURL := findUpstream(bump, c.Releases)
	e.Notes.SourceURL = sourceURL
	switch {
	case sourceURL == "":
		leaveOut("the source is unknown; releaseNotes in .bumper.yaml can name it")
		return
	case upstream.Repository == "":
		leaveOut("the source is not on github.com, gitlab.com or your own GitLab")
		return
	case c.Releases == nil:
		leaveOut("not looked up")
		return
	}
	releases, err := c.Releases.Releases(ctx, upstream.Repository, func(some []notes.Release) bool { return covers(some, bump, upstream) })
	why := e.Notes.fill(bump, upstream, releases)
	switch {
	case err != nil: // a part of the list cannot show that a release does not exist
		missing := "could not be fetched from " + upstream.Repository
		if len(e.Notes.Releases) > 0 {
			missing = "there may be more, which " + missing
		}
		e.fail("Release notes: "+missing+".", fmt.Errorf("release notes of %s: %w", bump.Name, err))
	case why != "":
		leaveOut(why)
	}
}
