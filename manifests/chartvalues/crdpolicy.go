package chartvalues

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"
)

// createReplace is the policy by which Flux upgrades a chart's CRDs.
const createReplace = "CreateReplace"

// appliesCRDs tells whether a HelmRelease has that policy, by itself or by a patch in every cluster that has it.
func (r *Reader) appliesCRDs(ctx context.Context, release *node) bool {
	if release.get("spec", "upgrade", "crds").text() == createReplace {
		return true
	}
	setsPolicy := func(patch *node) bool { return targets(patch, release) && setsCRDPolicy(patch) }
	var parents []*node
	for _, document := range r.mentioning(ctx, createReplace, "patches") {
		if slices.ContainsFunc(document.get("patches").list(), setsPolicy) && r.builds(path.Dir(document.file))[release.file] {
			return true
		}
		if isFluxKustomization(document) {
			parents = append(parents, document)
		}
	}
	if len(parents) == 0 {
		return false
	}
	isPatched := func(deployer *node) bool {
		patches := deployer.get("spec", "patches").list()
		patches = slices.Concat(patches, handedDown(deployer, nil))
		for _, parent := range parents {
			if r.deploys(parent, deployer) {
				patches = append(patches, handedDown(parent, deployer)...)
			}
		}
		return slices.ContainsFunc(patches, setsPolicy)
	}
	deployers := slices.DeleteFunc(r.objects(ctx, "Kustomization", "path"), func(k *node) bool { return !isFluxKustomization(k) || !r.deploys(k, release) })
	return len(deployers) > 0 && !slices.ContainsFunc(deployers, func(deployer *node) bool { return !isPatched(deployer) })
}

func isFluxKustomization(document *node) bool {
	return document.get("kind").text() == "Kustomization" && document.get("spec", "path") != nil
}

func (r *Reader) deploys(kustomization, object *node) bool {
	return r.builds(path.Join(".", kustomization.get("spec", "path").text()))[object.file]
}

// handedDown returns the patches that a Kustomization of Flux gives to another, or to any if that is nil.
func handedDown(parent, child *node) (patches []*node) {
	for _, patch := range parent.get("spec", "patches").list() {
		if child != nil && !targets(patch, child) {
			continue
		}
		documents, _ := patch.get("patch").parse()
		for _, document := range documents {
			patches = append(patches, document.get("spec", "patches").list()...)
		}
	}
	return patches
}

// builds returns the files that kustomize reads for a folder. Without a kustomization, Flux takes all that are in it.
func (r *Reader) builds(folder string) map[string]bool {
	if files, isKnown := r.built[folder]; isKnown {
		return files
	}
	files := map[string]bool{}
	r.built[folder] = files // which ends a cycle
	add := func(name string) {
		if files[name] = true; r.tree.IsFolder(name) {
			for inside := range r.builds(name) {
				files[inside] = true
			}
		}
	}
	for _, name := range []string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
		if documents := r.file(path.Join(folder, name)).documents; len(documents) > 0 {
			for _, entry := range slices.Concat(documents[0].get("resources").list(), documents[0].get("bases").list(), documents[0].get("components").list()) {
				add(path.Join(folder, entry.text()))
			}
			return files
		}
	}
	for _, name := range r.tree.Entries(folder) {
		add(path.Join(folder, name))
	}
	return files
}

// targets tells whether a patch is known to be for an object.
func targets(patch, object *node) bool {
	target := patch.get("target")
	matches := func(key, value string) bool {
		isMatch, _ := regexp.MatchString("^(?:"+target.get(key).text()+")$", value) // one that is invalid matches nothing
		return isMatch || target.get(key) == nil
	}
	return target != nil && matches("kind", object.get("kind").text()) && matches("name", nameOf(object)) && matches("namespace", namespaceOf(object)) &&
		selects(target.get("labelSelector").text(), object.get("metadata", "labels")) &&
		selects(target.get("annotationSelector").text(), object.get("metadata", "annotations"))
}

// selectorTerm is one of a label selector: !key, key, key=value, key!=value, key in (a, b) or key notin (a, b).
var selectorTerm = regexp.MustCompile(`(!?)([\w./-]+)\s*(?:(!=|==?|\bin\b|\bnotin\b)\s*(\([^)]*\)|[\w.-]*))?`)

func selects(selector string, labels *node) bool {
	for _, term := range selectorTerm.FindAllStringSubmatch(selector, -1) {
		label, operator := labels.get(term[2]), term[3]
		values := strings.FieldsFunc(term[4], func(r rune) bool { return strings.ContainsRune("(), ", r) })
		has := label != nil && (operator == "" || slices.Contains(values, label.text()))
		if isNegative := term[1] == "!" || operator == "!=" || operator == "notin"; has == isNegative {
			return false
		}
	}
	return true
}

// setsCRDPolicy reads a merge patch and a JSON patch.
func setsCRDPolicy(patch *node) bool {
	documents, _ := patch.get("patch").parse()
	for _, document := range documents {
		policy := document.get("spec", "upgrade", "crds")
		for _, operation := range document.list() {
			if rest, isAbove := strings.CutPrefix("/spec/upgrade/crds", operation.get("path").text()); isAbove && operation.get("op").text() != "test" {
				policy = operation.get("value").get(strings.Split(rest, "/")[1:]...)
			}
		}
		if policy.text() == createReplace {
			return true
		}
	}
	return false
}
