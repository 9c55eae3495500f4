// Package outline reads the shape of YAML and JSON, also where template actions
// or plain mistakes keep a real parser from accepting it.
//
// It differs from a parser on purpose:
//
//   - It decodes nothing. A value is a slice of one line, with its escapes, so that
//     an edit can replace just its bytes. Of a scalar that goes on over several lines,
//     each line is read by itself.
//   - The lines of a block scalar are read as YAML too, with anchors of their own,
//     since they are often a manifest.
//   - Keys match in any letter case, and the first of two equal keys wins. Outside
//     brackets, a key with a space needs quotes, so that a sentence is no key. Keys
//     after "?" are not read, nor is an alias of a key.
//   - A list of one scalar reads as that scalar, an empty string as no value, and
//     [a: b] as {a: b}.
//   - The schema of a CRD is one text, unless a default in it may be an image.
//   - Aliases are followed and never expanded. Chains and lists of merges are bounded.
//   - {{…}}, {%…%} and ${…} are text that may hold any character. Template comments
//     are skipped, and so are // comments inside brackets.
//   - Tabs and no-break spaces indent. An open bracket ends where the indentation
//     does, and a second top-level apiVersion or kind starts a document.
package outline

import (
	"slices"
	"sort"
	"strings"

	"github.com/bumper/bumper/manifests/internal/values"
)

// maxMergeDepth bounds a chain of "<<" keys. Aliases are never expanded.
const maxMergeDepth = 8

const wideMapping = 64

// Node is a document, a key, a list item or a line of text. The lines of a
// block scalar are its children, so a manifest inside a manifest is read too.
// All methods accept a nil Node.
type Node struct {
	Key      string
	Value    string // without its quotes
	Offset   int    // of Value
	Anchor   string
	Parent   *Node
	Children []*Node
	// Expr is what a program's reader makes of Value. In YAML it is nil, and Value a template.
	Expr values.Expr
	// Plain is set when Value is a whole scalar with no quotes.
	Plain bool
	// Block is the | or > that starts a block scalar.
	Block byte
	// IsCommand is set when the children are the words of a shell command.
	IsCommand bool

	alias *Node
	merge *Node // the "<<" child
	// byKey, in lower case, is kept once a search of Children would be slow.
	byKey map[string]*Node
}

// Outline is the documents of one file.
type Outline struct {
	Documents []*Node
	// Nodes holds every node but the documents, in the order of the file.
	Nodes []*Node
	// spare has nodes that are allocated together, and not used yet.
	spare []Node
}

// newNode adds a child. expected guesses how many more there will be.
func (o *Outline) newNode(parent *Node, offset, expected int) *Node {
	const mostSpare = 1024
	if len(o.spare) == 0 {
		o.spare = slices.Grow([]Node(nil), min(expected, mostSpare))
		o.spare = o.spare[:cap(o.spare)]
		// By itself append grows a long list by a quarter, and so copies it five times over.
		if cap(o.Nodes)-len(o.Nodes) < len(o.spare) {
			o.Nodes = slices.Grow(o.Nodes, max(len(o.Nodes), len(o.spare)))
		}
	}
	node := &o.spare[0]
	node.Offset, node.Parent, o.spare = offset, parent, o.spare[1:]
	parent.Children, o.Nodes = append(parent.Children, node), append(o.Nodes, node)
	return node
}

// At returns the node whose value holds offset, or nil.
func (o *Outline) At(offset int) *Node {
	after := sort.Search(len(o.Nodes), func(i int) bool { return o.Nodes[i].Offset > offset })
	if after > 0 {
		if node := o.Nodes[after-1]; offset < node.Offset+len(node.Value) {
			return node
		}
	}
	return nil
}

// Get follows keys down from n, in any letter case, through aliases and merges.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.child(key, maxMergeDepth)
	}
	return n
}

func (n *Node) child(key string, depth int) *Node {
	if n = n.resolved(); n == nil {
		return nil
	}
	if child := n.ownChild(key); child != nil {
		return child
	}
	if n.merge == nil || depth == 0 {
		return nil
	}
	mappings := n.merge.merged()
	if len(mappings) > 1 {
		depth = 1 // lists of lists of merges would multiply
	}
	for _, mapping := range mappings[:min(len(mappings), maxMergeDepth)] {
		if found := mapping.child(key, depth-1); found != nil {
			return found
		}
	}
	return nil
}

// merged returns the mappings that a "<<" key brings in.
func (n *Node) merged() []*Node {
	if items := n.Items(); len(items) > 0 && items[0].Key == "" {
		return items
	}
	return []*Node{n}
}

