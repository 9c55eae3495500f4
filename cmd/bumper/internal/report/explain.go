package report

import (
	"io"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Explanations has one entry for each component that a name stands for.
type Explanations []tracker.Explanation

// answer is one part of an explanation.
type answer struct {
	question string
	lines    []string
}

func headline(c model.Component) string {
	subject, status := strings.TrimSpace(c.Name+" "+c.Current), string(c.Status)
	switch {
	case c.Hold != nil: // its reason says so
		status = c.Reason
	case c.Reason != "":
		status += " (" + c.Reason + ")"
	}
	if c.Deprecated {
		status += ", and deprecated by its publisher"
	}
	return subject + ": " + status
}

func answers(e tracker.Explanation) []answer {
	c, change := e.Component, e.Change
	passed := func(p model.PassedOver) string {
		if p.HeldBy != nil {
			return p.Tag + ": " + p.Reason + ". Source: " + p.HeldBy.Source + ". To overrule, " + p.HeldBy.Remedy + "."
		}
		return p.Tag + ": " + p.Reason
	}
	var gone, home, cautions, refusal []string
	if c.Missing != nil && c.Status != model.Gone {
		gone = []string{c.Missing.String()}
	}
	lines := "Lines that change"
	if len(c.Bumps) == 0 {
		lines = "Lines that state its version"
	}
	if c.Stranded != nil {
		home = []string{"New releases appear at " + newHome(c.Stranded) + "; --moves goes there."}
		if c.Kind == manifests.Chart {
			home = []string{"New releases appear at " + newHome(c.Stranded) + "; change the repository by hand."}
		}
	}
	for _, bump := range c.Bumps {
		cautions = append(cautions, bump.Cautions...)
	}
	if change.Err != nil {
		refusal = []string{change.Err.Error()}
	}
	return slices.DeleteFunc([]answer{
		{"Pins", each(c.Pins, func(p manifests.Pin) string { return Place(p.File, p.Line) + ": " + p.Upstream })},
		{"Gone", gone},
		{"Advisories", advisoryAnswer(c)},
		{"Rules", e.Rules},
		{"Stranded", home},
		{"Proposed", each(c.Bumps, step)},
		{"Also allowed", alsoAllowed(c)},
		{"Passed over", each(c.PassedOver, passed)},
		{"Never candidates", each(e.Ignored, passed)},
		{"Cannot be applied", refusal},
		{lines, slices.Compact(each(change.Edits, func(e manifests.Edit) string { return Place(e.File, e.Line) + ": " + e.Reason }))},
		{"Lines left for you", each(change.Mentions, func(m manifests.Mention) string { return Place(m.File, m.Line) + ": " + m.Reason })},
		{"Before you deploy", slices.Concat(change.Notes, cautions)},
	}, func(a answer) bool { return len(a.lines) == 0 })
}

func alsoAllowed(c model.Component) (lines []string) {
	for _, update := range c.Updates {
		var why string
		switch {
		case update.Checked:
			continue
		case update.Level > c.Rule.Level:
			why = "above the level asked for"
		case c.Status == model.Failed:
			why = "not inspected, since a lookup failed"
		case len(c.Bumps) > 0 && c.Bumps[0].Relocates:
			why = "after the move"
		case len(c.Bumps) > 0 && update.Level < c.Bumps[0].Level:
			why = "a smaller step"
		case len(c.Bumps) > 0 && len(c.Bumps[0].Fixes) > 0:
			why = "after the fix"
		default:
			why = "not inspected, since so many newer tags failed"
		}
		lines = append(lines, update.Tag+" ("+update.Level.String()+"): "+why)
	}
	return lines
}

func (all Explanations) text(s *term.Screen) {
	for i, e := range all {
		if i > 0 {
			s.Blank()
		}
		s.Paragraph(term.Bold, "", headline(e.Component))
		for _, answer := range answers(e) {
			s.Blank()
			s.Line(term.Bold, answer.question)
			for _, line := range answer.lines {
				s.Item(line)
			}
		}
	}
}

func (all Explanations) markdown(m *document) {
	for _, e := range all {
		m.paragraph("## " + inert.Text(headline(e.Component)))
		for _, answer := range answers(e) {
			m.list(answer.question, each(answer.lines, inert.Text))
		}
	}
}

type explanationJSON struct {
	componentJSON
	Rules   []string         `json:"rules"`
	Ignored []passedOverJSON `json:"ignored"`
	changeJSON
}

func (all Explanations) json(w io.Writer) error {
	return writeJSON(w, struct {
		Version    int               `json:"version"`
		Components []explanationJSON `json:"components"`
	}{jsonVersion, each(all, func(e tracker.Explanation) explanationJSON {
		return explanationJSON{newComponentJSON(e.Component), texts(e.Rules), each(e.Ignored, newPassedOverJSON), newChangeJSON(e.Change)}
	})})
}
