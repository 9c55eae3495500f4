package report

import (
	"cmp"
	"io"
	"slices"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// Scan is the pins of a tree.
type Scan struct{ Plan *tracker.Plan }

func (scan Scan) json(w io.Writer) error {
	plan := scan.Plan
	owners := map[manifests.Pin]string{}
	for _, c := range plan.Components {
		for _, pin := range c.Pins {
			owners[pin] = c.Name
		}
	}
	pins := each(plan.Pins, func(pin manifests.Pin) pinJSON {
		converted := newPinJSON(pin)
		converted.Component = owners[pin]
		return converted
	})
	return writeJSON(w, struct {
		Version  int           `json:"version"`
		Pins     []pinJSON     `json:"pins"`
		Problems []problemJSON `json:"problems"`
	}{jsonVersion, pins, each(plan.Problems, newProblemJSON)})
}

func (scan Scan) text(s *term.Screen) {
	plan := scan.Plan
	if len(plan.Pins) == 0 {
		s.Line(term.Plain, "No pins found.")
		return
	}
	var followed, skipped []manifests.Pin
	files := map[string]bool{}
	for _, pin := range plan.Pins {
		files[pin.File] = true
		switch {
		case pin.Unresolved != "":
		case pin.Skip != "":
			skipped = append(skipped, pin)
		default:
			followed = append(followed, pin)
		}
	}
	if len(followed) > 0 {
		slices.SortStableFunc(followed, func(a, b manifests.Pin) int { return cmp.Compare(familiar(a.Image), familiar(b.Image)) })
		s.Table([]string{"NAME", "VERSION", "PINNED IN"}, each(followed, func(pin manifests.Pin) []term.Cell {
			return []term.Cell{{Text: pinName(pin)}, {Text: pinVersion(pin)}, {Text: Place(pin.File, pin.Line), Style: term.Dim, Fit: term.Path}}
		}))
		s.Blank()
	}
	pinsByReason(s, "Never proposed: ", skipped, func(pin manifests.Pin) string { return pin.Skip })
	unresolvedPins(s, plan)
	s.Line(term.Bold, Count(len(plan.Pins), "pin")+" in "+Count(len(files), "file")+".")
}

func unresolvedPins(s *term.Screen, plan *tracker.Plan) {
	pinsByReason(s, "Unresolved: ", unresolved(plan), func(pin manifests.Pin) string { return pin.Unresolved })
}

func pinsByReason(s *term.Screen, title string, pins []manifests.Pin, reason func(manifests.Pin) string) {
	slices.SortStableFunc(pins, func(a, b manifests.Pin) int { return cmp.Compare(reason(a), reason(b)) })
	for i, pin := range pins {
		if i == 0 || reason(pin) != reason(pins[i-1]) {
			s.Paragraph(term.Bold, title, reason(pin))
		}
		name := familiar(pin.Image)
		if pin.Tag != "" {
			name += ":" + pin.Tag
		}
		s.Item(name + " at " + Place(pin.File, pin.Line))
	}
	if len(pins) > 0 {
		s.Blank()
	}
}

func pinName(pin manifests.Pin) string {
	if pin.Kind == manifests.Image {
		return familiar(pin.Image)
	}
	return pin.Image + " (" + string(pin.Kind) + ")"
}

func pinVersion(pin manifests.Pin) string {
	switch {
	case pin.Digest == "":
		return cmp.Or(pin.Tag, "(untagged)")
	case pin.Tag == "":
		return shortDigest(pin.Digest)
	}
	return pin.Tag + "@…"
}

// markdown writes the table of external dependencies that a release publishes.
// Test data and overridden pins are no part of it.
func (scan Scan) markdown(m *document) {
	plan := scan.Plan
	var rows [][]string
	for _, c := range plan.Components {
		if slices.ContainsFunc(c.Pins, func(pin manifests.Pin) bool { return pin.Unresolved == "" && !pin.Unused }) {
			rows = append(rows, []string{inert.Text(c.Name), code(cmp.Or(c.Current, pinVersion(c.Pins[0]))), string(c.Kind), code(c.Images...)})
		}
	}
	m.table([]string{"Component", "Version", "Kind", "Source"}, rows)
	if len(rows) == 0 {
		m.paragraph("No components found.")
	}
	m.unknowns(plan)
}

// unknowns lists what the scan could not work out.
func (m *document) unknowns(plan *tracker.Plan) {
	m.list("Unresolved", each(unresolved(plan), func(pin manifests.Pin) string {
		return code(pin.Image) + " at " + code(Place(pin.File, pin.Line)) + ": " + inert.Text(pin.Unresolved)
	}))
	m.list("Unreadable", each(plan.Problems, func(p manifests.Problem) string {
		return code(Place(p.File, p.Line)) + ": " + inert.Text(p.Err.Error())
	}))
}
