package report

import (
	"io"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Verification is the lines that disagree with their component's pin.
type Verification struct {
	Faults, Warnings []manifests.Disagreement
	Folder           string // the scanned one, from the top of the repository
}

func (v Verification) summary() string {
	text := "No disagreements"
	if len(v.Faults) > 0 {
		text = Count(len(v.Faults), "disagreement")
	}
	if len(v.Warnings) > 0 {
		text += ", and " + Count(len(v.Warnings), "warning")
	}
	return text + "."
}

// text writes each finding on one line, as a compiler would, for editors to follow.
func (v Verification) text(s *term.Screen) {
	for _, d := range v.Warnings {
		s.Line(term.Yellow, term.Text(Place(d.File, d.Line)+": warning: "+d.Name+": "+d.Message))
	}
	for _, d := range v.Faults {
		s.Line(term.Red, term.Text(Place(d.File, d.Line)+": "+d.Name+": "+d.Message))
	}
	s.Line(term.Bold, v.summary())
}

func (v Verification) json(w io.Writer) error {
	convert := func(d manifests.Disagreement) problemJSON { return problemJSON{d.File, d.Line, d.Name, d.Message} }
	return writeJSON(w, struct {
		Version       int           `json:"version"`
		Disagreements []problemJSON `json:"disagreements"`
		Warnings      []problemJSON `json:"warnings"`
	}{jsonVersion, each(v.Faults, convert), each(v.Warnings, convert)})
}

func (v Verification) markdown(m *document) {
	item := func(d manifests.Disagreement) string {
		return code(Place(d.File, d.Line)) + ": " + inert.Text(d.Name+": "+d.Message)
	}
	m.paragraph(v.summary())
	m.list("Disagreements", each(v.Faults, item))
	m.list("Warnings", each(v.Warnings, item))
}
