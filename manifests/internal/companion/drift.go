package companion

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Drift is a line that a bump of Pin would change, but that has another version.
type Drift struct {
	Finding
	Pin *formats.Pin
	// IsTied is set where the two must agree: in a label, in an object's name,
	// and in a variable of the pin's own file.
	IsTied bool
}

// Drifts asks the rules about each version in the tree that no pin has.
func Drifts(ctx context.Context, tree *source.Tree, scanned formats.Result) ([]Drift, error) {
	x := newIndex(tree, scanned.Pins)
	subjects := x.everySubject(scanned.Pins)
	x.learnWorkloads(subjects)
	byName := map[string][]*subject{}
	for _, s := range subjects {
		for _, name := range slices.AppendSeq(slices.Clone(s.names), maps.Keys(s.apps)) {
			byName[name] = append(byName[name], s)
		}
	}
	var (
		mu     sync.Mutex
		drifts []Drift
	)
	_, err := tree.Each(ctx, source.IsMaintained, func(file *source.File) error {
		found := driftsIn(x.view(file), byName)
		mu.Lock()
		defer mu.Unlock()
		drifts = append(drifts, found...)
		return nil
	})
	slices.SortFunc(drifts, func(a, b Drift) int { return byPlace(a.Finding, b.Finding) })
	return drifts, err
}

func (x *index) everySubject(pins []formats.Pin) []*subject {
	type imageTag struct{ image, tag string }
	var order []imageTag
	groups := map[imageTag][]*formats.Pin{}
	for i, pin := range pins {
		if key := (imageTag{pin.Image, pin.Tag}); pin.Kind == formats.Image && pin.Skip+pin.Unresolved == "" && strings.Contains(core(pin.Tag), ".") {
			if groups[key] == nil {
				order = append(order, key)
			}
			groups[key] = append(groups[key], &pins[i])
		}
	}
	subjects := make([]*subject, len(order))
	for i, key := range order {
		subjects[i] = x.newSubject(Subject{Pins: groups[key], To: key.tag})
	}
	return subjects
}

func driftsIn(v *view, byName map[string][]*subject) []Drift {
	var drifts []Drift
	for start, end := range numbers(v.file.Text) {
		number := v.file.Text[start:end]
		if dots := strings.Count(number, "."); dots < 1 || dots > 2 || len(v.owners(v.file.Path, start)) > 0 {
			continue
		}
		version, ok := spell(v.file.Text, start, end, number)
		if !ok {
			continue
		}
		h := hit{view: v, spelled: version, line: v.file.LineAt(start)}
		if drift, drifted := h.driftAmong(h.claimants(byName), number); drifted {
			drifts = append(drifts, drift)
		}
	}
	return drifts
}

// claimants returns the subjects that the text around a version names.
func (h *hit) claimants(byName map[string][]*subject) []*subject {
	if stem := h.stem(); stem != "" {
		return byName[nameIn(stem)]
	}
	if h.tail != "" || !strings.ContainsAny(h.before(), "=: ") {
		return nil
	}
	if node := h.node(); h.isWholeValue() && isVersionKey(node.Key) && node.Parent.Is("labels", "matchLabels", "selector") {
		var subjects []*subject
		for _, app := range appsOf(node.Object()) {
			subjects = append(subjects, byName[app]...)
		}
		return subjects
	}
	owner, _ := h.labels()
	return byName[nameIn(owner)]
}

// driftAmong compares the version with the nearest pins of those that claim it.
// Away from a pin's own file, agreeing with any of them is enough.
func (h *hit) driftAmong(subjects []*subject, number string) (Drift, bool) {
	agrees := func(s *subject) bool { return s.core == number }
	var nearest []*subject
	best := 0
	for _, s := range subjects {
		switch shared := closeness(s.nearestPin(h.file.Path).File.Path, h.file.Path); {
		case shared > best:
			nearest, best = []*subject{s}, shared
		case shared == best:
			nearest = append(nearest, s)
		}
	}
	if slices.ContainsFunc(nearest, agrees) {
		return Drift{}, false
	}
	for _, s := range nearest {
		if drift, drifted := h.driftFrom(s, number); drifted {
			return drift, drift.Pin.File.Path == h.file.Path || !slices.ContainsFunc(subjects, agrees)
		}
	}
	return Drift{}, false
}

// driftFrom judges the version as if it were the subject's.
func (h hit) driftFrom(s *subject, number string) (Drift, bool) {
	if strings.Count(s.core, ".") != strings.Count(number, ".") {
		return Drift{}, false
	}
	supposed := *s
	supposed.from, supposed.core, supposed.rivals = number, number, nil
	h.subject = &supposed
	if h.node().Under("selector") != nil && h.node().Object().Get("spec", "template") == nil {
		return Drift{}, false // it may match a pod label that had to stay
	}
	decided := h.decide()
	if decided.action < editTag || h.isFixedLabel() {
		return Drift{}, false
	}
	pin := s.nearestPin(h.file.Path)
	isTied := h.refersToWorkload() || h.versionLabel().action == editTag || pin.File.Path == h.file.Path && h.namedVariable().action != pass
	return Drift{Finding{File: h.file, Offset: h.outerStart(), Old: h.written(), Reason: decided.reason}, pin, isTied}, true
}

// isFixedLabel tells whether the version is in a label that a bump had to leave.
func (h *hit) isFixedLabel() bool {
	if h.node() == nil {
		return false
	}
	if h.matches == nil {
		h.matches = matchLabels(labelsIn(h.view, func(number string) bool { return number != "" }))
	}
	m := h.matches[h.file.At(h.node().Offset)]
	return m != nil && slices.ContainsFunc(m.labels, func(l *label) bool {
		_, _, isRenamed := splitVersioned(l.object.name)
		return l.fixedIn != "" && !isRenamed
	})
}
