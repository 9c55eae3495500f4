package reconcile

import (
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

// Result is what became of one pull request, or of a step that has none.
type Result struct {
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`
	Base    string  `json:"base,omitempty"`
	Branch  string  `json:"branch,omitempty"`
	Group   string  `json:"group,omitempty"`
	Steps   []Step  `json:"steps,omitempty"`
	Number  int     `json:"number,omitempty"`
	URL     string  `json:"url,omitempty"`
	Title   string  `json:"title,omitempty"`
	// Never is set where the pull request's box "never" is ticked.
	Never bool `json:"never,omitempty"`
	// Lookup tells how a lookup failed, if one did.
	Lookup model.FailureKind `json:"-"`

	// The rest is set only when the run wrote the text, or previews it.
	CommitMessage string   `json:"commitMessage,omitempty"`
	Body          string   `json:"body,omitempty"`
	Labels        []string `json:"labels,omitempty"`
	Reviewers     []string `json:"reviewers,omitempty"`
	Unfinished    []Task   `json:"unfinished,omitempty"`
}

// Task is something that a person must do before the pull request is complete.
type Task struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// Step is one component's part in a result. To is empty when its lookup failed.
type Step struct {
	Name  string        `json:"name"`
	From  string        `json:"from"`
	To    string        `json:"to,omitempty"`
	Level version.Level `json:"level,omitempty"`
	// Fix says that it fixes an advisory.
	Fix bool `json:"fix,omitempty"`
}

// Outcome sums up a result.
type Outcome string

// StepsOf reports a pull request's members.
func StepsOf(members []marker.Member) []Step {
	var steps []Step
	for _, m := range members {
		steps = append(steps, Step{Name: m.Name, From: m.From, To: m.To, Level: m.Level, Fix: m.Fix})
	}
	return steps
}

// The outcomes. Without a forge, Opened and Updated speak of branches.
const (
	Opened    Outcome = "opened"
	Updated   Outcome = "updated"
	Unchanged Outcome = "unchanged"
	Closed    Outcome = "closed"
	Left      Outcome = "left"     // a person has taken over, or the run cannot tell
	Waiting   Outcome = "waiting"  // the limit on open pull requests is reached, or the reason names a schedule
	Declined  Outcome = "declined" // closed unmerged, merged and reverted, or ended by a tick
	Skipped   Outcome = "skipped"  // asked for by name, and kept from a bump by a rule or the scan
	Failed    Outcome = "error"
)
