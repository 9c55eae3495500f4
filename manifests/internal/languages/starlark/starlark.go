// Package starlark reads the assignments and calls of Starlark, and those of Python that
// Starlark can say too.
package starlark

import (
	"errors"
	"regexp"
	"strings"

	"go.starlark.net/syntax"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

var formatField = regexp.MustCompile(`\{([A-Za-z_][\w.]*)\}`)

type reader struct {
	*outline.Program
	root *outline.Node
	// text is what is parsed, which stands at start.
	text  string
	start int
	// characters has the offset of each in text, and lines the index of each line's first.
	characters, lines []int32
}

// Read adds a file of Starlark.
func Read(p *outline.Program) error {
	text := p.File.Unix()
	if err := checkLimits(p.File, append(text, '\n')); err != nil {
		return err
	}
	r := &reader{Program: p, root: p.NewRoot()}
	err := r.read(0, string(text), true)
	if fault, ok := errors.AsType[syntax.Error](err); ok {
		return &source.LineError{Line: p.File.LineAt(r.offset(fault.Pos)).Number, Message: fault.Msg}
	}
	return err
}

func (r *reader) read(start int, text string, isTop bool) error {
	r.text, r.start, r.characters, r.lines = text, start, r.characters[:0], append(r.lines[:0], 0)
	for at, character := range text + "\n" {
		if r.characters = append(r.characters, int32(at)); character == '\n' { //nolint:gosec // a file has 32 MiB at most
			r.lines = append(r.lines, int32(len(r.characters))) //nolint:gosec // as above
		}
	}
	file, err := (&syntax.FileOptions{While: true, TopLevelControl: true}).Parse("", text, 0)
	if err != nil {
		return err
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.AssignStmt:
			r.assign(n, isTop && syntax.Start(n).Col == 1)
		case *syntax.ExprStmt:
			r.add(r.root, "", n.X)
		case *syntax.ReturnStmt:
			if n.Result != nil {
				r.add(r.root, "", n.Result)
			}
		default:
			return true
		}
		return false
	})
	return nil
}

// offset counts bytes, where the parser counts characters.
func (r *reader) offset(pos syntax.Position) int {
	index := r.lines[max(0, min(int(pos.Line), len(r.lines))-1)] + max(0, pos.Col-1)
	return r.start + int(r.characters[min(int(index), len(r.characters)-1)])
}

func (r *reader) span(n syntax.Node) (start, end int) {
	from, to := n.Span()
	return r.offset(from), max(r.offset(from), r.offset(to))
}

func (r *reader) source(n syntax.Node) string {
	start, end := r.span(n)
	return r.File.Text[start:end]
}

func (r *reader) assign(a *syntax.AssignStmt, isTop bool) {
	name := r.source(a.LHS)
	node := r.add(r.root, name[strings.LastIndexByte(name, '.')+1:], a.RHS)
	if _, isName := a.LHS.(*syntax.Ident); isName && a.Op == syntax.EQ {
		r.Define(outline.Definition{Name: name, Node: node, IsOrdered: true, IsShared: isTop})
	}
}

// add makes a record of a collection or a call, and a value of anything else.
func (r *reader) add(parent *outline.Node, key string, expr syntax.Expr) *outline.Node {
	start, end := r.span(expr)
	var items []syntax.Expr
	switch x := expr.(type) {
	case *syntax.ParenExpr:
		return r.add(parent, key, x.X)
	case *syntax.DictExpr:
		items = x.List
	case *syntax.ListExpr:
		items = x.List
	case *syntax.TupleExpr:
		items = x.List
	case *syntax.CallExpr:
		if value := r.call(x); value != nil {
			return r.Value(parent, key, start, end, value)
		}
		items = x.Args
	default:
		return r.Value(parent, key, start, end, r.value(expr))
	}
	record := r.Record(parent, key, start)
	for _, item := range items {
		key, value := r.keyed(item)
		r.add(record, key, value)
	}
	return record
}

// keyed parts an entry of a dictionary, or an argument with a name.
func (r *reader) keyed(item syntax.Expr) (string, syntax.Expr) {
	switch x := item.(type) {
	case *syntax.DictEntry:
		return strings.Trim(r.source(x.Key), `"'`), x.Value
	case *syntax.BinaryExpr:
		if x.Op == syntax.EQ {
			return r.source(x.X), x.Y
		}
	}
	return "", item
}

