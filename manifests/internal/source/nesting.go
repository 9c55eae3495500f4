package source

import "fmt"

// Parsers recurse, and a stack that overflows ends the whole run. These limits come before that.
const (
	// MaxBrackets bounds the nesting of brackets.
	MaxBrackets = 500
	// MaxOperators bounds what nests without them, as a chain of sums or of conditions does.
	MaxOperators = 5000
)

// CheckBrackets refuses a file whose brackets nest past MaxBrackets.
func (f *File) CheckBrackets() error {
	depth := 0
	for i := range len(f.Text) {
		switch f.Text[i] {
		case '(', '[', '{':
			if depth++; depth > MaxBrackets {
				return &LineError{f.LineAt(i).Number, fmt.Sprint("past the limit of ", MaxBrackets, " levels of nesting")}
			}
		case ')', ']', '}':
			depth = max(0, depth-1)
		}
	}
	return nil
}

// TooManyOperators is the refusal of an expression that passes MaxOperators at an offset.
func (f *File) TooManyOperators(offset int) error {
	return &LineError{f.LineAt(offset).Number, fmt.Sprint("past the limit of ", MaxOperators, " operators in one expression")}
}

// Operators counts, token by token, those of an expression and of the expressions around it. No
// syntax tree is deeper than that. The zero value is ready.
type Operators struct {
	count int
	// outer has the count at each open bracket.
	outer []int
}

// Add counts an operator.
func (o *Operators) Add() { o.count++ }

// Open counts a bracket, which may be a call or an index.
func (o *Operators) Open() {
	o.count++
	o.outer = append(o.outer, o.count)
}

// Separate starts the next item of a list, or the next statement.
func (o *Operators) Separate() {
	if o.count = 0; len(o.outer) > 0 {
		o.count = o.outer[len(o.outer)-1]
	}
}

// Close forgets what the innermost bracket held.
func (o *Operators) Close() {
	if last := len(o.outer) - 1; last >= 0 {
		o.count, o.outer = o.outer[last], o.outer[:last]
	}
}

// Brackets returns how many are open.
func (o *Operators) Brackets() int { return len(o.outer) }

// IsPastLimit tells whether the count is over MaxOperators.
func (o *Operators) IsPastLimit() bool { return o.count > MaxOperators }
