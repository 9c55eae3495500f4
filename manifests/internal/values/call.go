package values

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
)

// The functions that languages share, by their names in lower case.
var (
	// sameText only convert or quote their argument.
	sameText = []string{"string", "tostring", "str", "stringptr", "ptr", "to", "quote", "squote", "trim", "trimspace", "strip", "chomp", "lower", "tolower", "tpl", "sensitive", "urlencode", "mandatory", "safe"}
	// firstKnown take a value and its defaults.
	firstKnown = []string{"default", "d", "or", "coalesce", "try"}
	formats    = []string{"sprintf", "printf", "format"}
	trimPrefix = []string{"trimprefix", "removeprefix", "lstrip", "trimleft"}
	replace    = []string{"replace", "replaceall", "regex_replace"}
)

var formatVerb = regexp.MustCompile(`%(?:\[(\d)\])?[sv]|\{(\d?)\}`)

// IsFunction tells whether Call may know a function, with or without its package.
func IsFunction(function string) bool {
	return Call(function, Literal{}) != nil || Call(function, Literal{}, Literal{}) != nil
}

// Call returns the value of a function that works on text, or nil for any other. The
// text comes first among the arguments.
func Call(function string, args ...Expr) Expr {
	text := func(i int) string {
		literal, _ := args[i].(Literal)
		return literal.Text
	}
	switch function = strings.ToLower(function[strings.LastIndexByte(function, '.')+1:]); {
	case len(args) == 0:
	case slices.Contains(sameText, function) && (len(args) == 1 || function == "tpl"):
		return args[0]
	case slices.Contains(firstKnown, function):
		return WithDefaults(args...)
	case slices.Contains(formats, function):
		return formatted{args[0], args[1:]}
	case len(args) == 2 && slices.Contains(trimPrefix, function):
		return TrimPrefix(args[0], text(1))
	case len(args) >= 2 && slices.Contains(replace, function):
		args = append(slices.Clip(args), Literal{})
		return Replace(args[0], text(1), text(2))
	case len(args) == 2 && (strings.Contains(function, "getenv") || function == "get_env"):
		return args[1]
	}
	return nil
}

// WithDefaults is the first of the operands that has a value.
func WithDefaults(operands ...Expr) Expr {
	first := slices.Clone(First(operands))
	for i, operand := range first[:len(first)-1] {
		if v, ok := operand.(Var); ok {
			_, v.HasDefault = first[len(first)-1].(Literal)
			first[i] = v
		}
	}
	return first
}

// Field returns a field of a variable, or nil for one of anything else.
func Field(of Expr, field Expr) Expr {
	v, ok := of.(Var)
	if !ok {
		return nil
	}
	name := AnyField
	if literal, ok := field.(Literal); ok {
		name = literal.Text
	}
	v.Path = append(slices.Clip(v.Path), name)
	return v
}

// formatted fills the verbs of a format, which may itself be a variable.
type formatted struct {
	format Expr
	args   []Expr
}

func (f formatted) evaluate(e *evaluation, scope Scope) []Text {
	pattern := e.of(f.format, scope)[0]
	var filled Concat
	literals := func(from, to int) {
		for _, part := range pattern.Slice(from, to) {
			filled = append(filled, Literal(part))
		}
	}
	whole, done, next := pattern.String(), 0, 0
	for _, verb := range formatVerb.FindAllStringSubmatchIndex(whole, -1) {
		if verb[2] >= 0 {
			next = int(whole[verb[2]] - '1')
		} else if verb[4] < verb[5] {
			next = int(whole[verb[4]] - '0')
		}
		if next < 0 || next >= len(f.args) {
			return hole("a format with too few arguments")
		}
		literals(done, verb[0])
		filled, done, next = append(filled, f.args[next]), verb[1], next+1
	}
	literals(done, len(whole))
	return e.of(filled, scope)
}

// Apply is a variable whose value takes arguments as $1, $2 and so on, as with Make's call.
type Apply struct {
	Function Var
	Args     []Expr
}

func (a Apply) evaluate(e *evaluation, scope Scope) []Text {
	return a.Function.evaluate(e, called{a, scope, nil})
}

// called is the scope of an Apply: the caller's, and then that of the function's body.
type called struct {
	Apply
	caller, body Scope
}

func (c called) LookUp(v Var) []Binding {
	if c.body == nil {
		bindings := c.caller.LookUp(v)
		for i := range bindings {
			bindings[i].Name, bindings[i].Scope = "", called{c.Apply, c.caller, bindings[i].Scope}
		}
		return bindings
	}
	if n, err := strconv.Atoi(v.Path[0]); err == nil && n > 0 && n <= len(c.Args) {
		return []Binding{{Value: c.Args[n-1], Place: source.Place{Path: v.Path[0], Offset: c.Function.At}, Scope: c.caller}}
	}
	return c.body.LookUp(v)
}