func (r *reader) value(expr syntax.Expr) values.Expr {
	var value values.Expr
	switch x := expr.(type) {
	case *syntax.Literal:
		if x.Token == syntax.STRING {
			value = r.literal(x)
		}
	case *syntax.Ident:
		value = values.Var{Path: []string{x.Name}, At: r.offset(x.NamePos)}
	case *syntax.ParenExpr:
		value = r.value(x.X)
	case *syntax.CondExpr:
		value = values.Choice{Default: r.value(x.False), Others: []values.Expr{r.value(x.True)}}
	case *syntax.DotExpr:
		value = values.Field(r.value(x.X), values.Literal{Text: x.Name.Name})
	case *syntax.IndexExpr:
		value = values.Field(r.value(x.X), r.value(x.Y))
	case *syntax.BinaryExpr:
		value = r.operation(x)
	case *syntax.CallExpr:
		value = r.call(x)
	}
	if value == nil {
		return values.Unknown(r.source(expr))
	}
	return value
}

func (r *reader) literal(x *syntax.Literal) values.Expr {
	start, end := r.span(x)
	text := r.File.Text[start:end]
	prefix := strings.IndexAny(text, `"'`)
	quotes := 1
	if prefix >= 0 && len(text) >= prefix+6 && text[prefix+1] == text[prefix] && text[prefix+2] == text[prefix] {
		quotes = 3
	}
	if prefix < 0 || len(text) < prefix+2*quotes {
		return nil
	}
	part := values.Span(r.File, start+prefix+quotes, end-quotes)
	if start > 0 && r.File.Text[start-1]|0x20 == 'f' && r.text[max(0, start-r.start-1)] == ' ' {
		return withFields(part, nil)
	}
	return values.Literal(part)
}

// withFields fills each {name} of an f-string or a format, from the arguments or else the scope.
func withFields(part values.Part, named map[string]values.Expr) values.Expr {
	var joined values.Concat
	done := 0
	for _, field := range formatField.FindAllStringSubmatchIndex(part.Text, -1) {
		name := part.Text[field[2]:field[3]]
		value, given := named[name]
		if !given {
			value = values.Var{Path: strings.Split(name, "."), At: part.Offset}
		}
		joined, done = append(joined, values.Literal(part.Slice(done, field[0])), value), field[1]
	}
	return append(joined, values.Literal(part.Slice(done, len(part.Text))))
}

func (r *reader) operation(x *syntax.BinaryExpr) values.Expr {
	switch x.Op {
	case syntax.PLUS:
		return values.Concat{r.value(x.X), r.value(x.Y)}
	case syntax.OR:
		return values.WithDefaults(r.value(x.X), r.value(x.Y))
	case syntax.PERCENT:
		args, items := []values.Expr{r.value(x.X)}, []syntax.Expr{x.Y}
		if inner, ok := x.Y.(*syntax.ParenExpr); ok {
			if tuple, ok := inner.X.(*syntax.TupleExpr); ok {
				items = tuple.List
			}
		}
		for _, item := range items {
			args = append(args, r.value(item))
		}
		return values.Call("format", args...)
	}
	return nil
}

func (r *reader) call(x *syntax.CallExpr) values.Expr {
	function, named := r.source(x.Fn), map[string]values.Expr{}
	isEnvironment := strings.HasSuffix(function, "environ.get") || strings.HasSuffix(function, "getenv")
	if isEnvironment {
		function = "getenv"
	} else if !values.IsFunction(function) {
		return nil
	}
	var args []values.Expr
	if method, ok := x.Fn.(*syntax.DotExpr); ok && !isEnvironment {
		args = append(args, r.value(method.X))
	}
	for _, arg := range x.Args {
		if key, value := r.keyed(arg); key != "" {
			named[key] = r.value(value)
		} else {
			args = append(args, r.value(value))
		}
	}
	if len(named) > 0 && len(args) > 0 {
		if pattern, ok := args[0].(values.Literal); ok {
			args[0] = withFields(values.Part(pattern), named)
		}
	}
	return values.Call(function, args...)
}
