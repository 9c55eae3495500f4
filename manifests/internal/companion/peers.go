package companion

import (
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// fewPeers is how many components of one version are cheaper to ask than to look up.
const fewPeers = 8

// peers are many components at one version. Asking the rules about each of them on each line takes
// the square of their number: eight times as long for 600. So they are indexed by everything that can
// tie a file to one. A new kind of evidence needs its key here.
type peers struct {
	// byName has their squashed names, and an empty entry for each start of one.
	byName map[string][]*component
	// byFolder has the places of their pins, and their charts' folders, and byFolderName the last part of a pin's.
	byFolder, byFolderName map[string][]*component
	// always are searched for in every file, and downloaded in every file that may have a checksum.
	always, downloaded []*component

	skipped map[string]*skippedFile
	paths   []string // of skipped
}

// skippedFile states the version, and was searched for only some of the peers.
type skippedFile struct {
	file  *source.File
	asked []*component
	open  *searchedFile
}

func (s *search) indexPeers() {
	s.peers = map[string]*peers{}
	followed := map[string]bool{}
	for _, image := range s.followers {
		followed[image] = true
	}
	for core, components := range s.byCore {
		if len(components) <= fewPeers {
			continue
		}
		p := &peers{byName: map[string][]*component{}, byFolder: map[string][]*component{}, byFolderName: map[string][]*component{}, skipped: map[string]*skippedFile{}}
		for _, c := range components {
			p.add(s.tree, c, followed)
		}
		s.peers[core] = p
	}
}

func (p *peers) add(tree *source.Tree, c *component, followed map[string]bool) {
	enter := func(index map[string][]*component, key string) {
		if known := index[key]; len(known) == 0 || known[len(known)-1] != c {
			index[key] = append(known, c)
		}
	}
	names, isDownloaded := slices.Concat(c.names, c.namePrefixes), false
	for app := range c.apps {
		names = append(names, app)
	}
	for _, image := range c.images {
		names = append(append(names, imagename.Short(image)), naming.ImageNames(image, func(string) bool { return false })...)
	}
	for place := range c.places {
		enter(p.byFolder, place)
	}
	for _, pin := range c.Pins {
		enter(p.byFolderName, path.Base(path.Dir(pin.File.Path)))
		if chart, found := tree.ChartFolder(pin.File.Path); found {
			enter(p.byFolder, chart)
		}
		isDownloaded = isDownloaded || pin.Kind != manifests.Image || pin.Version().Variable != "" || followed[pin.Upstream]
	}
	for _, name := range names {
		name = naming.Squash(name)
		for end := 1; end < len(name); end++ {
			if _, known := p.byName[name[:end]]; !known {
				p.byName[name[:end]] = nil
			}
		}
		enter(p.byName, name)
	}
	if isDownloaded {
		p.downloaded = append(p.downloaded, c)
	}
	if c.Includes != nil || imagename.IsBuildTag(c.from) {
		p.always = append(p.always, c)
	}
}

var mayBeChecksum = regexp.MustCompile(`(?:^|[^:0-9a-fA-F]|[^6]:|[^@]sha256:)[0-9a-fA-F]{32}|sha(?:256|512)-`)

// relatedTo returns all peers for which the file can have an edit or a mention, and some more.
func (p *peers) relatedTo(f *searchedFile) []*component {
	found := slices.Concat(p.always, p.byName[""], p.byFolder[path.Dir(f.file.Path)], p.byFolder[f.file.Path])
	if len(p.downloaded) > 0 && mayBeChecksum.MatchString(f.file.Text) {
		found = append(found, p.downloaded...)
	}
	if f.file.Role == naming.Manifest {
		for _, node := range f.outline().Nodes {
			if node.Is("name") {
				found = append(found, p.byFolderName[node.Text()]...)
			}
		}
	} else {
		for _, match := range nameField.FindAllStringSubmatch(f.file.Text, -1) {
			found = append(found, p.byFolderName[match[1]]...)
		}
	}
	return withoutRepeats(append(found, p.namedIn(f.words())...))
}

// manyInOneFile is how many peers a file may be about before sharing it ties none of them to a line.
const manyInOneFile = 100

// near returns the peers that are named around an offset: on the lines nearby, by the pins there, by
// the keys above, or by its object.
func (p *peers) near(f *searchedFile, offset int) []*component {
	parts := []string{f.file.Path, f.followerAt(offset)}
	line := f.file.LineAt(offset)
	first, last := f.file.Line(max(1, line.Number-maxRecordLines)), f.file.Line(min(f.file.LineCount(), line.Number+maxRecordLines))
	from, to := max(first.Start, offset-maxRecordLines*maxContext), min(last.Start+len(last.Text), offset+maxRecordLines*maxContext)
	parts = append(parts, f.file.Text[from:to])
	spans := f.spans[f.file.Path]
	for i := sort.Search(len(spans), func(i int) bool { return spans[i].start >= from }); i < len(spans) && spans[i].start < to; i++ {
		parts = append(parts, spans[i].pin.Upstream)
	}
	for node := f.nodeAt(offset); node != nil; node = node.Parent {
		parts = append(parts, node.Key, node.Get("name").Text(), node.Get("metadata").Get("name").Text())
	}
	return withoutRepeats(slices.Concat(p.always, p.byName[""], p.namedIn(asNames(parts))))
}

// namedIn takes text as asNames gives it.
func (p *peers) namedIn(text string) (found []*component) {
	seen := map[string]bool{}
	for start := range len(text) {
		for end := start + 1; end <= len(text); end++ {
			named, goesOn := p.byName[text[start:end]]
			if !goesOn {
				break
			}
			if len(named) > 0 && !seen[text[start:end]] {
				found, seen[text[start:end]] = append(found, named...), true
			}
		}
	}
	return found
}

func withoutRepeats(found []*component) []*component {
	isListed := map[*component]bool{}
	return slices.DeleteFunc(found, func(c *component) bool {
		was := isListed[c]
		isListed[c] = true
		return was
	})
}

// words returns the file's path, its text and the upstreams that the scan has traced to it.
func (f *searchedFile) words() string {
	parts := append([]string{f.file.Path, f.file.Text}, f.followedIn[f.file.Path]...)
	for _, pin := range f.byFile[f.file.Path] {
		parts = append(parts, pin.Upstream)
	}
	for _, span := range f.spans[f.file.Path] {
		parts = append(parts, span.pin.Upstream)
	}
	return asNames(parts)
}

// asNames has both forms in which the rules compare names.
func asNames(parts []string) string {
	text := strings.Join(parts, " ")
	return naming.Squash(text) + " " + naming.Owner(text)
}

func (p *peers) noteSkipped(file *source.File, asked []*component) {
	p.skipped[file.Path], p.paths = &skippedFile{file: file, asked: asked}, append(p.paths, file.Path)
}

// Unrelated is the files that state an update's old version, and have nothing else to do with
// it. Only history can make edits there. It is not safe for concurrent use.
type Unrelated struct {
	search    *search
	component *component
}

// Files returns at least those files. Updates from one version share the list.
func (u Unrelated) Files() []string {
	if p := u.search.peers[u.component.core]; p != nil {
		return p.paths
	}
	return nil
}

// In returns the findings of a file that the result lacks.
func (u Unrelated) In(file string) (findings []Finding) {
	s, c := u.search, u.component
	if s.peers[c.core] == nil || c.Pins[0].Range != "" {
		return nil
	}
	skipped := s.peers[c.core].skipped[file]
	if skipped == nil || slices.Contains(skipped.asked, c) {
		return nil
	}
	if skipped.open == nil {
		skipped.open = s.open(skipped.file)
	}
	for start, end := range version.NumbersIn(skipped.file.Text) {
		// All components were asked about a listed line.
		if skipped.file.Text[start:end] == c.core && s.listingsAt(skipped.file, start) == nil &&
			slices.Contains(s.candidates(skipped.open, start, end, func() []*component { return []*component{c} }), c) {
			findings = append(findings, s.ask(skipped.open, c, start, end)...)
		}
	}
	s.groups.keepFromHistory(findings)
	return findings
}
