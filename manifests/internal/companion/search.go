package companion

import (
	"context"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// Update moves pins that have one tag to another.
type Update struct {
	Pins []*claim.Claim
	To   string
	// Digests and Renames are by image.
	Digests, Renames map[string]string
	// Includes and Excludes select lines as the user's configuration does.
	Includes, Excludes func(file, line string) bool
	// Within, when set, accepts the files that may be edited.
	Within func(file string) bool
}

// Finding is a place that states an update's old version.
type Finding struct {
	File     *source.File
	Offset   int
	Old, New string
	// Plain is set when Old is a whole YAML scalar with no quotes.
	Plain bool
	// Sure is set for an edit; the rest are mentions.
	Sure bool
	// MayFollow is set for one that history may yet show to follow the pin. It has a New, and
	// may have no Reason: it is then not worth a mention.
	MayFollow bool
	// MayStay is set for an edit that history may take back, since nothing breaks without it.
	MayStay bool
	Reason  reason.Reason

	// independent says why history may not make an edit of it.
	independent reason.Reason
	// value is where the YAML value that holds Old starts.
	value source.Place
}

func (f Finding) place() source.Place { return f.File.At(f.Offset) }

// Result is what the tree holds for one update.
type Result struct {
	Findings []Finding
	Notes    []string
	// Unrelated has the findings that Findings may lack. None has a Reason.
	Unrelated Unrelated
}

type search struct {
	*index
	byCore      map[string][]*component
	peers       map[string]*peers // by core, where many components have it
	byRelease   map[release][]*component
	hasIncludes bool
	groups      labelGroups
	listed      map[source.Place][]listing // by the start of a line
}

type release struct{ shortName, core string }

// fileResult is what one file holds for all components.
type fileResult struct {
	findings map[*component][]Finding
	labels   []label
	// asked has, for each core that has peers, the components that the file may be about.
	asked map[string][]*component
	file  *source.File
}

// Search reads the tree once for all updates.
func Search(ctx context.Context, tree *source.Tree, scanned scan.Result, updates []Update) ([]Result, error) {
	s := &search{index: newIndex(tree, scanned), byCore: map[string][]*component{}, byRelease: map[release][]*component{}}
	components := s.components(updates)
	for _, c := range components {
		if c.Pins[0].Range != "" {
			continue // no other line states a range's version
		}
		s.hasIncludes = s.hasIncludes || c.Includes != nil
		s.byCore[c.core] = append(s.byCore[c.core], c)
		for _, image := range c.images {
			key := release{imagename.Short(image), c.core}
			s.byRelease[key] = appendNew(s.byRelease[key], c)
		}
	}
	s.linkEntries(scanned.Entries)
	s.indexPeers()
	// A file that cannot be read was reported by the scan.
	files, _, err := source.Collect(ctx, tree, naming.IsEditable, s.searchFile)
	if err != nil {
		return nil, err
	}
	var labels []label
	for _, file := range files {
		labels = append(labels, file.labels...)
		for core, asked := range file.asked {
			s.peers[core].noteSkipped(file.file, asked)
		}
		for c, findings := range file.findings {
			c.Findings = append(c.Findings, findings...)
		}
	}
	results := make([]Result, len(components))
	s.groups = groupLabels(labels)
	for i, c := range components {
		c.keepDeployable(s.groups)
		s.groups.keepFromHistory(c.Findings)
		slices.SortStableFunc(c.Findings, func(a, b Finding) int { return a.place().Compare(b.place()) })
		results[i] = c.Result
		results[i].Unrelated = Unrelated{s, c}
	}
	return results, nil
}

func (s *search) searchFile(file *source.File) ([]fileResult, error) {
	f := s.open(file)
	found := fileResult{findings: map[*component][]Finding{}, asked: map[string][]*component{}, file: file}
	statesVersion := false
	for start, end := range version.NumbersIn(file.Text) {
		number := file.Text[start:end]
		components := s.byCore[number]
		if len(components) == 0 {
			continue
		}
		statesVersion = statesVersion || strings.Contains(number, ".")
		related := func() []*component {
			if _, known := found.asked[number]; !known && s.peers[number] != nil {
				found.asked[number] = s.peers[number].relatedTo(f)
			}
			if asked, known := found.asked[number]; len(asked) > manyInOneFile {
				return s.peers[number].near(f, start)
			} else if known {
				return asked
			}
			return components
		}
		for _, c := range s.candidates(f, start, end, related) {
			if findings := s.ask(f, c, start, end); len(findings) > 0 {
				found.findings[c] = append(found.findings[c], findings...)
			}
		}
	}
	if !statesVersion && len(found.findings)+len(found.asked) == 0 {
		return nil, nil
	}
	if !f.frozen.IsSet() {
		found.labels = f.labels(func(number string) bool { return len(s.byCore[number]) > 0 })
	}
	return []fileResult{found}, nil
}

// ask puts the number from start to end to the rules.
func (s *search) ask(f *searchedFile, c *component, start, end int) []Finding {
	written, ok := version.WrittenAt(f.file.Text, start, end, c.from)
	if !ok {
		return nil
	}
	o := occurrence{searchedFile: f, component: c, Written: written, line: f.file.LineAt(start), owners: f.pinsAt(start), listings: s.listingsAt(f.file, start)}
	return o.findings()
}

// maxNameDistance is how far before a bare number its name may start.
const maxNameDistance = 64

// candidates returns the components that are worth asking the rules about. related returns
// those that the file may be about.
func (s *search) candidates(f *searchedFile, start, end int, related func() []*component) []*component {
	file := f.file
	number := file.Text[start:end]
	if s.listingsAt(file, start) != nil {
		return s.byCore[number]
	}
	// However many components share the version, a pin's tag matters only to those
	// of its name, and so does the version label of its workload.
	pins := f.pinsAt(start)
	if len(pins) == 0 && len(s.byFile[file.Path]) > 0 && !s.hasIncludes {
		if node := f.nodeAt(start); node != nil && naming.IsVersionKey(node.Key) {
			pins = f.workload(node.Object()).pinsWith(number)
		}
	}
	if len(pins) > 0 {
		var sameName []*component
		for _, pin := range pins {
			sameName = appendNew(sameName, s.byRelease[release{imagename.Short(pin.Upstream), number}]...)
		}
		return sameName
	}
	if strings.Contains(number, ".") {
		return related()
	}
	// A bare 1 or 2 is in every file, and counts only right after a name.
	before := file.Text[max(0, start-maxNameDistance):start]
	before = naming.Squash(before[strings.LastIndexAny(before, "\r\n")+1:])
	var named []*component
	for _, c := range related() {
		if c.isDotted() || c.Includes != nil || c.isNamedInSquashed(before) {
			named = append(named, c)
		}
	}
	return named
}
