package report

import (
	"io"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/scaffold"
	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Setup is what init did.
type Setup struct {
	Components int                `json:"components"`
	Files      []scaffold.Outcome `json:"files"`
	NextSteps  string             `json:"nextSteps,omitempty"` // empty after a failure
}

func (s Setup) sentences(quote func(string) string) []string {
	found := "Found " + Count(s.Components, "component") + "; 'bumper check' shows which are behind."
	return append([]string{found}, each(s.Files, func(file scaffold.Outcome) string {
		if file.Written {
			return "Wrote " + quote(file.Path)
		}
		return "Kept " + quote(file.Path) + ", which was there already"
	})...)
}

func (s Setup) text(screen *term.Screen) {
	screen.Line(term.Plain, strings.Join(s.sentences(term.Text), "\n"))
	if s.NextSteps != "" {
		screen.Blank()
		screen.Line(term.Plain, strings.TrimSpace(s.NextSteps))
	}
}

func (s Setup) markdown(m *document) {
	m.list("Set-up", s.sentences(inert.Code))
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
