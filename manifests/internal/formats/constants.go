package formats

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/expand"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

var imageConstant = regexp.MustCompile(`(?i)(?:image|img)\w*(?:\s+string)?\s*(?::=|\?=|=|:)\s*["']?(?:\$\{\w+:-)?([\w.-]+\.\w+(?::\d+)?/[\w./-]+:[\w.-]+(?:@sha256:\w+)?)(?:["'}\s;,]|$)`)

// constantLines returns the lines of code that may assign a reference to a name.
func constantLines(file *source.File) []source.Line {
	if file.Role != naming.Code || naming.Frozen(file.Path).IsSet() || !file.HasAny("mage", "MAGE", "IMG") {
		return nil
	}
	var lines []source.Line
	for start, end := range referenceWords(file.Text) {
		if word := file.Text[start:end]; strings.Contains(word, "/") && !strings.Contains(word, "//") {
			if line := file.LineAt(start); len(line.Text) <= expand.MaxLength && !line.InComment(start) {
				lines = append(lines, line)
			}
		}
	}
	return slices.Compact(lines)
}

// findConstants lists the images in constants such as defaultSidecarImage. They are
// skipped, since code also names the images that it builds, and those that its
// tests need to be old.
func findConstants(f *fileScan) {
	for _, line := range f.constants {
		match := imageConstant.FindStringSubmatchIndex(line.Text)
		if match == nil {
			continue
		}
		if pin, ok := referencePin(expand.Written(f.file, line.Start+match[2], line.Start+match[3])); ok && isUsableTag(pin.Tag) {
			pin.Skip = reason.OnlyInCode
			f.add(pin, line.Start+match[2])
		}
	}
}

// withoutRepeatedConstants removes the constants that repeat a pin: they are its companions.
func withoutRepeatedConstants(pins []Pin) []Pin {
	release := func(pin Pin) [2]string { return [2]string{imageref.Short(pin.Image), strings.TrimPrefix(pin.Tag, "v")} }
	pinned := map[[2]string]bool{}
	for _, pin := range pins {
		if pin.IsActive() {
			pinned[release(pin)] = true
		}
	}
	return slices.DeleteFunc(pins, func(pin Pin) bool { return pin.Skip.Is(reason.OnlyInCode) && pinned[release(pin)] })
}
