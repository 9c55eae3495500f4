package charts

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/chartvalues"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

const crdKind = "CustomResourceDefinition"

type crd struct {
	// spec has no descriptions, which change with every typo.
	spec     string
	versions []string // those that are served
	group    string
	kind     string
	// isTemplate is set for one that Helm upgrades and deletes like any other object.
	isTemplate bool
}

var (
	action  = regexp.MustCompile(`\{\{.*?\}\}`)
	crdLine = regexp.MustCompile(`(?m)^\s*"?kind"?: *["']?` + crdKind)
)

// crdFiles returns the files that define CRDs, with a mark for each that lies in crds.
func (c *Chart) crdFiles(ours mapping) map[string]bool {
	found := map[string]bool{}
	for _, p := range c.enabled(merge(c.defaults, ours)) {
		for name, content := range p.files {
			isManifest := strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml") || strings.HasSuffix(name, ".json")
			if isManifest && !strings.HasPrefix(name, "charts/") && bytes.Contains(content, []byte(crdKind)) && (strings.HasPrefix(name, "crds/") || crdLine.Match(content)) {
				found[string(content)] = strings.HasPrefix(name, "crds/")
			}
		}
	}
	return found
}

// crdsIn reads the files that the other version does not have as they are. Of a template it reads what is literal.
func crdsIn(own, other map[string]bool) map[string]crd {
	found := map[string]crd{}
	for _, text := range keysOf(own) {
		isPlain := own[text]
		if there, isShared := other[text]; isShared && there == isPlain {
			continue
		}
		documents, err := new(decoder).documents([]byte(text), nil)
		if err != nil || !isPlain && strings.Contains(text, "{{") {
			documents, _ = new(decoder).documents([]byte(withoutActions(text)), nil)
		}
		for _, object := range documents {
			if name := textOf(at(object, "metadata", "name")); object["kind"] == crdKind && name != "" && (isPlain || found[name].spec == "") {
				spec := object["spec"]
				found[name] = crd{spell(without(spec, isDescription)), servedVersions(spec), textOf(at(spec, "group")), textOf(at(spec, "names", "kind")), !isPlain}
			}
		}
	}
	return found
}

func withoutActions(template string) string {
	var text strings.Builder
	inAction := false
	for line := range strings.Lines(template) {
		rest := strings.TrimSpace(action.ReplaceAllString(line, ""))
		switch {
		case inAction:
			inAction = !strings.Contains(line, "}}")
		case strings.HasPrefix(rest, "{{"):
			inAction = true
		case rest != "":
			text.WriteString(action.ReplaceAllString(line, "templated"))
		}
	}
	return text.String()
}

func isDescription(key []string, value any) bool {
	return last(key) == "description" && shapeOf(value) == single
}

func servedVersions(spec any) (names []string) {
	for _, version := range append(listOf(at(spec, "versions")), mapping{"name": at(spec, "version")}) {
		if name := textOf(at(version, "name")); name != "" && at(version, "served") != false {
			names = append(names, name)
		}
	}
	return lists.Union(names)
}

func (s step) compareCRDs(use chartvalues.Installation) (changes []model.ChangedCRD, cautions []string, unserved []manifests.API) {
	oldFiles, newFiles := s.from.crdFiles(use.Values), s.to.crdFiles(use.Values)
	before, after := crdsIn(oldFiles, newFiles), crdsIn(newFiles, oldFiles)
	var unapplied, deleted, abandoned, adopted []string
	for _, name := range keysOf(before, after) {
		was, existed := before[name]
		is, exists := after[name]
		change := "changed"
		switch dropped := lists.Without(is.versions, was.versions); {
		case !existed:
			change = "added"
		case !exists && was.isTemplate:
			change, deleted = "removed", append(deleted, name)
		case !exists:
			change, abandoned = "removed", append(abandoned, name)
		case len(dropped) > 0:
			change = "no longer serves " + strings.Join(dropped, ", ")
			cautions, unserved = append(cautions, noLongerServes(name, dropped)), append(unserved, was.apis(dropped)...)
		case !slices.Equal(is.versions, was.versions):
			change = "also serves " + strings.Join(lists.Without(was.versions, is.versions), ", ")
		case is.isTemplate != was.isTemplate:
			change = "moved"
		case is.spec == was.spec:
			continue
		}
		changes = append(changes, model.ChangedCRD{Name: name, Change: change})
		switch {
		case !exists || use.AppliesCRDs:
		case existed && was.isTemplate && !is.isTemplate:
			deleted = append(deleted, name)
		case existed && !was.isTemplate && is.isTemplate:
			adopted = append(adopted, name)
		case !is.isTemplate:
			unapplied = append(unapplied, name)
		}
	}
	say := func(names []string, format string) {
		if len(names) > 0 {
			cautions = append(cautions, fmt.Sprintf(format, someOf(names)))
		}
	}
	say(deleted, "The chart's templates no longer have these CRDs, so the upgrade may delete them with all their objects: %s.")
	say(adopted, "These CRDs became templates, and Helm refuses them until they have its ownership labels: %s.")
	say(unapplied, "Helm does not upgrade CRDs, so apply the new and changed ones first: %s.")
	say(abandoned, "The chart no longer ships these CRDs, which stay in the cluster: %s.")
	return changes, cautions, unserved
}

func noLongerServes(name string, dropped []string) string {
	return fmt.Sprintf("The CRD `%s` no longer serves %s: migrate its manifests and stored objects first.", name, someOf(dropped))
}

func (c crd) apis(versions []string) []manifests.API {
	return lists.Map(versions, func(version string) manifests.API {
		return manifests.API{Version: c.group + "/" + version, Kind: c.kind}
	})
}

// HasCRDs tells whether a file of manifests defines any.
func HasCRDs(bundle []byte) bool { return crdLine.Match(bundle) }

// CompareBundles says what the CRDs of one file of manifests serve, and those of a later one do not.
func CompareBundles(from, to []byte) (cautions []string, unserved []manifests.API) {
	oldFile, newFile := map[string]bool{string(from): true}, map[string]bool{string(to): true}
	before, after := crdsIn(oldFile, newFile), crdsIn(newFile, oldFile)
	var gone []string
	for _, name := range keysOf(before) {
		is, exists := after[name]
		dropped := lists.Without(is.versions, before[name].versions)
		if unserved = append(unserved, before[name].apis(dropped)...); !exists {
			gone = append(gone, name)
		} else if len(dropped) > 0 {
			cautions = append(cautions, noLongerServes(name, dropped))
		}
	}
	if len(gone) > 0 {
		cautions = append(cautions, fmt.Sprintf("The new manifests lack these CRDs, so a tool that prunes will delete them with all their objects: %s.", someOf(gone)))
	}
	return cautions, unserved
}
