package term

import (
	"fmt"
	"io"
	"strings"
	"sync"
)

// Progress keeps a count on one line of a terminal, and writes nothing
// elsewhere. It is safe for concurrent use.
type Progress struct {
	mu    sync.Mutex
	out   io.Writer // nil when there is no terminal
	label string
	shown int // columns in use
}

// NewProgress starts a count on w.
func NewProgress(w io.Writer, label string) *Progress {
	p := &Progress{label: label}
	if _, ok := terminalWidth(w); ok {
		p.out = w
	}
	return p
}

// Update shows that done of total steps are over. A total of 0 is not known yet.
func (p *Progress) Update(done, total int) {
	if total == 0 {
		p.show(p.label + "...")
		return
	}
	const length = 20
	filled := min(length, length*done/total)
	p.show(fmt.Sprintf("%s [%-*s] %d/%d", p.label, length, strings.Repeat("=", filled), done, total))
}

// Transfer shows how much of a file has arrived. With no name, it clears the line.
func (p *Progress) Transfer(file string, bytes int) {
	if file == "" {
		p.Clear()
		return
	}
	p.show(fmt.Sprintf("%s %-40.40s %4d MiB", p.label, Text(file), bytes>>20))
}

// Clear frees the line for other output.
func (p *Progress) Clear() { p.show("") }

func (p *Progress) show(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.out != nil && p.shown+len(line) > 0 {
		fmt.Fprintf(p.out, "\r%-*s\r", p.shown, line)
		p.shown = len(line)
	}
}
