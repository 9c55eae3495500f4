package companion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// object is a Kubernetes object, by what identifies it in a cluster.
type object struct {
	kind, namespace, name string
	namePlace             source.Place
	// isImmutable is set for one whose pins cannot change in place.
	isImmutable bool
}

// replaceAnnotations are the annotations by which Helm, Argo CD and Flux replace an object.
var replaceAnnotations = []string{"helm.sh/hook", "argocd.argoproj.io/hook", "argocd.argoproj.io/sync-options", "kustomize.toolkit.fluxcd.io/force"}

func objectOf(file *source.File, node *outline.Node) object {
	metadata := node.Get("metadata")
	o := object{kind: node.Get("kind").Text(), namespace: metadata.Get("namespace").Text(), name: metadata.Get("name").Text()}
	if name := metadata.Get("name").Scalar(); name != nil {
		o.namePlace = file.At(name.Offset)
		o.isImmutable = (o.kind == "Job" || node.Get("immutable").Text() == "true") && metadata.Get("annotations").First(replaceAnnotations...) == nil
	}
	return o
}

// label is a label with a version in it, as an object has it or a selector tests it.
type label struct {
	pair
	object object
	file   *source.File
	offset int // of the value, which for an alias is the anchor's
	plain  bool
	// siblings are all the labels of its set, or those that its selector tests.
	siblings   []pair
	isSelector bool
	// targetKind is the kind of thing that is labelled or selected: Pod or Service.
	targetKind string
	// immutableIn names the field that holds it, if that cannot change.
	immutableIn string
	// isOwn is set for a workload's selector, which is about its own pods.
	isOwn bool
}

type pair struct{ key, value string }

func (l *label) place() source.Place { return l.file.At(l.offset) }

// labels returns those of the file whose values have one of the wanted numbers.
func (f *searchedFile) labels(wants func(number string) bool) (found []label) {
	for _, node := range f.outline().Nodes {
		if !node.Is("labels", "selector", "podSelector", "labelSelector", "endpointSelector", "workloadSelector") {
			continue
		}
		set, entries := describeLabels(f.file, node)
		add := func(key string, value *outline.Node) {
			if value != nil && wants(version.FirstNumber(value.Value)) {
				set.pair, set.offset, set.plain = pair{key, value.Value}, value.Offset, value.Plain
				found = append(found, set)
			}
		}
		for _, entry := range entries {
			add(entry.Key, entry.Scalar())
		}
		for _, expression := range node.Get("matchExpressions").Items() {
			for _, item := range expression.Get("values").Items() {
				add(expression.Get("key").Text(), item.Scalar())
			}
		}
	}
	return found
}

// describeLabels returns what all labels under a node have in common, and their entries.
func describeLabels(file *source.File, node *outline.Node) (label, []*outline.Node) {
	owner := node.Object()
	set := label{object: objectOf(file, owner), file: file, targetKind: "Pod", isSelector: !node.Is("labels") || node.Up().Is("subsets", "workloadSelector")}
	api := owner.Get("apiVersion").Text()
	switch {
	case node.Under("volumeClaimTemplates") != nil:
		set.targetKind, set.immutableIn = "", "volumeClaimTemplates"
	case node == owner.Get("spec", "selector") && owner.Get("spec", "template") != nil:
		// Before apps/v1beta2, selectors could change.
		if set.isOwn = true; strings.HasPrefix(api, "batch/") || strings.HasPrefix(api, "apps/") && api != "apps/v1beta1" {
			set.immutableIn = "selector"
		}
	case set.object.kind == "ServiceMonitor" && set.isSelector:
		set.targetKind = "Service"
	case node.Parent == owner.Get("metadata"):
		set.targetKind = set.object.kind
	}
	tests := cmp.Or(node.Get("matchLabels"), node).Entries()
	for _, entry := range tests {
		if entry.Scalar() != nil && !entry.Is("matchExpressions") {
			set.siblings = append(set.siblings, pair{entry.Key, entry.Text()})
		}
	}
	return set, tests
}

// labelGroup is labels and the selectors that test them. They change together or not at all.
type labelGroup struct{ labels []*label }

// labelGroups has each label's group, by the label's place.
type labelGroups map[source.Place]*labelGroup

func groupLabels(labels []label) labelGroups {
	slices.SortStableFunc(labels, func(a, b label) int { return a.place().Compare(b.place()) })
	groups, labelled := labelGroups{}, map[pair][]*label{}
	for i := range labels {
		l := &labels[i]
		if groups[l.place()] == nil {
			groups[l.place()] = &labelGroup{}
		}
		groups[l.place()].labels = append(groups[l.place()].labels, l)
		for _, sibling := range l.siblings {
			if !l.isSelector {
				labelled[sibling] = append(labelled[sibling], l)
			}
		}
	}
	for i := range labels {
		if selector := &labels[i]; selector.isSelector {
			for _, selected := range selector.selected(labelled) {
				groups.join(groups[selector.place()], groups[selected.place()])
			}
		}
	}
	return groups
}

// keepFromHistory leaves the labels that a selector tests to the rules of selectors.
func (g labelGroups) keepFromHistory(findings []Finding) {
	for i := range findings {
		if group := g[findings[i].value]; group != nil && slices.ContainsFunc(group.labels, func(l *label) bool { return l.isSelector }) {
			findings[i].MayFollow, findings[i].MayStay = false, false
		}
	}
}

func (g labelGroups) join(a, b *labelGroup) {
	if a == b {
		return
	}
	if len(a.labels) < len(b.labels) {
		a, b = b, a
	}
	for _, l := range b.labels {
		a.labels, g[l.place()] = append(a.labels, l), a
	}
}

// selected returns the labels that a selector's test of one label matches. Of the
// copies of one object, as for several clusters, it takes the nearest.
func (l *label) selected(labelled map[pair][]*label) (selected []*label) {
	candidates := labelled[l.pair]
	for _, test := range l.siblings {
		if len(labelled[test]) < len(candidates) {
			candidates = labelled[test]
		}
	}
	closest := map[[2]string]int{}
	identity := func(other *label) [2]string { return [2]string{other.object.kind, other.object.name} }
	for _, other := range candidates {
		sameNamespace := l.object.namespace == other.object.namespace || l.object.namespace == "" || other.object.namespace == "" ||
			strings.Contains(l.object.kind, "Monitor") || strings.Contains(l.object.kind, "Policy")
		if other.pair == l.pair && other.targetKind == l.targetKind && sameNamespace && (!l.isOwn || other.object == l.object) &&
			!slices.ContainsFunc(l.siblings, func(test pair) bool { return !slices.Contains(other.siblings, test) }) {
			selected = append(selected, other)
			closest[identity(other)] = max(closest[identity(other)], source.Closeness(l.file.Path, other.file.Path))
		}
	}
	return slices.DeleteFunc(selected, func(other *label) bool {
		return source.Closeness(l.file.Path, other.file.Path) < closest[identity(other)]
	})
}
