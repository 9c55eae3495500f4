package outline

import (
	"fmt"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
)

const (
	// maxDepth is several times the nesting of the deepest CRD schemas.
	maxDepth = 500
	// maxNodes is several times the keys of the largest bundles of CRDs.
	maxNodes = 2_000_000
)

// frame is a node that deeper lines belong to. Its level is three times its column:
// plus one for a list item, which may stand in the same column as its key, and
// minus one for the "---" of an embedded file, which holds the keys of its column.
type frame struct {
	node  *Node
	level int
	// block is the innermost block scalar that the node is, or stands in.
	block *Node
}

// anchor is a name within a block scalar, or outside of all.
type anchor struct {
	block *Node
	name  string
}

type parser struct {
	file *source.File
	text string
	line source.Line
	last int // the number of the last line to read
	pos  int
	end  int // of the line

	outline Outline
	stack   []frame
	anchors map[anchor]*Node
	// absent has the ends of template comments that the rest of the file lacks.
	absent map[string]bool
	// hasMetadata is set once the document has a top-level metadata key.
	hasMetadata bool
	err         *source.LineError
}

// Parse reads the file's outline. Only a file past a limit is an error, and its
// outline is empty.
func Parse(file *source.File) (Outline, error) { return parse(file, 1, file.LineCount()) }

func parse(file *source.File, first, last int) (Outline, error) {
	p := &parser{file: file, text: file.Text, line: source.Line{Number: first - 1}, last: last, anchors: map[anchor]*Node{}, absent: map[string]bool{}}
	p.startDocument()
	for p.nextLine() {
		p.blockLine()
		if p.err != nil {
			return Outline{}, p.err
		}
	}
	p.outline.Finish()
	return p.outline, nil
}

func (p *parser) nextLine() bool {
	if p.line.Number >= p.last {
		return false
	}
	p.moveTo(p.file.Line(p.line.Number + 1))
	return true
}

func (p *parser) moveTo(line source.Line) {
	p.line, p.pos, p.end = line, line.Start, line.Start+len(line.Text)
}

func (p *parser) rest() string { return p.text[p.pos:p.end] }

// noBreakSpace comes with text that is pasted from a web page.
const noBreakSpace = "\u00a0"

func (p *parser) skipSpace() {
	for p.pos < p.end {
		switch {
		case isSpace(p.text[p.pos]):
			p.pos++
		case p.text[p.pos] == noBreakSpace[0] && strings.HasPrefix(p.rest(), noBreakSpace):
			p.pos += len(noBreakSpace)
		default:
			return
		}
	}
}

// at tells whether the rest of the line is word, alone or before a space.
func (p *parser) at(word string) bool {
	after, found := strings.CutPrefix(p.rest(), word)
	return found && (after == "" || isSpace(after[0]) || strings.HasPrefix(after, noBreakSpace))
}

func (p *parser) level() int { return 3 * (p.pos - p.line.Start) }

func (p *parser) startDocument() {
	document := &Node{}
	p.outline.Documents = append(p.outline.Documents, document)
	p.stack = append(p.stack[:0], frame{document, -2, nil})
	p.hasMetadata = false
	p.checkLimits(0)
}

func (p *parser) add(parent *Node, key string) *Node {
	node := p.outline.newNode(parent, p.pos, min(max(16+len(p.outline.Nodes)/2, 64), 2+max(p.last-p.line.Number, (p.end-p.pos)/16)))
	node.setKey(key)
	return node
}

func (p *parser) top() *frame { return &p.stack[len(p.stack)-1] }

// owner closes what stands at level or deeper, and returns what remains open.
func (p *parser) owner(level int) frame {
	for p.top().level >= level {
		p.stack = p.stack[:len(p.stack)-1]
	}
	return *p.top()
}

func (p *parser) open(level int, key string) frame {
	parent := p.owner(level)
	// A key cannot stand below one that has a value: a stray tab has shifted that one.
	if held := parent.node; key != "" && held.Key != "" && held.Value != "" && !strings.HasPrefix(held.Value, "{") {
		parent = p.owner(parent.level)
	}
	opened := frame{p.add(parent.node, key), level, parent.block}
	p.stack = append(p.stack, opened)
	p.checkLimits(len(p.stack))
	return opened
}

func (p *parser) checkLimits(depth int) {
	var limit string
	switch {
	case depth > maxDepth:
		limit = fmt.Sprint(maxDepth, " levels of nesting")
	case len(p.outline.Nodes)+len(p.outline.Documents) > maxNodes:
		limit = fmt.Sprint(maxNodes, " keys and items")
	default:
		return
	}
	p.err = &source.LineError{Line: p.line.Number, Message: "past the limit of " + limit + "; split the file, or list it under exclude in .bumper.yaml"}
}

