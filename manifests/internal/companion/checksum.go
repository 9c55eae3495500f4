package companion

import (
	"regexp"

	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// checksumDistance is how many lines from a version its checksum is looked for.
const checksumDistance = 6

// A short sum counts only where the line says so: a commit id looks the same.
var checksum = regexp.MustCompile(`\b[0-9a-fA-F]{64,128}\b|sha(?:256|384|512)-[\w+/]{40,}|(?i:sha|sum|md5|hash).*\b[0-9a-fA-F]{32,40}\b`)

// checksumsNear lists the checksums that may belong to what the line downloads:
// those close by, and those of the file that name the component.
func (o *occurrence) checksumsNear() []Finding {
	if o.from == o.To {
		return nil
	}
	var found []Finding
	for _, line := range o.checksumLines() {
		if o.distanceTo(line.Number) <= checksumDistance || o.isNamedIn(line.Text) {
			found = append(found, Finding{File: o.file, Offset: line.Start, Reason: reason.Checksum})
		}
	}
	return found
}

// checksumLines returns the file's lines with a checksum that is no pin's digest.
func (f *searchedFile) checksumLines() []source.Line {
	if f.checksums != nil {
		return f.checksums
	}
	f.checksums = []source.Line{}
	for line := range f.file.Lines {
		if len(line.Text) < 32 || len(line.Text) > source.MaxLineLength {
			continue
		}
		if match := checksum.FindStringIndex(line.Text); match != nil && len(f.pinsAt(line.Start+match[1]-1)) == 0 {
			f.checksums = append(f.checksums, line)
		}
	}
	return f.checksums
}
