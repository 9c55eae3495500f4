package report

import (
	"fmt"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// document writes Markdown. Its methods take text that is already inert.
type document struct {
	out     *term.Screen // which keeps the first error for Flush
	started bool
}

func (m *document) paragraph(text string) {
	if m.started {
		m.out.Blank()
	}
	m.started = true
	fmt.Fprintln(m.out, text)
}

func (m *document) list(title string, items []string) {
	if len(items) > 0 {
		m.paragraph("### " + title)
		m.paragraph("- " + strings.Join(items, "\n- "))
	}
}

func (m *document) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
	lines := []string{line(header), "|" + strings.Repeat("---|", len(header))}
	m.paragraph(strings.Join(append(lines, each(rows, line)...), "\n"))
}

// code joins code spans, and gives nothing for empty text.
func code(texts ...string) string {
	var spans []string
	for _, text := range texts {
		if text != "" {
			spans = append(spans, inert.Code(text))
		}
	}
	return strings.Join(spans, ", ")
}
