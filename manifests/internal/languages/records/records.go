// Package records reads the keys and strings of any language that has brackets and quotes: TypeScript,
// C#, Java, Jsonnet, Ruby, CUE, Nix, TOML and the like. It knows no grammar. A key is a name or a string
// before a colon or an equals sign, and a bracket holds a record.
package records

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

var (
	openers     = []string{"{", "[", "("}
	closers     = []string{"}", "]", ")"}
	assignments = []string{"=", ":=", "?=", "??=", "||="}
	colons      = []string{":", "=>", "::", "+:", "+::", "?:"}
	// joiners carry a value on to the next line, whether they end one line or start the next.
	joiners = []string{".", "?.", "+", "??", "||", "?", ":", "=", "=>", "|", "&"}
	// declarers start a variable, whose colon is followed by its type.
	declarers = []string{"const", "let", "var", "val", "static", "readonly", "public", "private", "protected"}
)

type reader struct {
	*outline.Program
	tokens []token
	at     int
	// unclosed is the first bracket that the file does not close.
	unclosed       *token
	holdsManifests bool
}

// Read adds the file to the program.
func Read(p *outline.Program) error {
	if err := p.File.CheckBrackets(); err != nil {
		return err
	}
	r := &reader{Program: p, tokens: tokensOf(p.File, 0, len(p.File.Text)), holdsManifests: p.File.HoldsManifests()}
	root := p.NewRoot()
	for table := root; r.peek(0).kind != endOfFile; {
		if keys := r.tableHeader(); keys != nil {
			table = r.Record(r.recordAt(root, keys[:len(keys)-1]), keys[len(keys)-1].text, keys[len(keys)-1].start)
		}
		r.statement(table, 0)
		r.at++
	}
	if r.unclosed != nil {
		return &source.LineError{Line: p.File.LineAt(r.unclosed.start).Number, Message: "this " + r.unclosed.text + " is not closed"}
	}
	return nil
}

// ReadPart adds one statement that the file's own reader cannot parse, below a record. It defines nothing.
func ReadPart(p *outline.Program, parent *outline.Node, start, end int) {
	r, defined := &reader{Program: p, tokens: tokensOf(p.File, start, end), holdsManifests: true}, len(p.Definitions)
	r.value(parent, "", 1)
	p.Definitions = p.Definitions[:defined]
}

func (r *reader) peek(ahead int) token {
	if at := r.at + ahead; at >= 0 && at < len(r.tokens) {
		return r.tokens[at]
	}
	return token{start: len(r.File.Text), end: len(r.File.Text)}
}

// tableHeader reads TOML's [a.b] or [[a.b]].
func (r *reader) tableHeader() (keys []token) {
	if !r.peek(0).is("[") || !strings.EqualFold(path.Ext(r.File.Path), ".toml") {
		return nil
	}
	for ; r.peek(0).kind > endOfLine; r.at++ {
		if r.peek(0).kind != sign {
			keys = append(keys, r.peek(0))
		}
	}
	return keys
}

// recordAt follows keys down, and adds the records that are missing. One that was just written is
// taken up again, as in image.repository = … and then image.tag = ….
func (r *reader) recordAt(parent *outline.Node, keys []token) *outline.Node {
	for _, key := range keys {
		if last := len(parent.Children) - 1; last >= 0 && parent.Children[last].Key == key.text && parent.Children[last].Value == "" {
			parent = parent.Children[last]
		} else {
			parent = r.Record(parent, key.text, key.start)
		}
	}
	return parent
}

// opensBlock is true of a bracket, and of Ruby's do at the end of a line.
func (r *reader) opensBlock() bool {
	isDo := r.peek(0).kind == word && r.peek(0).text == "do" && r.peek(1).kind == endOfLine && r.peek(2).text != "{"
	return isDo || r.peek(0).is(openers...)
}

