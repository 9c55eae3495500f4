// Package shell reads the assignments and commands of a script: a whole file, or one
// inside a Dockerfile, a Makefile or YAML.
package shell

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	// looseContinuation has spaces after its backslash.
	looseContinuation = regexp.MustCompile(`\\[ \t]+\n`)
	versionPattern    = regexp.MustCompile(`\d\.[\d*]`)
)

// parsers are used again, since one is larger than most scripts in YAML or in a Makefile.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

type reader struct {
	*outline.Program
	root       *outline.Node
	start, end int
	isFile     bool
}

// Read adds a file that is one script.
func Read(p *outline.Program) error {
	if err := p.File.CheckBrackets(); err != nil {
		return err
	}
	return (&reader{Program: p, isFile: true}).read(0, p.File.Unix())
}

// ReadPart adds the script at an offset, whose variables are its own. text is that part of
// the file, with what is not for the shell overwritten. One that does not parse is passed
// over: it may be in another language.
func ReadPart(p *outline.Program, start int, text []byte) {
	_ = (&reader{Program: p}).read(start, text)
}

func (r *reader) read(start int, text []byte) error {
	r.start, r.end = start, start+len(text)
	if !r.isFile || bytes.Contains(text, []byte("{{")) || bytes.Contains(text, []byte("{%")) {
		text = bytes.Clone(text)
		template.Mask(text)
	}
	if bytes.Contains(text, []byte("<<")) {
		unindentEnds(text)
	}
	if bytes.Contains(text, []byte("\\ ")) {
		text = looseContinuation.ReplaceAllFunc(text, func(gap []byte) []byte { return append(bytes.Repeat([]byte(" "), len(gap)-2), '\\', '\n') })
	}
	parser := parsers.Get().(*syntax.Parser) //nolint:forcetypeassert // the pool holds nothing else
	defer parsers.Put(parser)
	script, err := parser.Parse(bytes.NewReader(text), "")
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		return &source.LineError{Line: r.File.LineAt(r.offset(fault.Pos)).Number, Message: fault.Text}
	} else if err != nil {
		return err
	}
	r.root = r.NewRoot()
	r.walk(script, outline.Definition{IsOrdered: true, IsShared: r.isFile})
	return nil
}

// unindentEnds moves the word that ends a here-document to its line's start, since YAML indents a script.
func unindentEnds(text []byte) {
	for line := range bytes.SplitSeq(text, []byte("\n")) {
		word := bytes.Trim(line, " \t")
		if len(word) > 1 && !bytes.ContainsFunc(word, func(c rune) bool { return c != '_' && (c < 'A' || c > 'Z') }) {
			for i := copy(line, word); i < len(line); i++ {
				line[i] = '\n'
			}
		}
	}
}

func (r *reader) offset(pos syntax.Pos) int { return min(r.start+int(pos.Offset()), r.end) }

// walk reads all below a node. like has the properties of the definitions there.
func (r *reader) walk(within syntax.Node, like outline.Definition) {
	syntax.Walk(within, func(node syntax.Node) bool {
		inner := like
		switch n := node.(type) {
		case *syntax.Assign:
			r.assign(n, like)
		case *syntax.CallExpr:
			r.words(r.root, "", n.Args).IsCommand = true
		case *syntax.ForClause:
			r.loop(n)
		case *syntax.Redirect:
			r.hereDocument(n.Hdoc)
			if n.Op == syntax.RdrOut || n.Op == syntax.AppOut {
				r.word(r.root, n.Op.String(), n.Word)
			}
		case *syntax.CaseItem:
			inner.IsConditional = true
			inner.InTable = like.InTable || versionPattern.MatchString(r.text(n.Patterns[0]))
		case *syntax.IfClause, *syntax.BinaryCmd:
			inner.IsConditional = true
		case *syntax.DeclClause:
			inner.IsShared = like.IsShared && n.Variant.Value != "local"
		}
		if node != within && inner != like {
			r.walk(node, inner)
			return false
		}
		return true
	})
}

