// Package golang reads the constants, variables, literals and calls of a Go file.
package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

type reader struct {
	*outline.Program
	imports map[string]string // paths by name
	// function is the one being read, if any.
	function ast.Node
	// depth counts the values that are being read, one inside another.
	depth int
}

// Read adds the file to the program.
func Read(p *outline.Program) error {
	file, err := parser.ParseFile(token.NewFileSet(), "", p.File.Unix(), parser.SkipObjectResolution)
	if faults, ok := errors.AsType[scanner.ErrorList](err); ok {
		return &source.LineError{Line: p.File.LineAt(faults[0].Pos.Offset).Number, Message: faults[0].Msg}
	} else if err != nil {
		return err
	}
	r := &reader{Program: p, imports: map[string]string{}}
	for _, spec := range file.Imports {
		name := strings.Trim(spec.Path.Value, "\"`")
		if r.imports[path.Base(name)] = name; spec.Name != nil {
			r.imports[spec.Name.Name] = name
		}
	}
	r.statements(p.NewRoot(), file)
	return nil
}

func offset(pos token.Pos) int { return int(pos) - 1 }

func (r *reader) statements(parent *outline.Node, within ast.Node) {
	ast.Inspect(within, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			r.readFunction(parent, n.Type, n.Body)
		case *ast.ValueSpec:
			for i, value := range n.Values {
				r.assign(parent, n.Names[min(i, len(n.Names)-1)], value)
			}
		case *ast.AssignStmt:
			for i, value := range n.Rhs {
				r.assign(parent, n.Lhs[min(i, len(n.Lhs)-1)], value)
			}
		case *ast.ReturnStmt:
			for _, value := range n.Results {
				r.add(parent, "", value)
			}
		case *ast.ExprStmt:
			r.add(parent, "", n.X)
		case *ast.ImportSpec, *ast.TypeSpec:
		default:
			return true
		}
		return false
	})
}

func (r *reader) readFunction(parent *outline.Node, signature *ast.FuncType, body *ast.BlockStmt) {
	if body == nil {
		return
	}
	outer, record := r.function, r.Record(parent, "", offset(body.Pos()))
	r.function = body
	for _, field := range signature.Params.List {
		for _, name := range field.Names {
			r.define(name.Name, &outline.Node{Value: name.Name, Offset: offset(name.Pos()), Expr: values.Unknown(name.Name)})
		}
	}
	r.statements(record, body)
	r.function = outer
}

func (r *reader) assign(parent *outline.Node, target, value ast.Expr) {
	switch target := target.(type) {
	case *ast.Ident:
		r.define(target.Name, r.add(parent, target.Name, value))
	case *ast.SelectorExpr:
		r.add(parent, target.Sel.Name, value)
	default:
		r.add(parent, "", value)
	}
}

func (r *reader) define(name string, node *outline.Node) {
	d := outline.Definition{Name: name, Node: node, IsShared: r.function == nil}
	if r.function != nil {
		d.From, d.To, d.IsOrdered = offset(r.function.Pos()), offset(r.function.End()), true
	}
	r.Define(d)
}

// add makes a record of a literal or a call, and a value of anything else.
func (r *reader) add(parent *outline.Node, key string, expr ast.Expr) *outline.Node {
	var items []ast.Expr
	switch x := expr.(type) {
	case *ast.UnaryExpr:
		return r.add(parent, key, x.X)
	case *ast.FuncLit:
		r.readFunction(parent, x.Type, x.Body)
	case *ast.CompositeLit:
		items = x.Elts
	case *ast.CallExpr:
		if value := r.call(x); value != nil {
			return r.Value(parent, key, offset(x.Pos()), offset(x.End()), value)
		}
		items = x.Args
	default:
		return r.Value(parent, key, offset(expr.Pos()), offset(expr.End()), r.value(expr))
	}
	record := r.Record(parent, key, offset(expr.Pos()))
	for _, item := range items {
		if pair, ok := item.(*ast.KeyValueExpr); ok {
			r.add(record, strings.Trim(r.text(pair.Key), "\"`"), pair.Value)
		} else {
			r.add(record, "", item)
		}
	}
	return record
}

func (r *reader) text(n ast.Node) string { return r.File.Text[offset(n.Pos()):offset(n.End())] }

func (r *reader) value(expr ast.Expr) values.Expr {
	if r.depth == source.MaxBrackets {
		return values.Unknown(values.PastLimit)
	}
	r.depth++
	defer func() { r.depth-- }()
	var value values.Expr
	switch x := expr.(type) {
	case *ast.BasicLit:
		if x.Kind == token.STRING {
			value = r.Literal(offset(x.Pos())+1, offset(x.End())-1)
		}
	case *ast.Ident:
		value = values.Var{Path: []string{x.Name}, At: offset(x.Pos())}
	case *ast.ParenExpr:
		value = r.value(x.X)
	case *ast.BinaryExpr:
		if x.Op == token.ADD {
			value = values.Concat{r.value(x.X), r.value(x.Y)}
		}
	case *ast.SelectorExpr:
		if imported := r.imports[r.text(x.X)]; imported != "" {
			return values.Var{Path: []string{x.Sel.Name}, Package: imported}
		}
		value = values.Field(r.value(x.X), values.Literal{Text: x.Sel.Name})
	case *ast.IndexExpr:
		value = values.Field(r.value(x.X), r.value(x.Index))
	case *ast.CallExpr:
		value = r.call(x)
	}
	if value == nil {
		return values.Unknown(r.text(expr))
	}
	return value
}

func (r *reader) call(x *ast.CallExpr) values.Expr {
	function := r.text(x.Fun)
	if !values.IsFunction(function) || strings.HasSuffix(function, "Printf") {
		return nil
	}
	args := make([]values.Expr, len(x.Args))
	for i, arg := range x.Args {
		args[i] = r.value(arg)
	}
	return values.Call(function, args...)
}
