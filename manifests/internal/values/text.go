// Package values works out the text that an expression of any language stands for, and
// remembers where each of its bytes is written. Nothing is executed.
package values

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
)

// HoleMark stands in String for a variable that has no known value.
const HoleMark = "\x00"

// Part is a run of text that is written in one place.
type Part struct {
	// Text differs from the file's bytes only where an expression replaced one sign by another.
	Text string
	// File is nil for text that is implied and cannot be edited.
	File   *source.File
	Offset int
	// Variable names the definition that the part comes from, or for a hole the
	// one that is missing.
	Variable string
	// DefaultOf names the environment variable whose ${X:-default} the part is.
	DefaultOf string
	// Plain is set when the part is a whole YAML scalar with no quotes.
	Plain bool
	// InTable is set for one of several values that a key picks among.
	InTable bool
}

// Text is a value put together from parts.
type Text []Part

// Implied is text that no file spells out.
func Implied(text string) Text { return Text{{Text: text}} }

// Written is the bytes of file from start to end.
func Written(file *source.File, start, end int) Text {
	return Text{Span(file, start, end)}
}

// IsHole tells whether the part is a variable with no known value.
func (p Part) IsHole() bool { return p.Text == HoleMark }

func (t Text) String() string {
	if len(t) == 1 {
		return t[0].Text
	}
	var text strings.Builder
	length := 0
	for i := range t {
		length += len(t[i].Text)
	}
	text.Grow(length)
	for i := range t {
		text.WriteString(t[i].Text)
	}
	return text.String()
}

// Display returns the text with each hole as {NAME}.
func (t Text) Display() string {
	var text strings.Builder
	for _, part := range t {
		if part.IsHole() {
			part.Text = "{" + part.Variable + "}"
		}
		text.WriteString(part.Text)
	}
	return text.String()
}

// Hole returns the name of the first variable that has no value.
func (t Text) Hole() (string, bool) {
	if i := slices.IndexFunc(t, Part.IsHole); i >= 0 {
		return t[i].Variable, true
	}
	return "", false
}

// Slice returns the bytes of String from start to end.
func (t Text) Slice(start, end int) Text {
	var sliced Text
	for _, part := range t {
		length := len(part.Text)
		if from, to := max(start, 0), min(end, length); from < to {
			sliced = append(sliced, part.Within(from, to))
		}
		start, end = start-length, end-length
	}
	return sliced
}

// From marks the parts as the value of a variable.
func (t Text) From(variable string) Text {
	marked := slices.Clone(t)
	for i := range marked {
		if marked[i].Variable == "" {
			marked[i].Variable = variable
		}
	}
	return marked
}

// IsKnown tells whether the text is there, and has no hole.
func (t Text) IsKnown() bool { return len(t) > 0 && !slices.ContainsFunc(t, Part.IsHole) }

// Slice returns the bytes of the part from start to end.
func (p Part) Slice(start, end int) Part {
	return Part{Text: p.Text[start:end], File: p.File, Offset: p.Offset + start}
}

// Within is Slice, but keeps what is known of where the part comes from.
func (p Part) Within(start, end int) Part {
	p.Plain = p.Plain && end-start == len(p.Text)
	p.Text, p.Offset = p.Text[start:end], p.Offset+start
	return p
}

// Span is the bytes of file from start to end.
func Span(file *source.File, start, end int) Part {
	return Part{Text: file.Text[start:end], File: file, Offset: start}
}

// Place is where the part starts. It is zero for implied text.
func (p Part) Place() source.Place {
	if p.File == nil {
		return source.Place{}
	}
	return p.File.At(p.Offset)
}
