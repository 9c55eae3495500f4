package formats

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// maxHeaderLines is how far down a file's leading comments are read.
const maxHeaderLines = 25

var (
	copiedFrom = regexp.MustCompile(`https://[^\s"'<>()]+\.ya?ml\b`)
	// saysCopy is in the header of a copy that no image of the same version vouches for.
	saysCopy = regexp.MustCompile(`(?i)source|copied|from|based on|upstream|vendored|download`)
)

// Copy is a manifest whose header names the file that it was copied from, at a version.
type Copy struct {
	File *source.File
	// Address is as the header writes it, and URL is where its content is.
	Address values.Part
	URL     string
	Tag     string
}

// Header returns the comments that a file starts with.
func Header(file *source.File) (lines []source.Line) {
	for number := 1; number <= maxHeaderLines; number++ {
		line := file.Line(number)
		if text := strings.TrimSpace(line.Text); line.IsComment() {
			line.Text = line.Text[:min(len(line.Text), maxURL)]
			lines = append(lines, line)
		} else if text != "" && text != "---" && !strings.HasPrefix(text, "<!--") && !strings.HasPrefix(text, "/*") && file.Role == naming.Manifest {
			break
		}
	}
	return lines
}

func headerText(file *source.File) string {
	var text strings.Builder
	for _, line := range Header(file) {
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

var generatedHeader = regexp.MustCompile(`(?i)code generated|@generated|do not edit|auto-?generated|automatically generated|(file|manifest) (is|was) generated`)

// IsGenerated tells whether a file's header says that a program writes it.
func IsGenerated(file *source.File) bool {
	return containsAny(file.Text[:min(len(file.Text), goHeader)], "enerated", "ENERATED", "EDIT", " edit") && generatedHeader.MatchString(headerText(file))
}

// findCopy reads the header of a manifest. A copy that pins nothing at the header's version
// pins that release itself, and the images of a generated install move only with all of it.
func findCopy(f *fileScan) {
	if f.document.Language != naming.YAML {
		return
	}
	if command := known.Generator(headerText(f.file)); command != "" {
		for i := range f.pins {
			f.pins[i].skip(reason.GeneratedInstall.With(command))
		}
		return
	}
	for _, line := range Header(f.file) {
		match := copiedFrom.FindStringIndex(line.Text)
		if match == nil || strings.Contains(line.Text, "$schema") {
			continue
		}
		address := values.Span(f.file, line.Start+match[0], line.Start+match[1])
		url := values.Text{address}
		if repository, _, isPage := strings.Cut(address.Text, "/blob/"); isPage {
			url = slices.Concat(url.Slice(0, len(repository)), values.Implied("/raw/"), url.Slice(len(repository+"/blob/"), len(address.Text)))
		}
		pin, ok := releaseIn(url)
		if !ok {
			continue
		}
		f.copies = append(f.copies, Copy{f.file, address, url.String(), pin.Tag})
		f.addUse(url, pin, address.Offset)
		isVouchedFor := slices.ContainsFunc(f.pins, func(other Pin) bool { return versionCore.FindString(other.Tag) == versionCore.FindString(pin.Tag) })
		if !isVouchedFor && saysCopy.MatchString(headerText(f.file)) {
			pin.IsGuess = true
			f.addDerived(pin)
		}
		return
	}
}