// block reads from an opener to past its closer. Any closer will do, so that one slip spoils little.
func (r *reader) block(record *outline.Node, depth int) {
	opener, firstDefinition := r.peek(0), len(r.Definitions)
	isClosed := func() bool {
		next := r.peek(0)
		if opener.kind == word && next.kind != endOfLine {
			return r.File.LineAt(next.start).Indent() <= r.File.LineAt(opener.start).Indent() && r.peek(-1).kind == endOfLine
		}
		return next.is(closers...)
	}
	for r.at++; !isClosed() && r.peek(0).kind != endOfFile; {
		if r.statement(record, depth+1); opener.kind == word || !r.peek(0).is(closers...) {
			r.at++
		}
	}
	if r.peek(0).kind == endOfFile && opener.kind == sign {
		r.unclosed = &opener
	}
	for i := firstDefinition; i < len(r.Definitions); i++ {
		if d := &r.Definitions[i]; d.To == 0 {
			d.From, d.To, d.IsShared = opener.start, r.peek(0).end, false
		}
	}
	r.at++
}

// endsEntry is true at a comma, a closer, or the end of a line that does not go on.
func (r *reader) endsEntry() bool {
	switch next := r.peek(0); next.kind {
	case endOfFile:
		return true
	case endOfLine:
		opensOnNextLine := r.peek(1).is("{") && (r.peek(-1).kind == word || r.peek(-1).is(")"))
		startsSymbol := r.peek(1).is(":") && r.peek(1).end == r.peek(2).start
		return !r.peek(-1).is(joiners...) && (!r.peek(1).is(joiners...) || startsSymbol) && !opensOnNextLine
	default:
		return next.is(",", ";") || next.is(closers...)
	}
}

// statement gives the arguments of a call without brackets a record of their own, as in install chart: "a", version: "1".
func (r *reader) statement(parent *outline.Node, depth int) {
	first, second, third := r.peek(0), r.peek(1), r.peek(2)
	hasArgument := second.kind == word && third.is(":") || second.kind == text && third.is(",") || second.is(":") && first.end < second.start && second.end == third.start
	if isCall := r.peek(-1).kind <= endOfLine && first.kind == word && hasArgument && !slices.Contains(declarers, first.text); !isCall {
		r.entry(parent, depth)
		return
	}
	call := r.Record(parent, "", first.start)
	for r.entry(call, depth); r.peek(0).is(","); r.entry(call, depth) {
		if r.at++; r.peek(0).kind == endOfLine {
			r.at++
		}
	}
}

// entry reads one key with its value, or one statement, up to what ends it.
func (r *reader) entry(parent *outline.Node, depth int) {
	keys, isVariable := r.keys()
	key := ""
	if last := len(keys) - 1; last >= 0 {
		parent, key = r.recordAt(parent, keys[:last]), keys[last].text
	}
	count := len(parent.Children)
	r.value(parent, key, depth)
	if len(parent.Children) > count && len(keys) == 1 && (isVariable || depth == 0) {
		r.Define(outline.Definition{Name: key, Node: parent.Children[count], IsShared: true})
	}
}

// keys reads what stands before a value: a.b =, a: b:, or const a: Type =. It reads nothing if there is no key.
func (r *reader) keys() (keys []token, isVariable bool) {
	var name []token
	isDeclared := false
	for start := r.at; ; r.at++ {
		switch next := r.peek(0); {
		case next.kind == word || next.kind == text:
			if !r.peek(-1).is(".") {
				name = nil
			}
			name, isDeclared = append(name, next), isDeclared || len(keys) == 0 && slices.Contains(declarers, next.text)
		case next.is(colons...) && len(name) > 0 && r.peek(-1).kind != sign && !r.isPathSeparator():
			if !isDeclared || len(keys) == 0 {
				keys = append(keys, name...)
			}
			name, start = nil, r.at+1
		case next.is(assignments...) && len(keys)+len(name) > 0:
			if r.at++; len(keys) > 0 {
				return keys, true // what stood between was a type
			}
			return withoutReceiver(name), true
		case next.is(".", "<", ">", "&", "|", "@", ":", "!"):
		case next.is("[") && r.peek(1).is("]") && r.peek(-1).kind == word:
			r.at++
		default:
			r.at = start
			return keys, false
		}
	}
}

// isPathSeparator tells the :: of Rust and Ruby from Jsonnet's, which a space follows.
func (r *reader) isPathSeparator() bool {
	return r.peek(0).is("::") && r.peek(0).end == r.peek(1).start
}

func withoutReceiver(name []token) []token {
	if len(name) > 1 && slices.Contains([]string{"this", "self", "$", "exports"}, name[0].text) {
		return name[1:]
	}
	return name
}
