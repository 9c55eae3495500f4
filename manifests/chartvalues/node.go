package chartvalues

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests/internal/source"
)

const (
	// maxNodes and maxDepth bound one file once its aliases are expanded.
	maxNodes = 500_000
	maxDepth = 200
	// unknown stands for what only a template or a program can work out.
	unknown = "$(unknown)"
)

// node is a decoded value and the place where it is written. Its methods accept nil.
type node struct {
	file   string
	line   int
	parent *node

	keys  map[string]*node // not nil for a mapping
	items []*node          // not nil for a list
	// scalar is a string, a number, a boolean or nil, and written its spelling.
	scalar  any
	written string
	isBlock bool // its text starts on the line below
}

func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		if n == nil {
			return nil
		}
		n = n.keys[key]
	}
	return n
}

func (n *node) text() string {
	if n == nil || n.scalar == nil {
		return ""
	}
	return n.written
}

func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	return n.items
}

// walk yields n and all below it, in a fixed order.
func (n *node) walk(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, key := range slices.Sorted(maps.Keys(n.keys)) {
		if !n.keys[key].walk(yield) {
			return false
		}
	}
	return !slices.ContainsFunc(n.items, func(item *node) bool { return !item.walk(yield) })
}

func below(roots []*node) iter.Seq[*node] {
	return func(yield func(*node) bool) { (&node{items: roots}).walk(yield) }
}

// object returns the Kubernetes object that n is part of, or nil.
func (n *node) object() *node {
	for n != nil && (n.get("kind") == nil || n.get("metadata") == nil) {
		n = n.parent
	}
	return n
}

// withText returns a string that stands where n does.
func (n *node) withText(text string) *node {
	return &node{file: n.file, line: n.line, parent: n.parent, scalar: text, written: text}
}

var (
	errNotLiteral = errors.New("not plain YAML")
	// controlLine is a line that holds only actions of Go, Jinja or Terraform templates.
	controlLine = regexp.MustCompile(`(?m)^[ \t]*(?:(?:\{\{.*\}\}|\{%.*%\}|\{#.*#\}|%\{.*\})[ \t]*)+$`)
	action      = regexp.MustCompile(`\{\{.*?\}\}|\$\{.*?\}`)
)

// parse reads the documents of a text that starts below the line above. Of a template
// it reads what is literal, and isWhole is then false.
func parse(file string, above int, text string) (documents []*node, isWhole bool) {
	text = source.Normalize(text)
	documents, err := decode(file, above, text)
	if err != nil {
		documents, _ = decode(file, above, action.ReplaceAllLiteralString(controlLine.ReplaceAllString(text, ""), unknown))
	}
	return documents, err == nil
}

// parse reads the YAML in a string.
func (n *node) parse() (documents []*node, isWhole bool) {
	switch {
	case n == nil:
		return nil, true
	case n.isBlock:
		return parse(n.file, n.line, n.text())
	}
	return parse(n.file, n.line-1, n.text())
}

// decode returns the documents before a fault too.
func decode(file string, above int, text string) (documents []*node, _ error) {
	decoder, c := yaml.NewDecoder(strings.NewReader(text)), converter{file: file, above: above}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		root := c.convert(document.Content[0], nil, 0)
		if c.err != nil {
			return documents, c.err
		}
		documents = append(documents, root)
	}
}

type converter struct {
	file         string
	above, count int
	err          error
}

func (c *converter) convert(from *yaml.Node, parent *node, depth int) *node {
	n := &node{file: c.file, line: c.above + from.Line, parent: parent}
	if c.count++; c.count > maxNodes || depth > maxDepth {
		c.err = errNotLiteral
	}
	switch from = cmp.Or(from.Alias, from); {
	case c.err != nil:
	case from.Kind == yaml.MappingNode:
		c.mapping(n, from, depth)
	case from.Kind == yaml.SequenceNode:
		n.items = make([]*node, len(from.Content))
		for i, item := range from.Content {
			n.items[i] = c.convert(item, n, depth+1)
		}
	default:
		n.scalar, n.written, n.isBlock = scalarOf(from), from.Value, from.Style&yaml.LiteralStyle != 0
	}
	return n
}

func (c *converter) mapping(n *node, from *yaml.Node, depth int) {
	n.keys = map[string]*node{}
	for pair := range slices.Chunk(from.Content, 2) {
		key, value := cmp.Or(pair[0].Alias, pair[0]), c.convert(pair[1], n, depth+1)
		switch {
		case key.Kind != yaml.ScalarNode: // {{ .Value }} reads so
			c.err = errNotLiteral
		case key.Tag != "!!merge":
			n.keys[key.Value] = value
		default:
			for _, merged := range append(value.items, value) {
				for name, child := range merged.keys {
					if n.keys[name] == nil {
						n.keys[name], child.parent = child, n
					}
				}
			}
		}
	}
}

// scalarOf reads YAML 1.1, as Helm does, and gives only what JSON has.
func scalarOf(from *yaml.Node) any {
	var isOn bool
	var value any
	if from.Style == 0 && from.Tag == "!!str" && from.Decode(&isOn) == nil {
		return isOn
	}
	if !slices.Contains([]string{"!!null", "!!bool", "!!int", "!!float"}, from.Tag) || from.Decode(&value) != nil {
		return from.Value
	}
	if number, ok := value.(float64); ok && (math.IsNaN(number) || math.IsInf(number, 0)) {
		return from.Value
	}
	return value
}
