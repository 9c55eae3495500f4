// Package hcl reads Terraform, OpenTofu, Terragrunt, Packer, Nomad and bake files.
package hcl

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

type reader struct{ *outline.Program }

// Read adds the file to the program. A block is keyed by its type, and holds a record for
// each label. Variables are named as they are used: var.x and local.x.
func Read(p *outline.Program) error {
	if err := CheckLimits(p.File); err != nil {
		return err
	}
	file, faults := hclsyntax.ParseConfig(p.File.Unix(), "", hcl.InitialPos)
	if faults.HasErrors() {
		return &source.LineError{Line: p.File.LineAt(faults[0].Subject.Start.Byte).Number, Message: faults[0].Summary}
	}
	r, root := reader{p}, p.NewRoot()
	r.body(root, file.Body.(*hclsyntax.Body)) //nolint:forcetypeassert // ParseConfig makes no other
	for _, node := range root.Children {
		r.defineAll(node)
	}
	return nil
}

func (r reader) defineAll(top *outline.Node) {
	define := func(name string, node *outline.Node, target string) {
		if node != nil {
			r.Define(outline.Definition{Name: name, Node: node, IsShared: true, For: target})
		}
	}
	switch {
	case strings.Contains(r.File.Path, "vars"+path.Ext(r.File.Path)) || strings.HasSuffix(r.File.Path, "vars"):
		define("var."+top.Key, top, "")
	case top.Is("locals"):
		for _, local := range top.Children {
			define("local."+local.Key, local, "")
		}
	case top.Is("variable") && len(top.Children) == 1:
		variable := top.Children[0]
		define("var."+variable.Key, variable.Get("default"), "")
		define(variable.Key, variable.Get("default"), "") // as bake uses it
	case top.Is("resource") && len(top.Children) == 1 && len(top.Children[0].Children) == 1:
		resource := top.Children[0].Children[0]
		define(top.Children[0].Key+"."+resource.Key, resource, "")
	case top.Is("module") && len(top.Children) == 1:
		if folder := top.Children[0].Get("source").Text(); strings.HasPrefix(folder, ".") {
			for _, input := range top.Children[0].Children {
				define("var."+input.Key, input, path.Join(path.Dir(r.File.Path), folder))
			}
		}
	}
}

func (r reader) body(parent *outline.Node, body *hclsyntax.Body) {
	byPlace := func(a, b *hclsyntax.Attribute) int { return cmp.Compare(a.SrcRange.Start.Byte, b.SrcRange.Start.Byte) }
	for _, attribute := range slices.SortedFunc(maps.Values(body.Attributes), byPlace) {
		if attribute.Name == "type" {
			r.optionalDefaults(parent, attribute.Expr)
		} else {
			r.add(parent, attribute.Name, attribute.Expr)
		}
	}
	var set *outline.Node // Helm's values, which newer providers take as a list
	for _, block := range body.Blocks {
		at, record := block.TypeRange.Start.Byte, parent
		if block.Type == "set" {
			if set == nil {
				set = r.Record(parent, "set", at)
			}
			record = r.Record(set, "", at)
		} else {
			for _, key := range append([]string{block.Type}, block.Labels...) {
				record = r.Record(record, key, at)
			}
		}
		r.body(record, block.Body)
	}
	// What a variable's type gives by default stands in for the fields that its default lacks.
	if typed, given := parent.Get("type"), parent.Get("default"); typed != nil && len(typed.Children) > 0 && len(given.Items()) == 0 {
		if typed.Key = "default"; given != nil {
			given.Key = "type"
		}
	}
}

// optionalDefaults reads the defaults in a type such as object({tag = optional(string, "1.2")}).
func (r reader) optionalDefaults(parent *outline.Node, expr hclsyntax.Expression) {
	var walk func(parent *outline.Node, key string, expr hclsyntax.Expression)
	walk = func(parent *outline.Node, key string, expr hclsyntax.Expression) {
		switch x := expr.(type) {
		case *hclsyntax.FunctionCallExpr:
			if len(x.Args) == 2 && strings.Trim(r.text(x.Args[1]), "{} ") != "" {
				r.add(parent, key, x.Args[1])
			} else if len(x.Args) > 0 {
				walk(parent, key, x.Args[0])
			}
		case *hclsyntax.ObjectConsExpr:
			record := r.Record(parent, key, x.SrcRange.Start.Byte)
			for _, item := range x.Items {
				walk(record, r.key(item), item.ValueExpr)
			}
		}
	}
	walk(parent, "type", expr)
}

func (r reader) text(expr hclsyntax.Expression) string {
	return r.File.Text[expr.Range().Start.Byte:expr.Range().End.Byte]
}