func (n *Node) setKey(key string) {
	if n.Key = key; key == "<<" {
		n.Parent.merge = n
	}
}

func (n *Node) ownChild(key string) *Node {
	if n.byKey != nil {
		return n.byKey[strings.ToLower(key)]
	}
	for _, child := range n.Children {
		if len(child.Key) == len(key) && strings.EqualFold(child.Key, key) {
			return child
		}
	}
	return nil
}

func (n *Node) indexKeys() {
	if len(n.Children) <= wideMapping {
		return
	}
	n.byKey = map[string]*Node{}
	for _, child := range slices.Backward(n.Children) {
		n.byKey[strings.ToLower(child.Key)] = child
	}
}

// First returns the child under the first of the keys that n has.
func (n *Node) First(keys ...string) *Node {
	for _, key := range keys {
		if child := n.Get(key); child != nil {
			return child
		}
	}
	return nil
}

func (n *Node) resolved() *Node {
	if n != nil && n.alias != nil {
		return n.alias
	}
	return n
}

// Scalar returns the node that holds n's text: n itself, its anchor, or the one
// line below it. It is nil when the value is empty, null or a collection.
func (n *Node) Scalar() *Node {
	if n = n.resolved(); n == nil {
		return nil
	}
	if n.Value == "" && len(n.Children) == 1 && n.Children[0].Key == "" {
		n = n.Children[0]
	}
	if n.Value == "" || n.Plain && (n.Value == "~" || strings.EqualFold(n.Value, "null")) {
		return nil
	}
	return n
}

// Text returns the text of n's scalar.
func (n *Node) Text() string {
	if scalar := n.Scalar(); scalar != nil {
		return scalar.Value
	}
	return ""
}

// Items returns n's children.
func (n *Node) Items() []*Node {
	if n = n.resolved(); n == nil {
		return nil
	}
	return n.Children
}

// Entries returns the keys of a mapping, with those that it merges in, as often as it does.
func (n *Node) Entries() (entries []*Node) {
	for _, child := range n.Items() {
		candidates := []*Node{child}
		if child.Key == "<<" {
			candidates = nil
			for _, mapping := range child.merged() {
				candidates = append(candidates, mapping.Items()...)
			}
		}
		for _, entry := range candidates {
			if entry.Key != "" && n.Get(entry.Key) == entry {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// Label returns n's key.
func (n *Node) Label() string {
	if n == nil {
		return ""
	}
	return n.Key
}

// Up returns the nearest ancestor that has a key.
func (n *Node) Up() *Node {
	for n != nil {
		if n = n.Parent; n != nil && n.Key != "" {
			return n
		}
	}
	return nil
}

// Is tells whether n's key is one of keys, in any letter case.
func (n *Node) Is(keys ...string) bool {
	if n == nil {
		return false
	}
	for _, key := range keys {
		if len(n.Key) == len(key) && strings.EqualFold(n.Key, key) {
			return true
		}
	}
	return false
}

// Under returns the nearest ancestor whose key is one of keys.
func (n *Node) Under(keys ...string) *Node {
	for n = n.Up(); n != nil && !n.Is(keys...); {
		n = n.Up()
	}
	return n
}

// Object returns the Kubernetes object that n is part of, or nil.
func (n *Node) Object() *Node {
	for ; n != nil; n = n.Parent {
		if n.Get("kind") != nil && n.Get("metadata") != nil {
			return n
		}
	}
	return nil
}

// Name returns the name of a Kubernetes object.
func (n *Node) Name() string { return n.Get("metadata", "name").Text() }

// IsAlias tells whether n only repeats an anchored value.
func (n *Node) IsAlias() bool { return n != nil && n.alias != nil }

// Previous returns the sibling before n.
func (n *Node) Previous() *Node {
	if n == nil || n.Parent == nil {
		return nil
	}
	siblings := n.Parent.Children
	if index := sort.Search(len(siblings), func(i int) bool { return siblings[i].Offset >= n.Offset }); index > 0 {
		return siblings[index-1]
	}
	return nil
}

// Document returns the root above n.
func (n *Node) Document() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// First returns the first document that is not empty.
func (o *Outline) First() *Node {
	for _, document := range o.Documents {
		if len(document.Children) > 0 {
			return document
		}
	}
	return nil
}

// Finish makes wide records quick to search.
func (o *Outline) Finish() {
	for _, node := range o.Documents {
		node.indexKeys()
	}
	for _, node := range o.Nodes {
		node.indexKeys()
	}
}