func (r *reader) text(n syntax.Node) string {
	return r.File.Text[r.offset(n.Pos()):max(r.offset(n.Pos()), r.offset(n.End()))]
}

func (r *reader) assign(a *syntax.Assign, d outline.Definition) {
	switch {
	case a.Name == nil || a.Append && a.Array == nil:
		return
	case a.Array != nil:
		d.Node = r.Record(r.root, a.Name.Value, r.offset(a.Pos()))
		for _, element := range a.Array.Elems {
			key := ""
			if element.Index != nil {
				key = strings.Trim(r.text(element.Index), `"'`)
			}
			r.word(d.Node, key, element.Value)
		}
	case a.Index != nil:
		r.word(r.Record(r.root, a.Name.Value, r.offset(a.Pos())), strings.Trim(r.text(a.Index), `"'`), a.Value)
	default:
		d.Node = r.word(r.root, a.Name.Value, a.Value)
	}
	if d.Name, d.From, d.To = a.Name.Value, r.start, r.end; d.Node != nil {
		r.Define(d)
	}
}

// loop gives its variable each of the words, within the loop.
func (r *reader) loop(clause *syntax.ForClause) {
	iteration, isOverWords := clause.Loop.(*syntax.WordIter)
	if !isOverWords {
		return
	}
	var each values.Each
	for _, word := range r.words(r.root, iteration.Name.Value, iteration.Items).Children {
		each = append(each, word.Expr)
	}
	variable := &outline.Node{Value: iteration.Name.Value, Offset: r.offset(iteration.Name.Pos()), Expr: each}
	r.Define(outline.Definition{Name: variable.Value, Node: variable, From: r.offset(clause.DoPos), To: r.offset(clause.End())})
}

func (r *reader) words(parent *outline.Node, key string, words []*syntax.Word) *outline.Node {
	if len(words) == 0 {
		return &outline.Node{}
	}
	record := r.Record(parent, key, r.offset(words[0].Pos()))
	for _, word := range words {
		r.word(record, "", word)
	}
	return record
}

func (r *reader) word(parent *outline.Node, key string, word *syntax.Word) *outline.Node {
	if word == nil {
		return nil
	}
	start := r.offset(word.Pos())
	return r.Value(parent, key, start, start+len(r.text(word)), r.value(word.Parts))
}

// value drops the quotes, and leaves variables to the reader of templates.
func (r *reader) value(parts []syntax.WordPart) values.Expr {
	var joined values.Concat
	for _, part := range parts {
		start := r.offset(part.Pos())
		span := values.Span(r.File, start, start+len(r.text(part)))
		switch part := part.(type) {
		case *syntax.DblQuoted:
			joined = append(joined, r.value(part.Parts))
		case *syntax.SglQuoted:
			if quote := strings.IndexByte(span.Text, '\''); quote >= 0 && quote < len(span.Text)-1 {
				joined = append(joined, template.Parse(span.Slice(quote+1, len(span.Text)-1)))
			}
		case *syntax.Lit, *syntax.ParamExp:
			joined = append(joined, template.Parse(span))
		default:
			joined = append(joined, commandOutput(span.Text))
		}
	}
	if len(joined) == 1 {
		return joined[0]
	}
	return joined
}

// commandOutput is unknown, but its name shows that what mktemp gives is no folder of the tree.
func commandOutput(command string) values.Expr {
	if strings.Contains(command, "mktemp") {
		return values.Unknown("mktemp")
	}
	return values.Unknown("a command")
}

// hereDocument adds the lines that are one word, as in a list of images.
func (r *reader) hereDocument(body *syntax.Word) {
	if body == nil {
		return
	}
	at := r.offset(body.Pos())
	for line := range strings.Lines(r.text(body)) {
		if word := strings.TrimSpace(line); word != "" && !strings.ContainsAny(word, " \t") {
			start := at + strings.Index(line, word)
			r.Value(r.root, "", start, start+len(word), template.Parse(values.Span(r.File, start, start+len(word))))
		}
		at += len(line)
	}
}
