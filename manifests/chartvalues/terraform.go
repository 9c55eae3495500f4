package chartvalues

import (
	"path"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	hclreader "github.com/bumper/bumper/manifests/internal/languages/hcl"
	"github.com/bumper/bumper/manifests/internal/source"
)

// terraform turns what is literal in one file into nodes.
type terraform struct {
	tree *source.Tree
	file *source.File
}

func (r *Reader) parseTerraform(file *source.File) parsed {
	if hclreader.CheckLimits(file) != nil {
		return parsed{}
	}
	syntax, faults := hclsyntax.ParseConfig([]byte(source.Normalize(file.Text)), "", hcl.InitialPos)
	body, ok := syntax.Body.(*hclsyntax.Body)
	if faults.HasErrors() || !ok {
		return parsed{}
	}
	return parsed{[]*node{terraform{r.tree, file}.body(body)}, true}
}

func (t terraform) at(place hcl.Range) *node { return &node{file: t.file.Path, line: place.Start.Line} }

// body has a list for each type of block.
func (t terraform) body(body *hclsyntax.Body) *node {
	n := t.at(body.SrcRange)
	n.keys = map[string]*node{}
	for name, attribute := range body.Attributes {
		n.keys[name] = t.value(attribute.Expr)
	}
	for _, block := range body.Blocks {
		if n.keys[block.Type] == nil {
			n.keys[block.Type] = t.at(block.TypeRange)
		}
		n.keys[block.Type].items = append(n.keys[block.Type].items, t.body(block.Body))
	}
	return n
}

func (t terraform) value(expr hclsyntax.Expression) *node {
	n := t.at(expr.Range())
	switch x := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		n.keys = map[string]*node{}
		for _, item := range x.Items {
			n.keys[t.value(item.KeyExpr).text()] = t.value(item.ValueExpr)
		}
		return n
	case *hclsyntax.TupleConsExpr:
		n.items = make([]*node, len(x.Exprs))
		for i, item := range x.Exprs {
			n.items[i] = t.value(item)
		}
		return n
	case *hclsyntax.TemplateWrapExpr:
		return t.value(x.Wrapped)
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range x.Parts {
			text.WriteString(t.value(part).text())
		}
		n = n.withText(text.String())
		n.isBlock = expr.Range().End.Line > n.line
		return n
	case *hclsyntax.FunctionCallExpr:
		return t.call(x)
	case *hclsyntax.ObjectConsKeyExpr:
		if word := hcl.ExprAsKeyword(x.Wrapped); word != "" {
			return n.withText(word)
		}
		return t.value(x.Wrapped)
	case *hclsyntax.LiteralValueExpr:
		return literal(n, x.Val)
	}
	return n.withText(unknown)
}

func literal(n *node, value cty.Value) *node {
	switch {
	case value.IsNull():
		return n
	case value.Type() == cty.String:
		return n.withText(value.AsString())
	case value.Type() == cty.Bool:
		n.scalar, n.written = value.True(), strconv.FormatBool(value.True())
		return n
	case value.Type() == cty.Number:
		n.scalar, _ = value.AsBigFloat().Float64()
		n.written = value.AsBigFloat().Text('g', -1)
		return n
	}
	return n.withText(unknown)
}

func (t terraform) call(call *hclsyntax.FunctionCallExpr) *node {
	switch {
	case len(call.Args) == 0:
	case call.Name == "yamlencode", call.Name == "jsonencode":
		return t.value(call.Args[0])
	case call.Name == "file", call.Name == "templatefile":
		// The name starts at path.module, or in the module's folder.
		name := path.Join(path.Dir(t.file.Path), strings.TrimPrefix(t.value(call.Args[0]).text(), unknown))
		if file, _ := t.tree.Read(name); file != nil {
			return (&node{file: name, line: 1}).withText(file.Text)
		}
	}
	return t.at(call.Range()).withText(unknown)
}
