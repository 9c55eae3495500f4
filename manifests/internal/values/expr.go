package values

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/source"
)

// The limits of one evaluation. Past one, the value is a hole named PastLimit.
const (
	MaxAlternatives = 64
	// MaxCallers bounds the values that a module's callers pass for one input. They come on top of MaxAlternatives.
	MaxCallers = 1000
	maxDepth   = 24
	maxSteps   = 5000
	maxParts   = 256
)

// PastLimit names the hole that stands for a value past a limit.
const PastLimit = "an expression past the limits of 24 levels, 5,000 steps, 64 values and 1,000 callers"

// Expr is an expression. Evaluating it gives each text that it may stand for.
type Expr interface {
	evaluate(e *evaluation, scope Scope) []Text
}

type (
	// Literal is text as it is written, or implied.
	Literal Part
	// Concat joins its operands.
	Concat []Expr
	// First is the first of its operands that is known, as with a default.
	First []Expr
	// Unknown is what only running a program would tell. It holds what to call that.
	Unknown string
)

// Var is a variable, or a field within one.
type Var struct {
	// Path is the name and then its fields. AnyField stands for a key that is computed.
	Path []string
	// At is the offset of the use, which decides what is in scope.
	At int
	// HasDefault keeps a definition in an unrelated file from overriding the default.
	HasDefault bool
	// Package is the import path that qualifies a name in Go.
	Package string
}

// AnyField is an index that is not known.
const AnyField = "*"

// FirstKey is the field that stands for the key of a table's first row, or a list's first item.
const FirstKey = "(first)"

// Name returns the variable as people write it.
func (v Var) Name() string { return strings.Join(v.Path, ".") }

// Scope finds what a variable is bound to.
type Scope interface {
	LookUp(v Var) []Binding
}

// Binding is one definition of a variable.
type Binding struct {
	Name  string
	Value Expr
	// Place tells definitions apart, so that a cycle ends.
	Place source.Place
	// Scope is the one that Value is written in.
	Scope   Scope
	InTable bool
	// IsConditional is set for an assignment that may not run.
	IsConditional bool
	// IsPassed is set for what one of a module's or a template's callers gives it.
	IsPassed bool
}

type evaluation struct {
	open  []source.Place
	steps int
	// callers is the most that any one variable has had.
	callers int
	// unknown has the definitions that gave nothing. Those that name each other would else be tried in every order.
	unknown map[source.Place][]Text
}

func (e *evaluation) maxAlternatives() int { return MaxAlternatives + min(e.callers, MaxCallers) }

// Evaluate returns each text that an expression may stand for: at least one.
func Evaluate(expr Expr, scope Scope) []Text { return new(evaluation).of(expr, scope) }

func (e *evaluation) of(expr Expr, scope Scope) []Text {
	if e.steps++; e.steps > maxSteps || len(e.open) > maxDepth {
		return hole(PastLimit)
	}
	return expr.evaluate(e, scope)
}

func hole(name string) []Text { return []Text{{{Text: HoleMark, Variable: name}}} }

func (l Literal) evaluate(*evaluation, Scope) []Text {
	if l.Text == "" {
		return []Text{nil}
	}
	return []Text{{Part(l)}}
}

func (u Unknown) evaluate(*evaluation, Scope) []Text { return hole(string(u)) }

func (c Concat) evaluate(e *evaluation, scope Scope) []Text {
	heads := []Text{nil}
	for _, operand := range c {
		tails := e.of(operand, scope)
		if len(heads)*len(tails) > e.maxAlternatives() || len(heads[0])+len(tails[0]) > maxParts {
			tails = hole(PastLimit)
		}
		if len(heads) == 1 && len(tails) == 1 {
			if heads[0] == nil && len(tails[0]) > 0 {
				heads[0] = make(Text, 0, len(c)) // most operands give one part
			}
			heads[0] = append(heads[0], tails[0]...) // no other text has the head's array
			continue
		}
		var joined []Text
		for _, head := range heads {
			for _, tail := range tails {
				// One variable has one value, however often it is used.
				if !contradicts(head, tail) {
					joined = append(joined, slices.Concat(head, tail))
				}
			}
		}
		if len(joined) > 0 {
			heads = joined
		} else {
			heads = []Text{slices.Concat(heads[0], tails[0])}
		}
	}
	heads[0] = slices.Clip(heads[0])
	return heads
}

