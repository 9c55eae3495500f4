// Package role tells whose a file is: the repository's own source, a copy, or a program's output.
package role

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
)

const (
	// maxHeaderLines is how far down a file's leading comments are read.
	maxHeaderLines = 25
	// headerSize is enough for a licence and the lines after it.
	headerSize    = 2 << 10
	maxHeaderLine = 1000
)

// changedSince is in the header of a file that a program wrote once, and people keep.
var changedSince = regexp.MustCompile(`(?:originally|initially|first) (?:auto-?)?generated|(?:and|then) (?:manually |hand-)?(?:modified|edited|adapted)|below this`)

var generatedHeader = regexp.MustCompile(`(?m)auto-?generated|automatically generated|(file|manifest)( is| was| has been)? generated|^\W*generated (by|with|from|using)\b`)

// Header returns the comments that a file starts with.
func Header(file *source.File) (lines []source.Line) {
	for number := 1; number <= maxHeaderLines; number++ {
		line := file.Line(number)
		text := strings.TrimSpace(line.Text)
		switch {
		case line.IsComment() && (line.Indent() <= 1 || file.Role == naming.Manifest):
			line.Text = line.Text[:min(len(line.Text), maxHeaderLine)]
			lines = append(lines, line)
		case file.Role == naming.Manifest && text != "" && text != "---":
			return lines
		}
	}
	return lines
}

// HeaderText returns the lines of Header as one text.
func HeaderText(file *source.File) string {
	var text strings.Builder
	for _, line := range Header(file) {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

// IsGenerated tells whether a file's header says that a program writes it.
func IsGenerated(file *source.File) bool {
	start := startOf(file)
	if !naming.ContainsAny(start, "enerated", "ENERATED", "EDIT", " edit", "MODIFY", " modify") || isTemplate(file) {
		return false
	}
	header := strings.ToLower(HeaderText(file))
	// The words spare most headers the patterns, which are slow.
	saysGenerated := naming.ContainsAny(header, "code generated", "@generated", "do not edit", "do not modify") || strings.Contains(header, "generated") && generatedHeader.MatchString(header)
	mayBeChanged := naming.ContainsAny(header, "originally", "initially", "first", "modified", "edited", "adapted", "below")
	return saysGenerated && (!mayBeChanged || !changedSince.MatchString(header))
}

// isTemplate tells a file whose header speaks of what will be made from it.
func isTemplate(file *source.File) bool {
	isInChart := strings.Contains("/"+file.Path, "/templates/") && file.HasAny("{{")
	return naming.HasTemplateEnding(file.Path) || isInChart
}

// IsGeneratedGo tells whether a Go file has the comment that Go's tools agree on.
func IsGeneratedGo(file *source.File) bool {
	header, _, _ := strings.Cut(startOf(file), "package ")
	return strings.Contains(header, "// Code generated ")
}

func startOf(file *source.File) string {
	return strings.TrimPrefix(file.Text[:min(len(file.Text), headerSize)], "\ufeff")
}
