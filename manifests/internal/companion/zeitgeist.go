package companion

import (
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/zeitgeist"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// listing says that dependencies.yaml ties a line to an entry's version.
type listing struct {
	zeitgeist.Entry
	components []*component
}

// linkEntries gives each entry to the components that it is about: those with a
// pin on one of its lines, and one of exactly its name.
func (s *search) linkEntries(entries []zeitgeist.Entry) {
	s.listed = map[source.Place][]listing{}
	for _, entry := range entries {
		components := s.byCore[version.FirstNumber(entry.Version.Value)]
		if len(components) == 0 {
			continue
		}
		lines, notes := s.linesOf(entry)
		linked := listing{Entry: entry}
		for _, c := range components {
			if c.isEntry(entry, lines) {
				linked.components = append(linked.components, c)
				c.Notes = append(c.Notes, notes...)
			}
		}
		for _, line := range lines {
			s.listed[line] = append(s.listed[line], linked)
		}
	}
}

func (s *search) listingsAt(file *source.File, offset int) []listing {
	if len(s.listed) == 0 {
		return nil // spares the file its index of lines
	}
	return s.listed[lineStart(file, offset)]
}

func lineStart(file *source.File, offset int) source.Place { return file.At(file.LineAt(offset).Start) }

// linesOf returns the starts of the lines that an entry lists, and of its own.
func (s *search) linesOf(entry zeitgeist.Entry) (lines []source.Place, notes []string) {
	lines = []source.Place{lineStart(entry.File, entry.Version.Offset)}
	for _, ref := range entry.Refs {
		matched, err := ref.Lines(s.tree, entry.Version.Value)
		if err != nil {
			notes = append(notes, fmt.Sprintf("%s:%d: %v.", entry.File.Path, ref.Line, err))
		}
		for _, line := range matched {
			lines = append(lines, source.Place{Path: ref.Path, Offset: line.Start})
		}
	}
	return lines, notes
}

func (c *component) isEntry(entry zeitgeist.Entry, lines []source.Place) bool {
	return slices.ContainsFunc(c.Pins, func(pin *claim.Claim) bool {
		version := pin.Version()
		return naming.Squash(entry.Name) == naming.Squash(imagename.Short(pin.Upstream)) && entry.Upstream == nil ||
			version.File != nil && slices.Contains(lines, lineStart(version.File, version.Offset))
	})
}
