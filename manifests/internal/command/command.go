// Package command picks the flags and operands from the words of a shell command.
package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Command is the words of one shell command.
type Command []*outline.Node

// ContainerTools are parts of the names of programs, and of variables, that handle images.
var ContainerTools = []string{"docker", "podman", "nerdctl", "buildah", "crane", "skopeo", "ctr", "crictl", "container", "engine", "runtime"}

// HelmFlags are those of helm that take a value.
var HelmFlags = []string{"--version", "--repo", "-n", "--namespace", "-f", "--values", "--set", "--set-string", "--timeout", "--kubeconfig", "--kube-context",
	"-d", "--destination", "--untardir", "--output-dir"}

// After returns the words that follow a program and then one of its subcommands, or nil.
func (c Command) After(programs []string, subcommands ...string) Command {
	isProgram := func(word *outline.Node) bool { return naming.ContainsAny(strings.ToLower(word.Value), programs...) }
	for i, word := range c {
		if slices.Contains(subcommands, word.Value) && slices.ContainsFunc(c[:i], isProgram) {
			return c[i+1:]
		}
	}
	return nil
}

// Flags returns the value of each of the flags that is given, as --flag VALUE or --flag=VALUE.
func (c Command) Flags(flags ...string) (given Command) {
	for i, word := range c {
		name, _, isJoined := strings.Cut(word.Value, "=")
		switch {
		case !slices.Contains(flags, name):
		case isJoined:
			given = append(given, &outline.Node{Value: word.Value, Offset: word.Offset, Parent: word.Parent, Expr: values.TrimPrefix(word.Expr, name+"=")})
		case i+1 < len(c):
			given = append(given, c[i+1])
		}
	}
	return given
}

// Flag returns the first of Flags, or nil.
func (c Command) Flag(flags ...string) *outline.Node { return cmp.Or(c.Flags(flags...)...) }

// Operands leaves out the flags, and the values of those that are named.
func (c Command) Operands(valued ...string) (operands Command) {
	for i, word := range c {
		if !strings.HasPrefix(word.Value, "-") && (i == 0 || !slices.Contains(valued, c[i-1].Value)) {
			operands = append(operands, word)
		}
	}
	return operands
}
