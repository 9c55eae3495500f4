package companion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/outline"
)

var appLabels = []string{"app.kubernetes.io/name", "app", "k8s-app", "application", "name"}

// platformWords label all of a cluster's own workloads, so they name none of them.
var platformWords = []string{"kubernetes", "kube", "k8s", "k3s", "cluster", "system", "openshift"}

// appsOf returns what an object's labels and name call its app.
func appsOf(object *outline.Node) []string {
	name := object.Get("metadata", "name").Text()
	if stem, _, isVersioned := splitVersioned(name); isVersioned {
		name = stem
	}
	apps := appendNew(nil, nameIn(name))
	for _, labels := range []*outline.Node{object.Get("metadata", "labels"), object.Get("spec", "template", "metadata", "labels")} {
		for _, key := range appLabels {
			if app := labels.Get(key).Text(); !strings.Contains(app, "{{") {
				apps = appendNew(apps, nameIn(app))
			}
		}
	}
	return apps
}

// splitVersioned parts fluentd-gcp-v2.0.16 into its stem and its core.
func splitVersioned(name string) (stem, version string, ok bool) {
	for start, end := range numbers(name) {
		stem, hasDash := strings.CutSuffix(strings.TrimSuffix(name[:start], "v"), "-")
		if hasDash && strings.Contains(name[start:end], ".") {
			return stem, name[start:end], true
		}
	}
	return "", "", false
}

// workload is a Kubernetes object with the pins inside it.
type workload struct {
	pins []*formats.Pin
	apps []string
	// principals are the pins that the object is named for, and its first container's.
	principals []*formats.Pin
}

// pinsAt returns the pins that run the version with this core.
func (w *workload) pinsAt(number string) []*formats.Pin {
	var pins []*formats.Pin
	for _, pin := range w.pins {
		if core(pin.Tag) == number && !pin.Overridden && pin.Unresolved == "" {
			pins = append(pins, pin)
		}
	}
	return pins
}

func (v *view) workload(object *outline.Node) *workload {
	if v.workloads == nil {
		v.workloads = map[*outline.Node]*workload{}
		for _, pin := range v.byFile[v.file.Path] {
			v.addToWorkload(pin)
		}
	}
	return cmp.Or(v.workloads[object], &workload{})
}

func (v *view) addToWorkload(pin *formats.Pin) {
	node := v.nodeAt(pin.Offset)
	object := node.Object()
	if object == nil {
		return
	}
	if v.workloads[object] == nil {
		v.workloads[object] = &workload{apps: appsOf(object)}
	}
	w := v.workloads[object]
	w.pins = append(w.pins, pin)
	isFirstContainer := node.Up().Is("containers") && node.Parent.Previous() == nil
	if isFirstContainer || slices.ContainsFunc(v.imageNames[pin.Image], func(name string) bool { return slices.Contains(w.apps, name) }) {
		w.principals = append(w.principals, pin)
	}
}

// leads tells whether a workload takes its version from the subject, and not
// from another of its containers.
func (s *subject) leads(w *workload) bool {
	stays := func(pin *formats.Pin) bool {
		return !s.moving[pin] && (!pin.Overridden || !slices.Contains(s.images, pin.Image))
	}
	switch {
	case !slices.ContainsFunc(w.pins, func(pin *formats.Pin) bool { return !stays(pin) }):
		return false
	case slices.ContainsFunc(w.apps, func(app string) bool { return slices.Contains(s.names, app) }):
		return true
	case len(w.principals) > 0:
		return !slices.ContainsFunc(w.principals, stays)
	}
	return !slices.ContainsFunc(w.pins, func(pin *formats.Pin) bool { return stays(pin) && core(pin.Tag) == s.core })
}

// learnWorkload notes how an object that holds one of the pins is named.
func (s *subject) learnWorkload(v *view, object *outline.Node) {
	w := v.workload(object)
	if object != nil && s.from != s.To {
		s.holders = append(s.holders, objectOf(v.file, object))
	}
	if !s.leads(w) {
		return
	}
	for _, app := range w.apps {
		if !slices.Contains(platformWords, app) {
			s.apps[app] = true
		}
	}
	stem, _, _ := splitVersioned(object.Get("metadata", "name").Text())
	s.stems = appendNew(s.stems, stem)
}
