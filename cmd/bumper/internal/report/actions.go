package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// Step is a Result that has the format Actions, for a step of a workflow.
type Step interface {
	Result
	findings() []finding
	// Outputs returns the lines that GitHub Actions reads from $GITHUB_OUTPUT.
	Outputs() string
}

// Annotate writes the workflow commands that make GitHub Actions mark a step's findings.
func Annotate(w io.Writer, step Step) error {
	message := strings.NewReplacer("%", "%25")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	commands := map[string]string{"note": "notice", "warning": "warning", "error": "error"}
	for _, f := range step.findings() {
		_, err := fmt.Fprintf(w, "::%s file=%s,line=%d,title=%s::%s\n", commands[f.rule.severity],
			property.Replace(term.Text(f.file)), max(f.line, 1), f.rule.title, message.Replace(term.Text(f.message)))
		if err != nil {
			return err
		}
	}
	return nil
}

// Outputs implements Step.
func (check Check) Outputs() string { return newTally(check.Plan.Components).outputs() }

// Outputs implements Step.
func (b Branches) Outputs() string { return newTally(b.Components()).outputs() }

func (t tally) outputs() string {
	return fmt.Sprintf("outdated=%d\nproposed=%d\nfailed=%d\nvulnerable=%d\n", t.Outdated, t.Proposed, t.Failed, t.Vulnerable)
}

// Outputs implements Step.
func (v Verification) Outputs() string { return fmt.Sprintf("disagreements=%d\n", len(v.Faults)) }

// Outputs implements Step.
func (r Pulls) Outputs() string {
	return fmt.Sprintf("opened=%d\nupdated=%d\nclosed=%d\nfailed=%d\n",
		r.Count(reconcile.Opened), r.Count(reconcile.Updated), r.Count(reconcile.Closed), r.Count(reconcile.Failed))
}

// Outputs implements Step.
func (r Fleet) Outputs() string { return r.total().Outputs() }
