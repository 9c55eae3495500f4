package companion

import (
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/version"
)

var appLabels = []string{"app.kubernetes.io/name", "app", "k8s-app", "application", "name"}

// appsOf returns what an object's labels and name call its app.
func appsOf(object *outline.Node) []string {
	name, _ := cutVersion(object.Name())
	apps := appendNew(nil, naming.Owner(name))
	for _, labels := range []*outline.Node{object.Get("metadata", "labels"), object.Get("spec", "template", "metadata", "labels")} {
		for _, key := range appLabels {
			if app := labels.Get(key).Text(); !strings.Contains(app, "{{") {
				apps = appendNew(apps, naming.Owner(app))
			}
		}
	}
	return apps
}

// workload is a Kubernetes object with the pins inside it.
type workload struct {
	pins []*claim.Claim
	apps []string
	// mainPins are the pins that the object is named for, and its first container's.
	mainPins []*claim.Claim
}

// pinsWith returns the pins that run the version with this core.
func (w *workload) pinsWith(number string) []*claim.Claim {
	return slices.DeleteFunc(slices.Clone(w.pins), func(pin *claim.Claim) bool { return !runs(pin, number) })
}

func (f *searchedFile) workload(object *outline.Node) *workload {
	if f.workloads == nil {
		f.workloads = map[*outline.Node]*workload{}
		for _, pin := range f.byFile[f.file.Path] {
			f.addToWorkload(pin)
		}
	}
	if known := f.workloads[object]; known != nil {
		return known
	}
	return &workload{}
}

func (f *searchedFile) addToWorkload(pin *claim.Claim) {
	node := f.nodeAt(pin.Offset)
	object := node.Object()
	if object == nil {
		return
	}
	if f.workloads[object] == nil {
		f.workloads[object] = &workload{apps: appsOf(object)}
	}
	w := f.workloads[object]
	w.pins = append(w.pins, pin)
	isFirstContainer := node.Up().Is("containers") && node.Parent.Previous() == nil
	if isFirstContainer || slices.ContainsFunc(f.imageNames[pin.Upstream], func(name string) bool { return slices.Contains(w.apps, name) }) {
		w.mainPins = append(w.mainPins, pin)
	}
}

// isMainIn tells whether a workload takes its version from the component, and not
// from another of its containers.
func (c *component) isMainIn(w *workload) bool {
	stays := func(pin *claim.Claim) bool {
		return !c.moves(pin) && (!pin.IsOverridden() || !slices.Contains(c.images, pin.Upstream))
	}
	switch {
	case !slices.ContainsFunc(w.pins, func(pin *claim.Claim) bool { return !stays(pin) }):
		return false
	case slices.ContainsFunc(w.apps, func(app string) bool { return slices.Contains(c.names, app) }):
		return true
	case len(w.mainPins) > 0:
		return !slices.ContainsFunc(w.mainPins, stays)
	}
	return !slices.ContainsFunc(w.pins, func(pin *claim.Claim) bool { return stays(pin) && version.FirstNumber(pin.Tag) == c.core })
}

// components returns one for each update. It reads each file that holds a pin of theirs once.
func (x *index) components(updates []Update) (components []*component) {
	type moving struct {
		component *component
		pin       *claim.Claim
	}
	byFile := map[string][]moving{}
	for _, update := range updates {
		// The component's version is its first pin's, so one that is no range goes first.
		update.Pins = slices.SortedStableFunc(slices.Values(update.Pins), func(a, b *claim.Claim) int { return len(a.Range) - len(b.Range) })
		c := x.newComponent(update)
		components = append(components, c)
		for _, pin := range c.Pins {
			byFile[pin.File.Path] = append(byFile[pin.File.Path], moving{c, pin})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		f := x.open(byFile[path][0].pin.File)
		for _, each := range byFile[path] {
			each.component.addWorkload(f, f.nodeAt(each.pin.Offset).Object())
		}
	}
	return components
}

// addWorkload notes how an object that holds one of the pins is named.
func (c *component) addWorkload(f *searchedFile, object *outline.Node) {
	w := f.workload(object)
	if object != nil && c.from != c.To {
		c.objects = append(c.objects, objectOf(f.file, object))
	}
	if !c.isMainIn(w) {
		return
	}
	for _, app := range w.apps {
		if !naming.IsCluster(app) {
			c.apps[app] = true
		}
	}
	if prefix, isVersioned := cutVersion(object.Name()); isVersioned {
		c.namePrefixes = appendNew(c.namePrefixes, prefix)
	}
}
