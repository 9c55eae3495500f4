package companion

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/source"
)

// nameReach is how far before a bare number its name may start.
const nameReach = 64

type search struct {
	*index
	byCore      map[string][]*subject
	namesakes   map[[2]string][]*subject // by short name and core
	hasIncludes bool
	listed      map[string]map[int][]listing // by file, then line

	mu     sync.Mutex // guards labels and the subjects' findings
	labels []label
}

// Search reads the tree once for all subjects.
func Search(ctx context.Context, tree *source.Tree, scanned formats.Result, given []Subject) ([]Result, error) {
	s := &search{index: newIndex(tree, scanned.Pins), byCore: map[string][]*subject{}, namesakes: map[[2]string][]*subject{}}
	subjects := make([]*subject, len(given))
	for i := range given {
		subjects[i] = s.newSubject(given[i])
		s.add(subjects[i])
	}
	s.learnWorkloads(subjects)
	s.linkEntries(scanned.Entries)
	// A file that cannot be read was reported by the scan.
	if _, err := tree.Each(ctx, isEditable, s.searchFile); err != nil {
		return nil, err
	}
	results := make([]Result, len(subjects))
	matches := matchLabels(s.labels)
	for i, subject := range subjects {
		subject.keepDeployable(matches)
		slices.SortStableFunc(subject.Findings, byPlace)
		results[i] = subject.Result
	}
	return results, nil
}

func (s *search) add(subject *subject) {
	s.hasIncludes = s.hasIncludes || subject.Includes != nil
	s.byCore[subject.core] = append(s.byCore[subject.core], subject)
	for _, image := range subject.images {
		key := [2]string{imageref.Short(image), subject.core}
		s.namesakes[key] = appendNew(s.namesakes[key], subject)
	}
}

func isEditable(path string) bool { return source.RoleOf(path) != source.Record }

// learnWorkloads reads each file that holds a moving pin, once.
func (x *index) learnWorkloads(subjects []*subject) {
	type moving struct {
		subject *subject
		pin     *formats.Pin
	}
	pinned := map[string][]moving{}
	for _, s := range subjects {
		for _, pin := range s.Pins {
			pinned[pin.File.Path] = append(pinned[pin.File.Path], moving{s, pin})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(pinned)) {
		v := x.view(pinned[path][0].pin.File)
		for _, each := range pinned[path] {
			each.subject.learnWorkload(v, v.nodeAt(each.pin.Offset).Object())
		}
	}
}

func (s *search) searchFile(file *source.File) error {
	v := s.view(file)
	found := map[*subject][]Finding{}
	statesVersion := false
	for start, end := range numbers(file.Text) {
		statesVersion = statesVersion || len(s.byCore[file.Text[start:end]]) > 0 && strings.Contains(file.Text[start:end], ".")
		for _, subject := range s.candidates(v, start, end) {
			if version, ok := spell(file.Text, start, end, subject.from); ok {
				h := hit{view: v, subject: subject, spelled: version, line: file.LineAt(start), owners: s.owners(file.Path, start)}
				h.listings = s.listed[file.Path][h.line.Number]
				found[subject] = append(found[subject], h.judge()...)
			}
		}
	}
	var labels []label
	if (statesVersion || len(found) > 0) && v.frozen == "" {
		labels = labelsIn(v, func(number string) bool { return len(s.byCore[number]) > 0 })
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.labels = append(s.labels, labels...)
	for subject, findings := range found {
		subject.Findings = append(subject.Findings, findings...)
	}
	return nil
}

// candidates returns the subjects that are worth asking the rules about.
func (s *search) candidates(v *view, start, end int) []*subject {
	file := v.file
	number := file.Text[start:end]
	subjects := s.byCore[number]
	if len(subjects) == 0 || s.listed[file.Path] != nil && s.listed[file.Path][file.LineAt(start).Number] != nil {
		return subjects
	}
	// However many components share the version, a pin's tag matters only to its
	// namesakes, and so does the version label of its workload.
	pins := s.owners(file.Path, start)
	if len(pins) == 0 && len(s.byFile[file.Path]) > 0 && !s.hasIncludes {
		if node := v.nodeAt(start); node != nil && isVersionKey(node.Key) {
			pins = v.workload(node.Object()).pinsAt(number)
		}
	}
	if len(pins) > 0 {
		var namesakes []*subject
		for _, pin := range pins {
			namesakes = appendNew(namesakes, s.namesakes[[2]string{imageref.Short(pin.Image), number}]...)
		}
		return namesakes
	}
	if strings.Contains(number, ".") {
		return subjects
	}
	// A bare 1 or 2 stands on every page, and counts only right after a name.
	before := file.Text[max(0, start-nameReach):start]
	before = before[strings.LastIndexAny(before, "\r\n")+1:]
	before = squashed(before)
	var named []*subject
	for _, subject := range subjects {
		if subject.isDotted() || subject.Includes != nil || subject.isNamedInSquashed(before) {
			named = append(named, subject)
		}
	}
	return named
}
