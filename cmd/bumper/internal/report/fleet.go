package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/reconcile"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/fleet"
	"github.com/bumper/bumper/tracker/proposal/inert"
	"github.com/bumper/bumper/tracker/pulls"
)

// Fleet is what pr did in many repositories.
type Fleet struct {
	Version      int           `json:"version"`
	DryRun       bool          `json:"dryRun"`
	Repositories []fleetMember `json:"repositories"`
}

type fleetMember struct {
	Name    string `json:"name"`
	Skipped string `json:"skipped,omitempty"`
	Error   string `json:"error,omitempty"`
	pulls.Report
}

func (m fleetMember) failed() bool { return m.Error != "" || m.Count(reconcile.Failed) > 0 }

// NewFleet tells the repositories that were skipped from those that failed.
func NewFleet(results []fleet.Result[pulls.Report], dryRun bool) Fleet {
	summary := Fleet{Version: jsonVersion, DryRun: dryRun, Repositories: []fleetMember{}}
	for _, result := range results {
		member := fleetMember{Name: result.Name, Report: result.Value}
		member.Results = append([]reconcile.Result{}, member.Results...) // [] and not null
		member.Skipped, member.Error = skippedOrFailed(result)
		summary.Repositories = append(summary.Repositories, member)
	}
	return summary
}

// skippedOrFailed takes a repository that lacks what --only or --base names for a skipped one.
func skippedOrFailed[T any](result fleet.Result[T]) (skipped, failed string) {
	switch _, lacking := errors.AsType[*model.UsageError](result.Err); {
	case lacking:
		return result.Err.Error(), ""
	case result.Err != nil:
		return "", result.Err.Error()
	}
	return result.Skipped, ""
}

// Failed reports whether anything failed in any repository.
func (r Fleet) Failed() bool { return slices.ContainsFunc(r.Repositories, fleetMember.failed) }

// total has the results of all repositories.
func (r Fleet) total() Pulls {
	total := Pulls{DryRun: r.DryRun}
	for _, member := range r.Repositories {
		total.Results = append(total.Results, member.Results...)
	}
	return total
}

func (r Fleet) summary() string {
	var failed, skipped int
	for _, member := range r.Repositories {
		if member.failed() {
			failed++
		} else if member.Skipped != "" {
			skipped++
		}
	}
	return fmt.Sprintf("Repositories: %d done, %d skipped, %d with errors. Bumps: %s",
		len(r.Repositories)-failed-skipped, skipped, failed, r.total().summary())
}

// fleetRow is one result, or a repository as a whole.
type fleetRow struct {
	repository, outcome, subject, url, reason string
	style                                     term.Style
}

func (r Fleet) rows() []fleetRow {
	var rows []fleetRow
	all := r.total() // a row names its base if the fleet has several, though its repository has one
	for _, member := range r.Repositories {
		for _, result := range member.Results {
			rows = append(rows, fleetRow{member.Name, all.outcome(result.Outcome, "would"), all.subject(result), result.URL, result.Reason, outcomeStyle(result.Outcome)})
		}
		switch {
		case member.Error != "":
			rows = append(rows, fleetRow{repository: member.Name, outcome: string(reconcile.Failed), reason: member.Error, style: term.Red})
		case member.Skipped != "":
			rows = append(rows, fleetRow{repository: member.Name, outcome: "skipped", reason: member.Skipped, style: term.Dim})
		case len(member.Results) == 0:
			rows = append(rows, fleetRow{repository: member.Name, outcome: "no bumps", style: term.Dim})
		}
	}
	return rows
}

func (r Fleet) json(w io.Writer) error { return writeJSON(w, r) }

func (r Fleet) text(s *term.Screen) {
	rows := each(r.rows(), func(row fleetRow) []term.Cell {
		remark := strings.TrimSpace(row.url + "  " + row.reason)
		return []term.Cell{{Text: row.repository}, {Text: row.outcome, Style: row.style}, {Text: row.subject}, {Text: remark}}
	})
	if len(rows) > 0 {
		s.Table([]string{"REPOSITORY", "RESULT", "BUMP", "WHERE"}, rows)
		s.Blank()
	}
	s.Line(term.Bold, r.summary())
}

func (r Fleet) markdown(m *document) {
	m.paragraph("## Pull requests")
	m.paragraph(r.summary())
	m.table([]string{"Repository", "Result", "Bump", "Why"}, each(r.rows(), func(row fleetRow) []string {
		subject := inert.Text(row.subject)
		if row.url != "" {
			subject = fmt.Sprintf("[%s](<%s>)", cmp.Or(subject, "pull request"), row.url)
		}
		return []string{inert.Text(row.repository), row.outcome, subject, inert.Text(row.reason)}
	}))
}
