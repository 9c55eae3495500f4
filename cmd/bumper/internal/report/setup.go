package report

import (
	"io"
	"slices"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/renovate"
	"github.com/bumper/bumper/cmd/bumper/internal/scaffold"
	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Setup is what init did.
type Setup struct {
	Components int                `json:"components"`
	Files      []scaffold.Outcome `json:"files"`
	NextSteps  string             `json:"nextSteps,omitempty"` // empty after a failure
	Renovate   *renovate.Result   `json:"renovate,omitempty"`
}

func (s Setup) sentences(quote func(string) string) []string {
	found := "Found " + Count(s.Components, "component") + "; 'bumper check' shows which are behind."
	if s.Renovate != nil {
		found += " The policy is that of " + quote(s.Renovate.File) + "."
	}
	return slices.Concat([]string{found}, each(s.Files, func(file scaffold.Outcome) string {
		if file.Written {
			return "Wrote " + quote(file.Path)
		}
		return "Kept " + quote(file.Path) + ", which was there already"
	}), s.leftAlone(quote))
}

// eachEffect yields the notes on Renovate's options under a title, the gravest last, where it stays in sight.
func (s Setup) eachEffect(yield func(title string, notes []renovate.Note) bool) {
	if s.Renovate == nil {
		return
	}
	titles := map[renovate.Effect]string{
		renovate.Unused: "Not needed", renovate.Changed: "Carried over with a difference", renovate.Lost: "Not carried over",
		renovate.Hold: "NOT HELD: bumper may propose what Renovate holds back",
	}
	for _, effect := range []renovate.Effect{renovate.Unused, renovate.Changed, renovate.Lost, renovate.Hold} {
		notes := slices.DeleteFunc(slices.Clone(s.Renovate.Notes), func(note renovate.Note) bool { return note.Effect != effect })
		if len(notes) > 0 && !yield(titles[effect], notes) {
			return
		}
	}
}

// leftAlone says what Renovate's policy keeps bumper from, since nothing will propose its fixes.
func (s Setup) leftAlone(quote func(string) string) (sentences []string) {
	if s.Renovate != nil && len(s.Renovate.Ignored) > 0 {
		sentences = append(sentences, "Set to ignore, and never proposed: "+strings.Join(each(s.Renovate.Ignored, quote), ", "))
	}
	if s.Renovate != nil && len(s.Renovate.Excluded) > 0 {
		sentences = append(sentences, "Excluded, and never read: "+strings.Join(each(s.Renovate.Excluded, quote), ", "))
	}
	return sentences
}

func (s Setup) text(screen *term.Screen) {
	screen.Line(term.Plain, strings.Join(s.sentences(term.Text), "\n"))
	for title, notes := range s.eachEffect {
		screen.Blank()
		screen.Line(term.Plain, title)
		for _, note := range notes {
			screen.Item(term.Text(note.String()))
		}
	}
	if s.NextSteps != "" {
		screen.Blank()
		screen.Line(term.Plain, strings.TrimSpace(s.NextSteps))
	}
}

func (s Setup) markdown(m *document) {
	m.list("Set-up", s.sentences(inert.Code))
	for title, notes := range s.eachEffect {
		m.list(title, each(notes, func(note renovate.Note) string { return inert.Code(note.String()) }))
	}
	if s.NextSteps != "" {
		m.paragraph(inert.Block(strings.TrimSpace(s.NextSteps)))
	}
}

func (s Setup) json(w io.Writer) error {
	return writeJSON(w, struct {
		Version int `json:"version"`
		Setup
	}{jsonVersion, s})
}
