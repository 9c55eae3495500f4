package scope

import (
	"cmp"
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

// argument is a value that a build passes, with the paths that it names, as they are written.
type argument struct {
	definition
	dockerfile, context string
}

func mayPassArguments(file *source.File) bool {
	hasRecord := file.HasAny("args") && file.HasAny("ockerfile", "build:", `target "`, `"target"`)
	return hasRecord || file.HasAny("build-arg", "buildArgs", "build_arg")
}

// buildArguments returns what the tree's builds pass to a Dockerfile for one of its arguments.
func (l *Library) buildArguments(dockerfile, name string) (found []definition) {
	for _, a := range l.arguments()[name] {
		if a.isFor(l.tree, dockerfile) && len(found) < values.MaxAlternatives/2 {
			found = append(found, a.definition)
		}
	}
	return found
}

func (l *Library) indexArguments() map[string][]argument {
	byName := map[string][]argument{}
	for _, file := range l.definers()[passesArguments] {
		d := l.Document(file)
		if d == nil {
			continue
		}
		for _, node := range slices.Concat(d.Manifest.Nodes, d.Program.Nodes) {
			// What a workflow is given, or takes from its matrix, is tried out and not pinned.
			if name, value := d.argumentAt(node); value != nil && !naming.ContainsAny(value.Value, "matrix.", "inputs.") {
				a := argument{definition: definition{&outline.Definition{Name: name, Node: value}, d}}
				a.dockerfile, a.context = buildOf(node)
				byName[name] = append(byName[name], a)
			}
		}
	}
	return byName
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

// isFor tells whether the argument's build reads a Dockerfile. Its paths may start at its own folder or at the
// root. Where they lead to no file, it is enough that the name says whose version it is.
func (a argument) isFor(tree *source.Tree, dockerfile string) bool {
	for _, start := range []string{a.in.folder(), "."} {
		for _, named := range []string{path.Join(start, a.context, cmp.Or(a.dockerfile, "Dockerfile")), path.Join(start, a.dockerfile)} {
			if tree.Has(named) {
				return named == dockerfile
			}
		}
	}
	return a.in.folder() == path.Dir(dockerfile) || !naming.IsAnonymous(key(a.Name)) && !tree.IsOnTheSide(a.in.File.Path)
}
