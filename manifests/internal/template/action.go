package template

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// NamedTemplate starts the variable that stands for what a Go template's define gives.
const NamedTemplate = "template "

var (
	actionToken = regexp.MustCompile("`[^`]*`|" + `"[^"]*"|'[^']*'|\|\||[$.\w]+(?:-[a-z]\w*)*|\S`)
	// firstOfTable is how Jinja takes a table's first key: (x | dict2items)[0].key, x.keys() | list | first.
	firstOfTable = regexp.MustCompile(`^\s*\(?\s*([\w.\[\]'"]+?)(?:\s*\|\s*dict2items|\.keys\(\))?(?:\s*\|\s*list)?\s*(?:\)\[0\]|\|\s*first\s*\)?)(?:\.key|\[.key.\])?\s*$`)
	assignment   = regexp.MustCompile(`^(?:\{%-?\s*set\s+(\w+)\s*=([^\n]*?)-?%\}|\{\{-?\s*\$(\w+)\s*:=([^\n]*?)-?\}\})`)
)

// readAction reads the {{ … }} of Go templates, Jinja and GitHub Actions.
func readAction(part values.Part) placeholder {
	body, length := actionAt(part)
	if length == 0 {
		return placeholder{}
	}
	found := placeholder{length: length, control: controlOf(body.Text)}
	if found.control == noControl {
		found.value = expression(body)
	}
	return found
}

// actionAt returns the body and the length of the {{…}}, ${{…}} or {%…%} that a part starts with.
// The length is 0 unless it ends on its line.
func actionAt(part values.Part) (body values.Part, length int) {
	closer := "}}"
	rest, isOpen := strings.CutPrefix(strings.TrimPrefix(part.Text, "$"), "{{")
	if !isOpen {
		closer = "%}"
		rest, isOpen = strings.CutPrefix(part.Text, "{%")
	}
	if !isOpen {
		return body, 0
	}
	rest = strings.TrimPrefix(rest, "-")
	inside, _, isClosed := strings.Cut(rest, closer)
	if !isClosed || strings.Contains(inside, "\n") {
		return body, 0
	}
	start := len(part.Text) - len(rest)
	return part.Slice(start, start+len(strings.TrimSuffix(inside, "-"))), start + len(inside) + len(closer)
}

func controlOf(body string) control {
	switch first, _, _ := strings.Cut(strings.Trim(body, "-%} \t"), " "); first {
	case "if", "with":
		return ifControl
	case "else":
		return elseControl
	case "end", "endif":
		return endControl
	}
	return noControl
}

// Assignments yields the name, the text and the value of each {% set %} and {{ $x := }}.
func Assignments(part values.Part, yield func(name string, text values.Part, value values.Expr)) {
	if !strings.Contains(part.Text, "set ") && !strings.Contains(part.Text, ":=") {
		return
	}
	for at := 0; ; {
		skip := strings.IndexByte(part.Text[at:], '{')
		if skip < 0 || at+skip+2 > len(part.Text) {
			return
		}
		rest := part.Slice(at+skip, len(part.Text))
		at += skip + 1
		if rest.Text[1] != '%' && rest.Text[1] != '{' {
			continue
		}
		if first := strings.TrimLeft(rest.Text[2:], "- \t\r\n\f"); !strings.HasPrefix(first, "set") && !strings.HasPrefix(first, "$") {
			continue
		}
		if m := assignment.FindStringSubmatchIndex(rest.Text[:min(len(rest.Text), source.MaxLineLength)]); m != nil {
			text := rest.Slice(max(m[4], m[8]), max(m[5], m[9]))
			yield(rest.Text[max(m[2], m[6]):max(m[3], m[7])], text, expression(text))
			at += m[1] - 1
		}
	}
}

// tokens are the words, strings and signs of one expression.
type tokens []values.Part

func expression(body values.Part) values.Expr {
	if strings.Contains(body.Text, "first") || strings.Contains(body.Text, ")[0]") {
		if table := firstOfTable.FindStringSubmatchIndex(body.Text); table != nil {
			if key := values.Field(expression(body.Slice(table[2], table[3])), values.Literal{Text: values.FirstKey}); key != nil {
				return key
			}
		}
	}
	var all tokens
	for _, at := range actionToken.FindAllStringIndex(body.Text[:min(len(body.Text), maxPlaceholder)], -1) {
		all = append(all, body.Slice(at[0], at[1]))
	}
	if value := all.value(); value != nil {
		return value
	}
	return values.Unknown(strings.TrimSpace(body.Text))
}

// split parts the tokens at each of the operators that stands outside brackets.
func (t tokens) split(operators ...string) (operands []tokens) {
	start, depth := 0, 0
	for i, token := range t {
		switch {
		case token.Text == "(" || token.Text == "[":
			depth++
		case token.Text == ")" || token.Text == "]":
			depth--
		case depth == 0 && i > start && slices.Contains(operators, token.Text):
			operands, start = append(operands, t[start:i]), i+1
		}
	}
	return append(operands, t[start:])
}

// valuesOf takes what it cannot read for unknown.
func valuesOf(operands []tokens) (all []values.Expr) {
	for _, operand := range operands {
		if value := operand.value(); value != nil {
			all = append(all, value)
		} else if len(operand) > 0 {
			all = append(all, values.Unknown(operand[0].Text))
		}
	}
	return all
}

