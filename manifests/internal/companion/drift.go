package companion

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// Drift is a line that a bump of Pin would change, but that has another version.
type Drift struct {
	Finding
	Pin *claim.Claim
	// MustAgree is set where the two must agree: in a label, in an object's name,
	// and in a variable of the pin's own file.
	MustAgree bool
}

// Drifts asks the rules about each version in the tree that no pin has.
func Drifts(ctx context.Context, tree *source.Tree, scanned scan.Result) ([]Drift, error) {
	// A variable that only its name ties to an upstream of the tree may as well have drifted from a pin of that.
	scanned.Pins = slices.DeleteFunc(slices.Clone(scanned.Pins), func(pin claim.Claim) bool { return len(pin.Candidates) > 0 })
	x := newIndex(tree, scanned)
	byName := map[string][]*component{}
	for _, c := range x.components(inPlace(scanned.Pins)) {
		for _, name := range slices.AppendSeq(slices.Clone(c.names), maps.Keys(c.apps)) {
			byName[name] = append(byName[name], c)
		}
	}
	drifts, _, err := source.Collect(ctx, tree, naming.IsMaintained, func(file *source.File) ([]Drift, error) { return driftsIn(x.open(file), byName), nil })
	return drifts, err
}

// inPlace returns, for each image and dotted tag, an update that leaves it as it is.
func inPlace(pins []claim.Claim) (updates []Update) {
	known := map[[2]string]int{}
	for i, pin := range pins {
		if key := [2]string{pin.Upstream, pin.Tag}; pin.Kind == manifests.Image && pin.IsActive() && strings.Contains(version.FirstNumber(pin.Tag), ".") {
			if _, found := known[key]; !found {
				known[key], updates = len(updates), append(updates, Update{To: pin.Tag})
			}
			updates[known[key]].Pins = append(updates[known[key]].Pins, &pins[i])
		}
	}
	return updates
}

func driftsIn(f *searchedFile, byName map[string][]*component) []Drift {
	var drifts []Drift
	for start, end := range version.NumbersIn(f.file.Text) {
		number := f.file.Text[start:end]
		if dots := strings.Count(number, "."); dots < 1 || dots > 2 || len(f.pinsAt(start)) > 0 {
			continue
		}
		written, ok := version.WrittenAt(f.file.Text, start, end, number)
		if !ok {
			continue
		}
		o := occurrence{searchedFile: f, Written: written, line: f.file.LineAt(start)}
		if drift, drifted := o.driftAmong(o.namedComponents(byName), number); drifted {
			drifts = append(drifts, drift)
		}
	}
	return drifts
}

// namedComponents returns the components that the text around a version names.
func (o *occurrence) namedComponents(byName map[string][]*component) []*component {
	if prefix := o.namePrefix(); prefix != "" {
		return byName[naming.Owner(prefix)]
	}
	if o.Tail != "" || !strings.ContainsAny(o.before(), "=: ") {
		return nil
	}
	if node := o.node(); o.isVersionField() && node.Parent.Is("labels", "matchLabels", "selector") {
		var components []*component
		for _, app := range appsOf(node.Object()) {
			components = append(components, byName[app]...)
		}
		return components
	}
	owner, _ := o.identifiers()
	return byName[naming.Owner(owner)]
}

// driftAmong compares the version with the nearest pins of the components that are named.
// Away from a pin's own file, agreeing with any of them is enough.
func (o *occurrence) driftAmong(components []*component, number string) (Drift, bool) {
	agrees := func(c *component) bool { return c.core == number }
	var closest []*component
	best := 0
	for _, c := range components {
		switch _, shared := nearest(c.Pins, o.file.Path); {
		case shared > best:
			closest, best = []*component{c}, shared
		case shared == best:
			closest = append(closest, c)
		}
	}
	if slices.ContainsFunc(closest, agrees) {
		return Drift{}, false
	}
	for _, c := range closest {
		if drift, drifted := o.driftFrom(c, number); drifted {
			return drift, drift.Pin.File.Path == o.file.Path || !slices.ContainsFunc(components, agrees)
		}
	}
	return Drift{}, false
}

// driftFrom asks the rules whether they would edit the version, if it were the component's.
func (o occurrence) driftFrom(c *component, number string) (Drift, bool) {
	if strings.Count(c.core, ".") != strings.Count(number, ".") {
		return Drift{}, false
	}
	supposed := *c
	supposed.from, supposed.core, supposed.stayingPins = number, number, nil
	o.component = &supposed
	if o.node().Under("selector") != nil && o.node().Object().Get("spec", "template") == nil {
		return Drift{}, false // it may match a pod label that had to stay
	}
	e, _ := o.decide()
	if e == nil || o.isImmutableLabel() {
		return Drift{}, false
	}
	pin, _ := nearest(c.Pins, o.file.Path)
	mustAgree := o.refersToWorkload() || o.isVersionLabel() || pin.File.Path == o.file.Path && namedVariable(&o) != nil
	return Drift{Finding{File: o.file, Offset: o.Start, Old: o.written(), Reason: e.why}, pin, mustAgree}, true
}

// isImmutableLabel tells whether the version is in a label that a bump had to leave.
func (o *occurrence) isImmutableLabel() bool {
	if o.node() == nil {
		return false
	}
	if o.groups == nil {
		o.groups = groupLabels(o.labels(func(number string) bool { return number != "" }))
	}
	group := o.groups[o.file.At(o.node().Offset)]
	return group != nil && slices.ContainsFunc(group.labels, func(l *label) bool {
		_, isRenamed := cutVersion(l.object.name)
		return l.immutableIn != "" && !isRenamed
	})
}
