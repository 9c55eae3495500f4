package pulls

import (
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// Report is what one run did to one repository, or would do in a dry run.
type Report struct {
	Results []reconcile.Result `json:"results"`
	// Dashboard is the address of the dashboard issue, if there is one.
	Dashboard string `json:"dashboard,omitempty"`
	// Warnings are what did not work but failed nothing, such as a refused reviewer.
	Warnings []string `json:"warnings,omitempty"`
	// Plan is the default branch's, if that was a base. Its files can no longer be read.
	Plan *tracker.Plan `json:"-"`
}

// Count returns the number of results with that outcome.
func (r Report) Count(outcome reconcile.Outcome) int {
	count := 0
	for _, result := range r.Results {
		if result.Outcome == outcome {
			count++
		}
	}
	return count
}
