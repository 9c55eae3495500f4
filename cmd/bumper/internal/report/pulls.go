package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/proposal/inert"
	"github.com/bumper/bumper/tracker/pulls"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// Pulls is what pr did in one repository.
type Pulls struct {
	DryRun bool `json:"dryRun"`
	pulls.Report
	Local  bool   `json:"-"` // there are branches, and no forge
	Folder string `json:"-"` // the scanned one, from the top of the repository
}

func (r Pulls) json(w io.Writer) error {
	r.Results = append([]reconcile.Result{}, r.Results...) // [] and not null
	return writeJSON(w, struct {
		Version int `json:"version"`
		Pulls
	}{jsonVersion, r})
}

// text writes each title and body that is on no forge, and then a row for each result.
func (r Pulls) text(s *term.Screen) {
	var rows, failures [][]term.Cell
	for _, result := range r.Results {
		if r.showsText(result) {
			r.writeText(s, result)
		}
		remark := strings.TrimSpace(r.place(result) + "  " + result.Reason)
		row := []term.Cell{{Text: r.outcome(result.Outcome, "would"), Style: outcomeStyle(result.Outcome)}, {Text: r.subject(result)}, {Text: remark}}
		if result.Outcome == reconcile.Failed {
			failures = append(failures, row)
		} else {
			rows = append(rows, row)
		}
	}
	if rows = append(rows, failures...); len(rows) > 0 {
		s.Table([]string{"RESULT", "BUMP", "WHERE"}, rows)
		s.Blank()
	}
	s.Line(term.Bold, r.summary())
	if r.Dashboard != "" {
		s.Line(term.Plain, "Dashboard: "+r.Dashboard)
	}
}

func outcomeStyle(outcome reconcile.Outcome) term.Style {
	return map[reconcile.Outcome]term.Style{
		reconcile.Opened: term.Green, reconcile.Updated: term.Green, reconcile.Closed: term.Cyan,
		reconcile.Unchanged: term.Dim, reconcile.Left: term.Yellow, reconcile.Failed: term.Red,
	}[outcome]
}

func (r Pulls) showsText(result reconcile.Result) bool {
	return (r.Local || r.DryRun) && result.Body != ""
}

func (r Pulls) writeText(s *term.Screen, result reconcile.Result) {
	fields := [][2]string{
		{"Branch:    ", result.Branch}, {"Title:     ", result.Title},
		{"Labels:    ", strings.Join(result.Labels, ", ")}, {"Reviewers: ", strings.Join(result.Reviewers, ", ")},
	}
	for _, field := range fields {
		if field[1] != "" {
			s.Line(term.Bold, field[0]+field[1])
		}
	}
	if r.DryRun {
		lead := "Commit:    "
		for line := range strings.Lines(result.CommitMessage) {
			s.Line(term.Dim, strings.TrimRight(lead+line, " \r\n"))
			lead = strings.Repeat(" ", len(lead))
		}
	}
	s.Blank()
	s.Line(term.Plain, strings.TrimSpace(result.Body))
	s.Blank()
}

func (r Pulls) markdown(m *document) {
	m.paragraph("## Pull requests")
	m.paragraph(r.summary())
	m.table([]string{"Result", "Bump", "Where", "Why"}, each(r.Results, func(result reconcile.Result) []string {
		place := inert.Code(r.place(result))
		if result.URL != "" {
			place = fmt.Sprintf("[%s](<%s>)", numberOf(result), result.URL)
		}
		return []string{r.outcome(result.Outcome, "would"), inert.Text(r.subject(result)), place, inert.Text(result.Reason)}
	}))
	if r.Dashboard != "" {
		m.paragraph("[Dashboard](<" + r.Dashboard + ">)")
	}
	for _, result := range r.Results {
		if r.showsText(result) {
			m.paragraph("## " + inert.Text(result.Title) + "\n\n" + strings.TrimSpace(result.Body))
		}
	}
}

// dryRunVerbs word the outcomes that are writes, for a run that makes none.
var dryRunVerbs = map[reconcile.Outcome]string{reconcile.Opened: "open", reconcile.Updated: "update", reconcile.Closed: "close"}

// outcome puts modal, which is "would" or "to", before the verb of a dry run.
func (r Pulls) outcome(outcome reconcile.Outcome, modal string) string {
	switch {
	case r.DryRun && dryRunVerbs[outcome] != "":
		return modal + " " + dryRunVerbs[outcome]
	case r.Local && outcome == reconcile.Opened:
		return "created"
	}
	return string(outcome)
}

func (r Pulls) subject(result reconcile.Result) string {
	subject := result.Title
	switch steps := result.Steps; {
	case len(steps) > 1 && result.Group == "" && !strings.Contains(result.Branch, "/registry-moves-"):
		subject = strings.Join(each(steps, func(s reconcile.Step) string { return s.Name + " " + s.From + " → " + s.To }), ", ")
	case len(steps) > 1:
		subject = cmp.Or(result.Group, "registry moves") + ": " + Count(len(steps), "component")
	case len(steps) == 1 && steps[0].To != "" && steps[0].To != steps[0].From:
		subject = steps[0].Name + " " + steps[0].From + " → " + steps[0].To
	case len(steps) == 1:
		subject = steps[0].Name + " " + steps[0].From
	}
	if slices.ContainsFunc(result.Steps, func(s reconcile.Step) bool { return s.Fix }) {
		subject += " (security fix)"
	}
	otherBase := slices.ContainsFunc(r.Results, func(other reconcile.Result) bool { return other.Base != "" && other.Base != result.Base })
	if result.Base != "" && (otherBase || subject == "") {
		subject = strings.TrimSpace("[" + result.Base + "] " + subject)
	}
	return subject
}

// place is where a result can be seen, if it can.
func (r Pulls) place(result reconcile.Result) string {
	if result.URL == "" && slices.Contains([]reconcile.Outcome{reconcile.Waiting, reconcile.Failed}, result.Outcome) {
		return ""
	}
	return cmp.Or(result.URL, result.Branch)
}

func (r Pulls) summary() string {
	var parts []string
	for _, outcome := range []reconcile.Outcome{reconcile.Opened, reconcile.Updated, reconcile.Closed, reconcile.Unchanged, reconcile.Left, reconcile.Declined, reconcile.Waiting, reconcile.Skipped, reconcile.Failed} {
		words := map[reconcile.Outcome]string{reconcile.Left: "left alone", reconcile.Waiting: "waiting for a schedule or for room under --limit", reconcile.Failed: "failed"}
		if count := r.Count(outcome); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", cmp.Or(words[outcome], r.outcome(outcome, "to"))))
		}
	}
	summary := cmp.Or(strings.Join(parts, ", "), "Nothing to propose") + "."
	if r.DryRun {
		summary += " This was a dry run: nothing was written."
	}
	return summary
}

// numberOf writes a merge request's number as GitLab does.
func numberOf(result reconcile.Result) string {
	if strings.Contains(result.URL, "/-/merge_requests/") {
		return fmt.Sprint("!", result.Number)
	}
	return fmt.Sprint("#", result.Number)
}
