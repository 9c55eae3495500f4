// Package writer reads the commands that write files of the tree. It makes no claims, and only tells
// the role of those files: what a script fetches is a copy, and what it writes otherwise is generated.
package writer

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/command"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/internal/words"
)

// Extractor reads shell scripts, Makefiles, and the scripts of CI files and task runners.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		isScript := file.Language == naming.Shell || file.Language == naming.Make
		return isScript && file.HasAny("curl", "wget", "rm -", "> ", "clone", "helm", "HELM", "kustomize", "KUSTOMIZE")
	}
	return extract.Extractor{Name: "writer", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	// A Dockerfile and a pod's script write in a container, and a test in a folder of its own.
	runsInContainer := f.Document.Language == naming.Docker || f.Document.Manifest.First().Get("kind") != nil
	isTest := f.IsOnTheSide() || slices.ContainsFunc(naming.Words(path.Base(f.Source.Path)), words.Test.Has)
	if !f.InProgram || runsInContainer || isTest {
		return
	}
	var r *recipe
	for _, node := range f.Nodes {
		if !node.IsCommand && !node.Is(outline.Overwrite, outline.Append) {
			continue
		}
		if r == nil || !r.has(node) {
			r = recipeAt(f, node)
		}
		r.enter(node)
		switch {
		case node.IsCommand:
			r.read(node.Children)
		case node.Is(outline.Overwrite) || r.statement.fetches:
			r.writesFile(node, r.statement)
		}
	}
}

func (r *recipe) read(all command.Command) {
	operands := all.Operands()
	if len(operands) == 0 {
		return
	}
	program := strings.ToLower(path.Base(strings.Trim(operands[0].Value, `$(){}"`)))
	operands = operands[1:]
	switch program {
	case "cd", "pushd", "popd":
		r.changeFolder(operands)
		return
	case "rm":
		// What was read first is only put aside.
		for _, found := range r.resolve(slices.DeleteFunc(operands, r.wasRead)...) {
			r.removed[found.path] = found
		}
		return
	case "echo", "printf", "git", "test", "[", "ls", "chmod":
		return
	case "cp", "mv", "rsync":
		r.copies(operands)
	case "curl", "kustomize":
		r.writesFile(all.Flag("-o", "--output", "-Lo", "-fLo", "-sLo", "-sSLo", "-fsSLo", "-sSfLo"), r.statement)
	case "wget":
		r.writesFile(all.Flag("-O", "--output-document", "-qO"), r.statement)
	case "tar", "unzip":
		// An archive is unpacked without naming what it holds.
		if r.whole.fetches {
			for _, removed := range slices.Sorted(maps.Keys(r.removed)) {
				r.remakes(removed)
			}
		}
	case "helm":
		r.unpacksChart(all.After([]string{"helm"}, "pull", "fetch"))
	}
	if len(r.removed) > 0 {
		for _, found := range r.resolve(operands...) {
			r.remakes(found.path)
		}
	}
	if program != "mkdir" {
		r.pending = append(r.pending, operands...)
	}
}

// writesFile passes over a file that the recipe has read, since it then edits it in place.
func (r *recipe) writesFile(target *outline.Node, by span) {
	if target == nil || r.wasRead(target) {
		return
	}
	for _, found := range r.resolve(target) {
		if r.file.Tree().Has(found.path) {
			r.mark(found, by)
		}
	}
}

// remakes marks what the recipe removed, if a later command names it or something in it.
func (r *recipe) remakes(named string) {
	for at := named; at != "."; at = path.Dir(at) {
		if removed, isRemoved := r.removed[at]; isRemoved {
			r.mark(removed, r.whole)
			delete(r.removed, at)
		}
	}
}

// copies marks what comes from outside the tree, in a recipe that fetches.
func (r *recipe) copies(operands command.Command) {
	if len(operands) < 2 || !r.whole.fetches {
		return
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	if len(r.resolve(target)) == 0 || len(r.resolve(sources...)) > 0 {
		return
	}
	r.writesFile(target, r.whole)
	for _, folder := range r.resolve(target) {
		for _, source := range sources {
			name := path.Base(r.file.Value(source).String())
			if inside := path.Join(folder.path, name); name != "." && !strings.Contains(name, "*") && len(r.file.Tree().Glob(inside)) > 0 {
				r.mark(place{path: inside, isSure: folder.isSure}, r.whole)
			}
		}
	}
}

func (r *recipe) unpacksChart(args command.Command) {
	operands := args.Operands(command.HelmFlags...)
	if len(operands) == 0 || !slices.ContainsFunc(args, func(word *outline.Node) bool { return strings.HasPrefix(word.Value, "--untar") }) {
		return
	}
	folder := values.Implied(".")
	if given := args.Flag("--untardir", "-d", "--destination"); given != nil {
		folder = r.file.Value(given)
	}
	chart := r.file.Value(operands[0])
	name := chart.Slice(strings.LastIndexByte(chart.String(), '/')+1, len(chart.String()))
	for _, found := range r.locate(slices.Concat(folder, values.Implied("/"), name)) {
		if r.file.Tree().Has(found.path + "/Chart.yaml") {
			r.mark(found, r.statement)
		}
	}
}
