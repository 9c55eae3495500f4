package proposal

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/bumper/bumper/tracker/internal/suggest"
	"github.com/bumper/bumper/tracker/lists"
)

// prepare rewrites a parsed template as html/template does: every value passes
// through the escaper, and every list of nodes counts as a step. It also checks
// the field names, in branches that no sample takes too.
func (t *textTemplate) prepare(tree *parse.Tree) error {
	known := fieldPaths()
	var fault error
	check := func(node parse.Node, names []string) {
		for _, name := range names {
			if known[name] == nil && fault == nil {
				line := 1 + strings.Count(t.text[:min(int(node.Position()), len(t.text))], "\n")
				fault = t.fault(line, fmt.Sprintf("there is no field .%s; did you mean .%s?", name, suggest.Nearest(name, slices.Sorted(maps.Keys(known)))))
			}
		}
	}
	walk(tree.Root, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.FieldNode:
			check(node, node.Ident)
		case *parse.VariableNode:
			check(node, node.Ident[1:])
		case *parse.ChainNode:
			check(node, node.Field)
		case *parse.ActionNode:
			if len(node.Pipe.Decl) == 0 && !isLiteral(node.Pipe) {
				node.Pipe.Cmds = append(node.Pipe.Cmds, call(escapeFunction, node.Pos))
			}
		case *parse.ListNode:
			pipe := &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{call(stepFunction, node.Pos)}}
			node.Nodes = slices.Insert(node.Nodes, 0, parse.Node(&parse.ActionNode{NodeType: parse.NodeAction, Pipe: pipe}))
		}
	})
	return fault
}

func isLiteral(pipe *parse.PipeNode) bool {
	return len(pipe.Cmds) == 1 && pipe.Cmds[0].Args[0].Type() == parse.NodeString
}

func call(function string, position parse.Pos) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: position, Args: []parse.Node{parse.NewIdentifier(function).SetPos(position)}}
}

// walk visits children before their parent, so it does not see what visit adds.
func walk(node parse.Node, visit func(parse.Node)) {
	if reflect.ValueOf(node).IsNil() {
		return
	}
	for _, child := range children(node) {
		walk(child, visit)
	}
	visit(node)
}

func children(node parse.Node) []parse.Node {
	switch node := node.(type) {
	case *parse.ListNode:
		return node.Nodes
	case *parse.ActionNode:
		return []parse.Node{node.Pipe}
	case *parse.TemplateNode:
		return []parse.Node{node.Pipe}
	case *parse.IfNode:
		return []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.RangeNode:
		return []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.WithNode:
		return []parse.Node{node.Pipe, node.List, node.ElseList}
	case *parse.ChainNode:
		return []parse.Node{node.Node}
	case *parse.CommandNode:
		return node.Args
	case *parse.PipeNode:
		return lists.Map(node.Cmds, func(c *parse.CommandNode) parse.Node { return c })
	}
	return nil
}

// fieldPaths says, for each field's name, how a template reaches it.
func fieldPaths() map[string][]string {
	paths := map[string][]string{}
	var add func(t reflect.Type, within string)
	add = func(t reflect.Type, within string) {
		for field := range t.Fields() {
			path := "$." + field.Name
			if within != "" {
				path = "." + field.Name + " inside {{range ." + within + "}}"
			}
			paths[field.Name] = append(paths[field.Name], path)
			if field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct {
				add(field.Type.Elem(), field.Name)
			}
		}
	}
	add(reflect.TypeFor[pullRequest](), "")
	return paths
}
