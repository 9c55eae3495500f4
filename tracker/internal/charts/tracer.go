package charts

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"
)

// maxIncludes bounds the calls of named templates that are followed.
const maxIncludes = 20_000

// tracer follows values through templates, without running them.
type tracer struct {
	reads
	named map[string]*parse.Tree
	// included has each call that was followed.
	included map[string]bool
	source   *strings.Builder
}

// reference is what an expression stands for: a value, a dict of such, or neither.
type reference struct {
	key    []string // empty for .Values itself, and else not nil for a value
	fields map[string]reference
}

// field takes Values for the chart's wherever it stands, as in .context.Values.
func (r reference) field(names ...string) reference {
	if i := slices.Index(names, "Values"); i >= 0 {
		return reference{key: names[i+1:]}
	}
	switch {
	case len(names) == 0:
		return r
	case r.key != nil && len(r.key) < maxDepth:
		return reference{key: child(r.key, names...)}
	}
	return r.fields[names[0]].field(names[1:]...)
}

// scope knows what the dot and the variables stand for.
type scope struct {
	tracer
	prefix    []string
	dot       reference
	variables map[string]reference
	depth     int
}

func (s scope) use(r reference, isWhole bool) {
	for _, inner := range r.fields {
		s.use(inner, isWhole)
	}
	if len(r.key) == 0 {
		return
	}
	if s.add(child(s.prefix, r.key...), isWhole); r.key[0] == "global" {
		s.add(r.key, isWhole)
	}
}

func (s scope) walk(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		inner := s
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.ActionNode:
			s.use(s.pipe(node.Pipe), len(node.Pipe.Decl) == 0)
		case *parse.TemplateNode:
			s.include(node.Name, s.pipe(node.Pipe))
		case *parse.IfNode:
			branch = &node.BranchNode
			s.use(s.pipe(node.Pipe), false)
		case *parse.WithNode:
			branch, inner.dot = &node.BranchNode, s.pipe(node.Pipe)
			s.use(inner.dot, false)
		case *parse.RangeNode:
			branch, inner.dot = &node.BranchNode, reference{}
			s.use(s.pipe(node.Pipe), true)
			for _, item := range node.Pipe.Decl {
				delete(s.variables, item.Ident[0])
			}
		}
		if branch != nil {
			inner.walk(branch.List)
			s.walk(branch.ElseList)
		}
	}
}

func (s scope) include(name string, argument reference) {
	const deepest = 10
	call := fmt.Sprint(name, s.prefix, argument)
	switch tree := s.named[name]; {
	case name == "" || tree == nil || s.depth == deepest || len(s.included) == maxIncludes:
		s.use(argument, true)
	case !s.included[call]:
		s.included[call] = true
		scope{s.tracer, s.prefix, argument, map[string]reference{"$": argument}, s.depth + 1}.walk(tree.Root)
	}
}

func (s scope) pipe(pipe *parse.PipeNode) (result reference) {
	if pipe == nil {
		return result
	}
	for i, command := range pipe.Cmds {
		var args []reference
		for _, arg := range command.Args[1:] {
			args = append(args, s.argument(arg))
		}
		if i > 0 {
			args = append(args, result)
		}
		result = s.command(command.Args, args)
	}
	for _, variable := range pipe.Decl {
		// Which of two assignments holds is not followed.
		s.use(s.variables[variable.Ident[0]], pipe.IsAssign)
		s.variables[variable.Ident[0]] = result
	}
	return result
}

// tests are the functions that pass nothing of their arguments on.
var tests = []string{"and", "not", "eq", "ne", "empty", "hasKey", "kindIs", "typeIs", "len"}

func (s scope) command(words []parse.Node, args []reference) reference {
	function, isCall := words[0].(*parse.IdentifierNode)
	if !isCall {
		return s.argument(words[0])
	}
	literals := make([]string, len(args)) // empty for an argument that is no string
	for i, word := range words[1:] {
		if text, ok := word.(*parse.StringNode); ok {
			literals[i] = text.Text
		}
	}
	switch name := function.Ident; {
	case name == "include" && len(args) == 2:
		s.include(literals[0], args[1])
	case (name == "index" || name == "get") && len(args) > 1 && !slices.Contains(literals[1:], ""):
		return args[0].field(literals[1:]...)
	case name == "dict":
		dict := reference{fields: map[string]reference{}}
		for i := 1; i < len(args); i += 2 {
			// A dict inside a dict is not followed, so that none can grow without end.
			s.use(args[i], args[i].fields != nil)
			dict.fields[literals[i-1]] = reference{key: args[i].key}
		}
		return dict
	default:
		for _, arg := range args {
			s.use(arg, !slices.Contains(tests, name))
		}
	}
	return reference{}
}

func (s scope) argument(node parse.Node) reference {
	switch node := node.(type) {
	case *parse.DotNode:
		return s.dot
	case *parse.FieldNode:
		return s.field(s.dot, node.Ident)
	case *parse.VariableNode:
		return s.field(s.variables[node.Ident[0]], node.Ident[1:])
	case *parse.ChainNode:
		return s.field(s.argument(node.Node), node.Field)
	case *parse.PipeNode:
		return s.pipe(node)
	}
	return reference{}
}

func (s scope) field(of reference, names []string) reference {
	found := of.field(names...)
	for _, name := range names {
		s.fields[name] = s.fields[name] || found.key == nil && of.fields == nil
	}
	return found
}
