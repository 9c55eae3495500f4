package scope

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/command"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/registry/imagename"
)

// passesArguments is the key under which the definers have the files that may pass arguments to a build.
const passesArguments = "(build arguments)"

// argumentKeys hold a build's arguments in compose, bake, Docker's action, Skaffold, Drone and Tilt.
var argumentKeys = []string{"args", "build-args", "buildArgs", "build_args", "build_arg"}

// argumentFlag is before NAME=VALUE in one word, for docker and for buildctl.
var argumentFlag = regexp.MustCompile(`^["']?(?:--build-arg[= ]|(?:--opt[= ])?build-arg:)["']?`)

// anyDockerfile is the target of an argument that may be for each of the tree's.
const anyDockerfile = ""

// argument is a value that a build passes.
type argument struct {
	definition
	// number keeps the order of the tree.
	number int
}

func mayPassArguments(file *source.File) bool {
	hasRecord := file.HasAny("args") && file.HasAny("ockerfile", "build:", `target "`, `"target"`)
	return hasRecord || file.HasAny("build-arg", "buildArgs", "build_arg")
}

// buildArguments returns what the tree's builds pass to a Dockerfile for one of its arguments.
func (l *Library) buildArguments(dockerfile, name string) (found []definition) {
	const most = values.MaxAlternatives / 2
	var all []argument
	for _, target := range []string{dockerfile, path.Dir(dockerfile), anyDockerfile} {
		passed := l.arguments()[input{target, name}]
		all = append(all, passed[:min(len(passed), most)]...)
	}
	slices.SortFunc(all, func(a, b argument) int { return a.number - b.number })
	for _, a := range all[:min(len(all), most)] {
		found = append(found, a.definition)
	}
	return found
}

func (l *Library) indexArguments(ctx context.Context) map[input][]argument {
	files := l.definers()[passesArguments]
	isListed := func(file string) bool {
		_, found := slices.BinarySearch(files, file)
		return found
	}
	byTarget, number := map[input][]argument{}, 0
	for _, d := range l.parseAll(ctx, isListed, func(file *source.File) bool { return !IsMinified(file) }) {
		for _, node := range slices.Concat(d.Manifest.Nodes, d.Program.Nodes) {
			// What a workflow is given, or takes from its matrix, is tried out and not pinned.
			if name, value := d.argumentAt(node); value != nil && !naming.ContainsAny(value.Value, "matrix.", "inputs.") {
				number++
				a := argument{definition{&outline.Definition{Name: name, Node: value}, d}, number}
				in := input{a.target(l.tree, node), name}
				byTarget[in] = append(byTarget[in], a)
			}
		}
	}
	return byTarget
}

// argumentAt returns the name and the value of the argument that a node is, or nil.
func (d *Document) argumentAt(node *outline.Node) (string, *outline.Node) {
	isListed := node.Parent.Is(argumentKeys...)
	if isListed && node.Key != "" {
		return node.Key, node
	}
	// With no value, the build takes that of the script's variable.
	if node.Parent.IsCommand && imagename.IsTag(node.Value) && node.Previous().Text() == "--build-arg" {
		return node.Value, &outline.Node{Value: node.Value, Offset: node.Offset, Expr: values.Var{Path: []string{node.Value}, At: node.Offset}}
	}
	if !strings.Contains(node.Value, "=") {
		return "", nil
	}
	flag := argumentFlag.FindString(node.Value)
	name, _, hasValue := strings.Cut(strings.TrimLeft(node.Value[len(flag):], `"'`), "=")
	isPassed := flag != "" || isListed || node.Is(argumentKeys[1:]...) || node.Previous().Text() == "--build-arg"
	if !isPassed || !hasValue || !imagename.IsTag(name) {
		return "", nil
	}
	value := values.TrimPrefix(values.TrimPrefix(d.Expr(node), strings.Trim(flag, `"'`)), name+"=")
	return name, &outline.Node{Value: node.Value, Offset: node.Offset, Expr: value}
}

// buildOf returns the paths among the words around an argument, or in the records around it.
func buildOf(node *outline.Node) (dockerfile, context string) {
	if words := command.Command(node.Parent.Children); node.Key == "" && !node.Parent.Is(argumentKeys[1:]...) {
		dockerfile = words.Flag("-f", "--file", "--dockerfile").Text()
		dockerfile = strings.Trim(dockerfile[strings.IndexByte(dockerfile, '=')+1:], `"'`)
		if last := words[len(words)-1].Value; !strings.Contains(last, "=") && (node.Parent.IsCommand || strings.HasPrefix(last, ".")) {
			context = last
		}
	}
	const levels = 3
	for record, level := node.Parent, 0; record != nil && level < levels; record, level = record.Parent, level+1 {
		dockerfile = cmp.Or(dockerfile, record.First("dockerfile", "file", "containerfiles").Text())
		context = cmp.Or(context, record.Get("context").Text())
	}
	return dockerfile, context
}

// target returns the Dockerfile that the argument's build reads. Its paths may start at its own folder or at the
// root. Where they lead to no file, it is for any if its name says whose version it is, and else for those of its folder.
func (a argument) target(tree *source.Tree, node *outline.Node) string {
	dockerfile, context := buildOf(node)
	for _, start := range []string{a.in.folder(), "."} {
		for _, named := range []string{path.Join(start, context, cmp.Or(dockerfile, "Dockerfile")), path.Join(start, dockerfile)} {
			if tree.Has(named) {
				return named
			}
		}
	}
	if !naming.IsAnonymous(key(a.Name)) && !tree.IsOnTheSide(a.in.File.Path) {
		return anyDockerfile
	}
	return a.in.folder()
}