func (p *parser) blockLine() {
	p.pos += p.line.Indent()
	p.skipSpace()
	if p.at("---") {
		if p.level() == 0 {
			p.startDocument()
		} else {
			p.open(p.level()-1, "") // the next document of an embedded file
		}
		p.pos += len("---")
	}
	if p.skipActions(); p.pos == p.end || p.text[p.pos] == '#' || p.level() == 0 && (p.at("...") || p.at("%YAML") || p.at("%TAG")) {
		return
	}
	var item frame
	for p.at("-") && p.err == nil {
		item = p.open(p.level()+1, "")
		p.pos++
		p.skipSpace()
		p.properties(item.node, false)
	}
	level := p.level()
	key, isKey := p.blockKey()
	switch {
	case isKey:
		p.splitDocuments(level, key)
		opened := p.open(level, key)
		if key != Schema || !p.readAsText(opened.node) {
			p.value(opened)
		}
	case item.node != nil:
		p.value(item)
	case p.atFlow(), strings.IndexByte("&!*", p.text[p.pos]) >= 0 && p.awaitsValue(p.owner(level)):
		p.value(p.owner(level))
	default:
		text := p.open(level, "")
		p.value(text)
		// In a block scalar a number is text, and quotes would be too.
		text.node.Plain = text.node.Plain && text.node.Parent != text.block
	}
}

// Schema is the key of a CRD's schema. Schemas are most of the YAML in many trees.
const Schema = source.SchemaKey

// readAsText makes one value of the lines below a key, unless a default in them may be an image.
func (p *parser) readAsText(node *Node) bool {
	last, end := p.line, p.end
	for indent := p.line.Indent(); last.Number < p.last; {
		next := p.file.Line(last.Number + 1)
		if text := next.Text[next.Indent():]; len(next.Text)-len(text) <= indent && text != "" {
			break
		} else if source.MayBeDefaultImage(text) {
			return false
		}
		last, end = next, next.Start+len(next.Text)
	}
	if strings.TrimSpace(p.rest()) != "" {
		return false
	}
	node.Value, node.Offset = p.text[p.pos:end], p.pos
	p.moveTo(last)
	return true
}

// awaitsValue tells whether a key or an item has had nothing yet, so that this line holds its value.
func (p *parser) awaitsValue(owner frame) bool {
	n := owner.node
	return n.Parent != nil && n != owner.block && n.Value == "" && n.alias == nil && len(n.Children) == 0
}

// splitDocuments parts the objects that code embeds with no "---" between them.
func (p *parser) splitDocuments(level int, key string) {
	if level > 0 {
		return
	}
	if p.hasMetadata && (key == "apiVersion" || key == "kind") && p.stack[0].node.Get(key) != nil {
		p.startDocument()
	}
	p.hasMetadata = p.hasMetadata || key == "metadata"
}

// blockKey consumes "key:" if the line goes on with one.
func (p *parser) blockKey() (string, bool) {
	start := p.pos
	p.properties(nil, false)
	if key, quoted := p.quoted(); quoted {
		if p.skipSpace(); strings.HasPrefix(p.rest(), ":") {
			p.pos++
			return key, true
		}
	} else if keyStart := p.pos; !p.atFlow() && !strings.HasPrefix(p.rest(), "#") {
		for p.pos < p.end && !isSpace(p.text[p.pos]) && (p.text[p.pos] != ':' || !p.at(":")) {
			p.pos += max(1, actionLength(p.rest()))
		}
		key := p.text[keyStart:p.pos]
		if p.skipSpace(); key != "" && p.at(":") {
			p.pos++
			return key, true
		}
	}
	p.pos = start
	return "", false
}

func (p *parser) value(owner frame) {
	p.skipSpace()
	p.properties(owner.node, false)
	if p.atFlow() {
		p.flow(owner, len(p.stack))
		return
	}
	start := p.pos
	if text, quoted := p.quoted(); quoted {
		if p.skipSpace(); p.pos == p.end || strings.ContainsAny(p.rest()[:1], "#,{") {
			owner.node.Value, owner.node.Offset, owner.node.Plain = text, start+1, false
			return
		}
		p.pos = start
	}
	if text := p.plain(false); isBlockHeader(text) {
		p.top().block, owner.node.Block = owner.node, text[0]
	} else {
		p.setPlain(owner.node, text, start)
	}
}

func isBlockHeader(text string) bool {
	return text != "" && (text[0] == '|' || text[0] == '>') && strings.Trim(text[1:], "+-0123456789") == ""
}
