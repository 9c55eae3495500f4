package report

import (
	"fmt"
	"io"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
)

// Build identifies the running program.
type Build struct {
	Release  string `json:"release"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func (b Build) String() string {
	return fmt.Sprintf("bumper %s (%s, %s)", b.Release, b.Go, b.Platform)
}

func (b Build) text(s *term.Screen) { s.Line(term.Plain, b.String()) }

func (b Build) markdown(m *document) { m.paragraph(code(b.String())) }

func (b Build) json(w io.Writer) error {
	return writeJSON(w, struct {
		Version int `json:"version"`
		Build
	}{jsonVersion, b})
}
