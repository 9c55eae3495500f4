package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Check is what is behind, and what would be proposed.
type Check struct {
	Plan   *tracker.Plan
	Folder string // the scanned one, from the top of the repository
	// All lists every row, however many there are.
	All bool
}

type checkJSON struct {
	Version    int             `json:"version"`
	Summary    tally           `json:"summary"`
	Components []componentJSON `json:"components"`
	Unresolved []pinJSON       `json:"unresolved"`
	Skipped    []asideJSON     `json:"skipped"`
	Untracked  []untrackedJSON `json:"untracked"`
	Problems   []problemJSON   `json:"problems"`
}

func newCheckJSON(plan *tracker.Plan) *checkJSON {
	return &checkJSON{
		jsonVersion, newTally(plan.Components), each(plan.Components, newComponentJSON),
		each(unresolved(plan), newPinJSON), each(plan.Skipped(), func(s model.Skip) asideJSON { return newAsideJSON(s.Aside) }),
		each(plan.Untracked, newUntrackedJSON), each(plan.Problems, newProblemJSON),
	}
}

func (check Check) json(w io.Writer) error { return writeJSON(w, newCheckJSON(check.Plan)) }

func (check Check) text(s *term.Screen) {
	plan := check.Plan
	if listed := check.tableRows(); len(listed) > 0 {
		s.Table([]string{"COMPONENT", "CURRENT", "PATCH", "MINOR", "MAJOR", "PINNED IN"}, each(listed, checkRow))
		s.Blank()
	}
	writeSections(s, sectionsOf(plan.Components, check.All))
	writeLeftOut(s, check.leftOut(), check.All)
	s.Paragraph(term.Bold, "", summary(plan.Components))
	if line := advisorySummary(plan.Components, check.All); line != "" {
		s.Paragraph(term.Plain, "", line)
	}
	if n := newTally(plan.Components).Proposed; n > 0 {
		s.Paragraph(term.Plain, "", "* marks what 'bumper apply' or 'bumper pr' would propose: "+Count(n, "bump")+".")
	}
	if slices.ContainsFunc(plan.Components, func(c model.Component) bool { return inPlace(c) != "" }) {
		s.Paragraph(term.Plain, "", "+digest and +move keep the version, and pin its present content or new home.")
	}
}

// tableRows has the components that were looked up, those that need attention first.
// Many that are simply current are left to the summary.
func (check Check) tableRows() []model.Component {
	order := []model.Status{model.Gone, model.Outdated, model.Held, model.Current, model.Failed}
	foldsCurrent := !check.All && newTally(check.Plan.Components).Current > maxUnfolded
	listed := slices.DeleteFunc(slices.Clone(check.Plan.Components), func(c model.Component) bool {
		return c.Status == model.Skipped || foldsCurrent && c.Status == model.Current && stateNote(c) == "" && !IsVulnerable(c)
	})
	slices.SortStableFunc(listed, func(a, b model.Component) int {
		return cmp.Compare(slices.Index(order, a.Status), slices.Index(order, b.Status))
	})
	return listed
}

// leftOut has one entry for each version that is not followed.
func (check Check) leftOut() []leftOut {
	all := leftOutOf(check.Plan, each(check.Plan.Skipped(), leftOutSkip))
	for i := 0; i < len(all) && !check.All; i++ {
		all[i].remedy = ""
	}
	return all
}

func checkRow(c model.Component) []term.Cell {
	row := []term.Cell{{Text: c.Name}, {Text: c.Current}}
	if what := inPlace(c); what != "" {
		row[1] = term.Cell{Text: c.Current + " +" + what + "*", Style: term.Green}
	}
	place := term.Cell{Text: pinnedIn(c.Pins), Style: term.Dim, Fit: term.Path}
	if c.Status == model.Failed {
		return append(row, term.Cell{Text: briefFailure(c), Style: term.Red, Fit: term.Remark}, term.Cell{}, term.Cell{}, place)
	}
	if state := stateNote(c); state != "" {
		return append(row, term.Cell{Text: state, Style: term.Cyan, Fit: term.Remark}, term.Cell{}, term.Cell{}, place)
	}
	for _, offer := range offers(c) {
		switch {
		case offer.proposed:
			row = append(row, term.Cell{Text: offer.text + "*", Style: term.Green})
		case offer.text == "":
			row = append(row, term.Cell{Text: "-", Style: term.Dim})
		default:
			row = append(row, term.Cell{Text: offer.text, Style: term.Yellow})
		}
	}
	return append(row, place)
}

func briefFailure(c model.Component) string {
	return "error: " + cmp.Or(string(c.Failure.Kind), c.Failure.Cause)
}

// stateNote says why a component with no update may still not be the newest.
func stateNote(c model.Component) string {
	switch {
	case len(c.Updates) > 0 || len(c.Bumps) > 0:
		return ""
	case c.Status == model.Held, c.Status == model.Gone:
		return string(c.Status)
	case waiting(c) != "":
		return "waiting"
	case c.Stranded != nil:
		return "stranded"
	case c.Deprecated:
		return "deprecated"
	case slices.ContainsFunc(c.PassedOver, func(p model.PassedOver) bool { return p.HeldBy != nil }):
		return "held back"
	}
	return ""
}

type offer struct {
	text     string
	proposed bool
}

// offers fills the columns for patch, minor and major.
func offers(c model.Component) (columns [3]offer) {
	place := func(level version.Level, tag string, proposed bool) {
		if level >= version.Patch {
			columns[level-version.Patch] = offer{tag, proposed}
		}
	}
	for _, update := range c.Updates {
		place(update.Level, update.Tag, false)
	}
	for _, bump := range c.Bumps {
		place(bump.Level, bump.To, true)
	}
	return columns
}

// inPlace names a proposed bump that keeps the version, and so has no column.
func inPlace(c model.Component) string {
	switch {
	case len(c.Bumps) == 0 || c.Bumps[0].Level >= version.Patch:
		return ""
	case c.Bumps[0].Relocates:
		return "move"
	}
	return "digest"
}

func (check Check) markdown(m *document) {
	plan := check.Plan
	m.paragraph(strings.TrimSpace(summary(plan.Components) + " " + advisorySummary(plan.Components, check.All)))
	m.table([]string{"Component", "Current", "Patch", "Minor", "Major", "Pinned in"}, each(check.tableRows(), checkMarkdownRow))
	if newTally(plan.Components).Proposed > 0 {
		m.paragraph("What is in bold would be proposed.")
	}
	m.sections(sectionsOf(plan.Components, check.All))
	m.leftOut(check.leftOut(), plan.Problems, check.All)
}

func checkMarkdownRow(c model.Component) []string {
	row := []string{inert.Text(c.Name), code(c.Current)}
	if what := inPlace(c); what != "" {
		row[1] += " **+" + what + "**"
	}
	for _, offer := range offers(c) {
		if offer.proposed {
			row = append(row, "**"+code(offer.text)+"**")
		} else {
			row = append(row, code(offer.text))
		}
	}
	if c.Status == model.Failed {
		row[2] = inert.Text(briefFailure(c))
	} else if state := stateNote(c); state != "" {
		row[2] = state
	}
	return append(row, code(pinnedIn(c.Pins)))
}
