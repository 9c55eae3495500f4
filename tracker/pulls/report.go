package pulls

import (
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/pulls/internal/reconcile"
)

// Report is what one run did to one repository, or would do in a dry run.
type Report struct {
	Results []Result `json:"results"`
	// Dashboard is the address of the dashboard issue, if there is one.
	Dashboard string `json:"dashboard,omitempty"`
	// Warnings are what did not work but failed nothing, such as a refused reviewer.
	Warnings []string `json:"warnings,omitempty"`
	// Plan is the default branch's, if that was a base. Its files can no longer be read.
	Plan *tracker.Plan `json:"-"`
}

// Count returns the number of results with that outcome.
func (r Report) Count(outcome Outcome) int {
	count := 0
	for _, result := range r.Results {
		if result.Outcome == outcome {
			count++
		}
	}
	return count
}

// The results of a run. Package reconcile, below internal, documents their fields.
type (
	// Result is what became of one pull request, or of a step that has none.
	Result = reconcile.Result
	// Step is one component's part in a result.
	Step = reconcile.Step
	// Task is something that a person must do before a pull request is complete.
	Task = reconcile.Task
	// Outcome sums up a result.
	Outcome = reconcile.Outcome
)

// The outcomes. Without a forge, Opened and Updated speak of branches.
const (
	Opened    = reconcile.Opened
	Updated   = reconcile.Updated
	Unchanged = reconcile.Unchanged
	Closed    = reconcile.Closed
	Left      = reconcile.Left     // a person has taken over, or the run cannot tell
	Waiting   = reconcile.Waiting  // the limit on open pull requests is reached, or the reason names a schedule
	Declined  = reconcile.Declined // closed unmerged, or merged and reverted
	Failed    = reconcile.Failed
)