// value is nil for what cannot be read.
func (t tokens) value() values.Expr {
	if branches := t.split("else"); len(branches) > 1 {
		// A pin is mostly past the version at which something changed.
		if condition := branches[0].split("if"); len(condition) == 2 && condition[1].asksForLaterVersion() {
			return condition[0].value()
		}
		choice := values.Choice{Default: branches[len(branches)-1].value()}
		for _, branch := range branches[:len(branches)-1] {
			if arm := branch.split("if")[0].value(); arm != nil {
				choice.Others = append(choice.Others, arm)
			}
		}
		if choice.Default == nil {
			return nil
		}
		return choice
	}
	if operands := t.split("or", "||"); len(operands) > 1 {
		return values.Call("or", valuesOf(operands)...)
	}
	if operands := t.split("~", "+"); len(operands) > 1 {
		return values.Concat(valuesOf(operands))
	}
	var piped values.Expr
	for _, stage := range t.split("|") {
		if piped = stage.command(piped); piped == nil {
			break
		}
	}
	return piped
}

// asksForLaterVersion tells Ansible's test x is version('1.7', '>=') from other conditions.
func (t tokens) asksForLaterVersion() bool {
	const length = 8
	return len(t) == length && t[1].Text == "is" && t[2].Text == "version" && strings.HasPrefix(unquoted(t[6]).Text, ">")
}

// command reads an operand, or a function with its arguments and what is piped into it.
func (t tokens) command(piped values.Expr) values.Expr {
	if len(t) == 0 {
		return nil
	}
	if first, rest := t.operand(); piped == nil && len(rest) == 0 {
		return first
	}
	function := t[0].Text
	if inside, rest := t[1:].bracketed(); piped != nil && inside != nil && len(rest) == 0 && t[1].Offset == t[0].Offset+len(function) {
		return values.Call(function, append([]values.Expr{piped}, valuesOf(inside.split(","))...)...) // a Jinja filter
	}
	var args []values.Expr
	for rest := t[1:]; len(rest) > 0; {
		var arg values.Expr
		if arg, rest = rest.operand(); arg == nil {
			return nil
		}
		args = append(args, arg)
	}
	if piped != nil {
		args = append(args, piped)
	}
	return goCall(function, args)
}

// goCall puts the arguments of a Go template's function in the order of other languages.
func goCall(function string, args []values.Expr) values.Expr {
	if len(args) == 0 {
		return nil
	}
	name, _ := args[0].(values.Literal)
	switch last := len(args) - 1; function {
	case "include", "template":
		return values.Var{Path: []string{NamedTemplate + name.Text}}
	case "user": // Packer's variables
		return values.Var{Path: []string{name.Text}, At: name.Offset}
	case "index":
		return values.Field(args[0], args[last])
	case "required":
		return args[last]
	case "default", "trimPrefix", "replace":
		args = append([]values.Expr{args[last]}, args[:last]...)
	}
	return values.Call(function, args...)
}

// bracketed returns what the bracket that t starts with holds, and what follows it.
func (t tokens) bracketed() (inside, rest tokens) {
	depth := 0
	for i, token := range t {
		switch token.Text {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
		if depth <= 0 {
			if i == 0 {
				break
			}
			return t[1:i:i], t[i+1:]
		}
	}
	return nil, t
}

// operand reads a string, a variable or a bracket, with the fields and methods after it.
func (t tokens) operand() (value values.Expr, rest tokens) {
	switch first := t[0]; {
	case first.Text == "(":
		if inside, after := t.bracketed(); len(inside) > 0 {
			return inside.value(), after
		}
		return nil, nil
	case len(first.Text) > 1 && strings.ContainsAny(first.Text[:1], "\"'`"):
		return values.Literal(unquoted(first)), t[1:]
	}
	value, rest = variable(t[0].Text, t[0].Offset), t[1:]
	for end := t[0]; len(rest) > 0 && value != nil && rest[0].Offset == end.Offset+len(end.Text); end = t[len(t)-len(rest)-1] {
		inside, after := rest.bracketed()
		switch {
		case rest[0].Text[0] == '.':
			value, after = values.Field(value, values.Literal{Text: rest[0].Text[1:]}), rest[1:]
		case inside == nil:
			return value, rest
		case rest[0].Text == "[":
			value = values.Field(value, inside.value())
		default:
			value = method(value, valuesOf(inside.split(",")))
		}
		rest = after
	}
	return value, rest
}

// method reads x.get('key', default), and a function or a method of text.
func method(callee values.Expr, args []values.Expr) values.Expr {
	v, ok := callee.(values.Var)
	if !ok {
		return nil
	}
	name := v.Path[len(v.Path)-1]
	switch v.Path = v.Path[:len(v.Path)-1]; {
	case len(v.Path) == 0:
		return values.Call(name, args...)
	case name == "get" && len(args) > 0:
		return values.WithDefaults(append([]values.Expr{values.Field(v, args[0])}, args[1:]...)...)
	}
	return values.Call(name, append([]values.Expr{v}, args...)...)
}
