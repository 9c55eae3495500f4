package outline

import (
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Program is the outline of a file in another language than YAML. Its reader adds a
// node for each variable, field, argument and word, so that what is found in YAML is
// found here too.
type Program struct {
	Outline
	File        *source.File
	Definitions []Definition
}

// The keys of a node for the file that a shell command's output goes to.
const (
	Overwrite = ">"
	Append    = ">>"
)

// Definition gives a variable the value of a node.
type Definition struct {
	Name string
	Node *Node
	// From and To are the offsets between which it is in scope. To is 0 for the whole file.
	From, To int
	// IsOrdered is set where an assignment replaces those above it, and IsConditional
	// where it may not run.
	IsOrdered, IsConditional bool
	// InTable is set in the branch for one of several versions.
	InTable bool
	// IsShared is set when other files can use it.
	IsShared bool
	// For is the file or folder to which it is passed, if it is not for its own file.
	For string
}

// NewRoot adds a document.
func (p *Program) NewRoot() *Node {
	p.Documents = append(p.Documents, &Node{})
	return p.Documents[len(p.Documents)-1]
}

// Record adds a node for others to go below. A list's item has no key.
func (p *Program) Record(parent *Node, key string, offset int) *Node {
	node := p.newNode(parent, offset, 8+len(p.Nodes)/4)
	node.Key = key
	return node
}

// Value adds a node for the expression between two offsets.
func (p *Program) Value(parent *Node, key string, start, end int, expr values.Expr) *Node {
	node := p.Record(parent, key, start)
	node.Value, node.Expr = p.File.Text[start:end], expr
	if literal, ok := expr.(values.Literal); ok && literal.File != nil {
		node.Value, node.Offset = literal.Text, literal.Offset
	}
	return node
}

// Embed reads some lines as YAML, below a record.
func (p *Program) Embed(parent *Node, first, last int) {
	embedded, _ := parse(p.File, first, last) // past a limit it is empty, as for any code
	for _, document := range embedded.Documents {
		if len(embedded.Documents) > 1 {
			parent.Children, document.Parent = append(parent.Children, document), parent
			continue
		}
		for _, child := range document.Children {
			parent.Children, child.Parent = append(parent.Children, child), parent
		}
	}
	p.Nodes = append(p.Nodes, embedded.Nodes...)
}

// Literal is the file's text between two offsets.
func (p *Program) Literal(start, end int) values.Expr {
	return values.Literal(values.Span(p.File, start, end))
}

// Define adds a definition.
func (p *Program) Define(d Definition) { p.Definitions = append(p.Definitions, d) }
