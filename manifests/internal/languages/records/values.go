package records

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
)

// maxOperands is many times the pieces of any reference.
const maxOperands = 64

// interpolation is a name within a string: ${x}, #{x}, \(x), or C#'s {x}.
var interpolation = regexp.MustCompile(`[$#]?\{([A-Za-z_][\w.]*)\}|\\\(([A-Za-z_#][\w.]*)\)`)

// sum is operands that are joined by +.
type sum struct {
	operands   values.Concat
	start, end int
	hasText    bool
}

// value reads to the end of the entry. The key gets the entry's only string, its default or its
// records. Strings whose part in the value is not known go under no key.
func (r *reader) value(parent *outline.Node, key string, depth int) {
	var open sum
	var record *outline.Node
	flush := func(into *outline.Node, key string) {
		if open.hasText || key != "" && len(open.operands) > 0 {
			r.Value(into, key, open.start, open.end, open.expr())
		}
		open = sum{}
	}
	inRecord := func() *outline.Node {
		if record == nil {
			record = r.Record(parent, key, r.peek(0).start)
		}
		return record
	}
	for !r.endsEntry() {
		switch next := r.peek(0); {
		case key == "" && record == nil && r.isSetter(1, endOfLine):
			open, key = sum{}, next.text
			r.at++
		case r.peek(-1).is(".") && r.peek(1).is("(") && r.isSetter(2, sign) && !open.hasText:
			open = sum{}
			r.Value(inRecord(), setterKey(next.text), r.peek(2).start, r.peek(2).end, r.interpolated(r.peek(2)))
			r.at += 4
		case r.opensBlock() && open.hasText && r.peek(1).is(")"):
			r.at += 2 // as in "1.2.3".to_string()
		case r.opensBlock() && depth < source.MaxBrackets:
			if open.hasText {
				open.add(values.Unknown("an expression"), next)
			}
			flush(inRecord(), "")
			r.block(record, depth)
		case next.kind == longText:
			r.embed(inRecord(), next)
		case next.kind == text || next.kind == word:
			r.operand(&open)
		case next.is("??", "||", "*") && !open.hasText:
			open = sum{}
			r.at++
		case next.is("?", "|", "==", "===", "!=", "!==", "&&", "??", "||") && (open.hasText || !next.is("|")):
			// What is chosen by a condition is no one value. CUE marks its default with a star.
			if isDefault := next.is("|") && r.peek(-2).is("*"); isDefault {
				flush(parent, key)
			}
			flush(parent, "")
			key = ""
			r.at++
		default:
			if next.is("%") && open.hasText {
				open.add(values.Unknown("an expression"), next)
			} else if next.is(":", "=") {
				flush(parent, "")
			}
			r.at++
		}
	}
	if record != nil {
		flush(record, "")
	}
	flush(parent, key)
}

// isSetter tells a name that takes one string, some tokens on: version "1.2.3", or version("1.2.3").
func (r *reader) isSetter(ahead int, followedBy kind) bool {
	after := r.peek(ahead + 1)
	isOver := after.is(")") && followedBy == sign || after.kind <= endOfLine && followedBy == endOfLine
	return r.peek(0).kind == word && r.peek(ahead).kind == text && isOver
}

// setterKey is version for withVersion and setVersion.
func setterKey(method string) string {
	for _, prefix := range []string{"with", "With", "set", "Set"} {
		if rest, found := strings.CutPrefix(method, prefix); found && rest != "" {
			return rest
		}
	}
	return method
}

// operand reads a string or a name. One that no + joins to those before is a keyword's, or a type.
func (r *reader) operand(open *sum) {
	first := r.peek(0)
	isJoined := r.peek(-1).is("+") || r.peek(-1).kind == endOfLine && r.peek(-2).is("+")
	expr := r.interpolated(first)
	if r.at++; first.kind == word {
		name := []token{first}
		for r.peek(0).is(".", "?.") && r.peek(1).kind == word && !r.peek(2).is("(") {
			name = append(name, r.peek(1))
			r.at += 2
		}
		expr = variable(withoutReceiver(name))
	}
	switch {
	case !isJoined && open.hasText:
		return // as in "1.2.3" as const
	case !isJoined:
		*open = sum{}
	}
	open.add(expr, first)
	open.end, open.hasText = r.peek(-1).end, open.hasText || first.kind == text
}

func variable(name []token) values.Expr {
	if first := name[0].text; first[0] >= '0' && first[0] <= '9' {
		return values.Unknown("a number")
	}
	v := values.Var{At: name[0].start}
	for _, part := range name {
		v.Path = append(v.Path, part.text)
	}
	return v
}

func (s *sum) add(operand values.Expr, at token) {
	switch len(s.operands) {
	case 0:
		s.start, s.end = at.start, at.end
	case maxOperands:
		s.operands[maxOperands-1] = values.Unknown(values.PastLimit)
		return
	}
	s.operands = append(s.operands, operand)
}

func (s *sum) expr() values.Expr {
	if len(s.operands) == 1 {
		return s.operands[0]
	}
	return s.operands
}

// interpolated is what a string stands for. Placeholders of other dialects may be in it too.
func (r *reader) interpolated(t token) values.Expr {
	if t.kind != text || !strings.ContainsAny(t.text, `{\`) || strings.Contains(t.text, "{{") {
		return template.Parse(values.Span(r.File, t.start, t.end))
	}
	var joined values.Concat
	done := t.start
	for _, match := range interpolation.FindAllStringSubmatchIndex(t.text, maxOperands) {
		start, end := t.start+max(match[2], match[4]), t.start+max(match[3], match[5])
		name := strings.Split(strings.TrimPrefix(r.File.Text[start:end], "this."), ".")
		joined = append(joined, template.Parse(values.Span(r.File, done, t.start+match[0])), values.Var{Path: name, At: start})
		done = t.start + match[1]
	}
	if rest := template.Parse(values.Span(r.File, done, t.end)); len(joined) > 0 {
		return append(joined, rest)
	}
	return template.Parse(values.Span(r.File, t.start, t.end))
}

// embed reads a long string as YAML, unless the whole file is read as that too.
func (r *reader) embed(record *outline.Node, t token) {
	r.at++
	if first, last := r.File.LineAt(t.start).Number+1, r.File.LineAt(t.end).Number-1; first <= last && !r.holdsManifests {
		r.Embed(record, first, last)
	}
}
