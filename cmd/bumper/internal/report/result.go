// Package report renders the tracker's results for people and for programs.
package report

import (
	"cmp"
	"io"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
)

// The formats that --output takes. Every Result has the first three.
const (
	Table     = "table"
	JSON      = "json"
	Markdown  = "markdown"
	Actions   = "github"
	SARIF     = "sarif"
	HTML      = "html"
	CycloneDX = "cyclonedx"
)

// Result is what a command found or did.
type Result interface {
	text(*term.Screen)
	json(io.Writer) error
	markdown(*document)
}

// Write prints a result as JSON, as Markdown, or else as text for people.
func Write(s *term.Screen, format string, r Result) (err error) {
	switch format {
	case JSON:
		err = r.json(s)
	case Markdown:
		r.markdown(&document{out: s})
	default:
		r.text(s)
	}
	return cmp.Or(err, s.Flush())
}