// contradicts tells whether two texts take a variable from different files or lines.
func contradicts(head, tail Text) bool {
	for _, later := range tail {
		isOther := func(p Part) bool { return p.Variable == later.Variable && p.File != nil && p.Text != later.Text }
		isSame := func(p Part) bool { return p.Place() == later.Place() }
		if len(tail) == 1 && later.Variable != "" && later.File != nil && slices.ContainsFunc(head, isOther) && !slices.ContainsFunc(head, isSame) {
			return true
		}
	}
	return false
}

func (f First) evaluate(e *evaluation, scope Scope) []Text {
	var first []Text
	for _, operand := range f {
		texts := e.of(operand, scope)
		if slices.ContainsFunc(texts, Text.IsKnown) {
			return slices.DeleteFunc(texts, func(t Text) bool { return !t.IsKnown() })
		}
		// An empty default, as in ${SUFFIX:-}, is a value too.
		if _, isLiteral := operand.(Literal); first == nil || isLiteral {
			first = texts
		}
	}
	return first
}

func (v Var) evaluate(e *evaluation, scope Scope) []Text {
	var texts []Text
	hasCondition, callers := false, 0
	for _, binding := range scope.LookUp(v) {
		hasCondition = hasCondition || binding.IsConditional
		if binding.IsPassed {
			callers++
			e.callers = max(e.callers, callers)
		}
		for _, text := range e.ofBinding(binding) {
			if len(text) > 0 {
				texts = append(texts, text.From(binding.Name))
			}
		}
	}
	if slices.ContainsFunc(texts, Text.IsKnown) {
		texts = slices.DeleteFunc(texts, func(t Text) bool { return !t.IsKnown() })
	}
	switch {
	case len(texts) > e.maxAlternatives():
		return hole(PastLimit)
	case len(texts) == 0, texts[0].isUnknownVariable():
		return hole(v.Name())
	case hasCondition:
		return keepOlder(texts)
	}
	return texts
}

// ofBinding gives nothing for a definition that is in terms of itself.
func (e *evaluation) ofBinding(binding Binding) []Text {
	if slices.Contains(e.open, binding.Place) {
		return nil
	}
	if texts, isTried := e.unknown[binding.Place]; isTried {
		return texts
	}
	if binding.InTable {
		binding.Value = InTable(binding.Value)
	}
	e.open = append(e.open, binding.Place)
	texts := e.of(binding.Value, binding.Scope)
	e.open = e.open[:len(e.open)-1]
	if _, takesArguments := binding.Scope.(called); len(e.open) > 0 && len(texts) == 1 && texts[0].isUnknownVariable() && !takesArguments {
		if e.unknown == nil {
			e.unknown = map[source.Place][]Text{}
		}
		e.unknown[binding.Place] = texts
	}
	return texts
}

func (t Text) isUnknownVariable() bool {
	return len(t) == 1 && t[0].IsHole() && t[0].Variable != PastLimit
}

// edited is an expression whose texts pass through a function.
type edited struct {
	Expr
	edit func(Text) Text
}

func (x edited) evaluate(e *evaluation, scope Scope) []Text {
	texts := slices.Clone(e.of(x.Expr, scope))
	for i, text := range texts {
		texts[i] = x.edit(text)
	}
	return texts
}

// InTable marks an expression as one of several that a key picks among.
func InTable(expr Expr) Expr { return edited{expr, Text.inTable} }

// TrimPrefix drops a prefix where it is there.
func TrimPrefix(expr Expr, prefix string) Expr {
	return edited{expr, func(t Text) Text {
		if whole := t.String(); strings.HasPrefix(whole, prefix) {
			return t.Slice(len(prefix), len(whole))
		}
		return t
	}}
}

// Replace knows what is done to versions: dropping the v, and spelling a + as a tag or a URL must.
func Replace(expr Expr, old, replacement string) Expr {
	switch old = strings.TrimLeft(old, `^\#`); {
	case old == "v" && replacement == "":
		return TrimPrefix(expr, "v")
	case old == "+" && strings.EqualFold(replacement, "%2B"):
		return expr
	case old == "+" && (replacement == "-" || replacement == "_"):
		return edited{expr, func(t Text) Text {
			t = slices.Clone(t)
			for i := range t {
				t[i].Text = strings.ReplaceAll(t[i].Text, old, replacement)
			}
			return t
		}}
	}
	return Unknown("a replacement of " + old)
}