func (r reader) key(item hclsyntax.ObjectConsItem) string {
	return strings.Trim(r.text(item.KeyExpr), `"`)
}

// add makes a record of an object, a list or a call, and a value of anything else.
func (r reader) add(parent *outline.Node, key string, expr hclsyntax.Expression) *outline.Node {
	start, end := expr.Range().Start.Byte, expr.Range().End.Byte
	var items []hclsyntax.Expression
	switch x := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		record := r.Record(parent, key, start)
		for _, item := range x.Items {
			r.add(record, r.key(item), item.ValueExpr)
		}
		return record
	case *hclsyntax.TupleConsExpr:
		items = x.Exprs
	case *hclsyntax.FunctionCallExpr:
		if items = x.Args; values.IsFunction(x.Name) || x.Name == "lookup" {
			return r.Value(parent, key, start, end, r.value(x))
		} else if len(items) == 1 {
			return r.wrapped(parent, key, x)
		}
	case *hclsyntax.ConditionalExpr:
		if value := r.value(x); isRecord(x.TrueResult) || isRecord(x.FalseResult) {
			items = []hclsyntax.Expression{x.TrueResult, x.FalseResult}
		} else {
			return r.Value(parent, key, start, end, value)
		}
	default:
		if strings.HasPrefix(r.text(expr), "<<") {
			record := r.Record(parent, key, start)
			r.Embed(record, r.File.LineAt(start).Number+1, r.File.LineAt(end-1).Number-1)
			return record
		}
		return r.Value(parent, key, start, end, r.value(expr))
	}
	record := r.Record(parent, key, start)
	for _, item := range items {
		r.add(record, "", item)
	}
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "templatefile" && len(items) == 2 {
		template := path.Join(path.Dir(r.File.Path), strings.TrimPrefix(strings.Trim(r.text(items[0]), `"`), "${path.module}"))
		for _, input := range record.Children[1].Children {
			r.Define(outline.Definition{Name: input.Key, Node: input, IsShared: true, For: template})
		}
	}
	return record
}

func isRecord(expr hclsyntax.Expression) bool {
	switch expr.(type) {
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr:
		return true
	}
	return false
}

// wrapped looks through yamlencode and the like.
func (r reader) wrapped(parent *outline.Node, key string, call *hclsyntax.FunctionCallExpr) *outline.Node {
	if isRecord(call.Args[0]) || strings.HasPrefix(r.text(call.Args[0]), "<<") {
		return r.add(parent, key, call.Args[0])
	}
	record := r.Record(parent, key, call.Range().Start.Byte)
	r.add(record, call.Name, call.Args[0])
	return record
}

func (r reader) valuesOf(exprs ...hclsyntax.Expression) (all []values.Expr) {
	for _, expr := range exprs {
		all = append(all, r.value(expr))
	}
	return all
}

func (r reader) value(expr hclsyntax.Expression) values.Expr {
	var value values.Expr
	switch x := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if value = (values.Literal{}); !x.Val.IsNull() {
			value = r.Literal(x.SrcRange.Start.Byte, x.SrcRange.End.Byte)
		}
	case *hclsyntax.TemplateExpr:
		if value = values.Concat(r.valuesOf(x.Parts...)); len(x.Parts) == 1 {
			value = r.value(x.Parts[0])
		}
	case *hclsyntax.TemplateWrapExpr:
		value = r.value(x.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		value = r.value(x.Expression)
	case *hclsyntax.ConditionalExpr:
		arms := r.valuesOf(x.FalseResult, x.TrueResult)
		value = values.Choice{Default: values.First(arms), Others: arms[1:]}
	case *hclsyntax.ScopeTraversalExpr:
		value = fields(values.Var{Path: []string{x.Traversal.RootName()}, At: x.SrcRange.Start.Byte}, x.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		value = fields(r.value(x.Source), x.Traversal)
	case *hclsyntax.IndexExpr:
		value = values.Field(r.value(x.Collection), r.value(x.Key))
	case *hclsyntax.FunctionCallExpr:
		args := r.valuesOf(x.Args...)
		if value = values.Call(x.Name, args...); x.Name == "lookup" && len(args) > 1 && values.Field(args[0], args[1]) != nil {
			value = values.First(append([]values.Expr{values.Field(args[0], args[1])}, args[2:]...))
		}
	}
	if value == nil {
		return values.Unknown(r.text(expr))
	}
	return value
}

func fields(of values.Expr, steps hcl.Traversal) values.Expr {
	for _, step := range steps {
		var field values.Expr
		switch step := step.(type) {
		case hcl.TraverseAttr:
			field = values.Literal{Text: step.Name}
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				field = values.Literal{Text: step.Key.AsString()}
			}
		}
		of = values.Field(of, field)
	}
	return of
}
