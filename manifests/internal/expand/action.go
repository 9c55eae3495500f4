package expand

import (
	"regexp"
	"slices"
	"strings"
)

var (
	action = regexp.MustCompile(`^(?:\$?\{\{-?(.*?)-?\}\}|\{%-?(.*?)-?%\})`)
	// An operand is a lookup such as pillar['x'], pillar.get('x' or include "x", a string, or a word.
	operand = regexp.MustCompile(`(?:[\w.]+(?:\[|\.get\()|include |template )\s*["']([^"']+)["']|"([^"]*)"|'([^']*)'|([$.\w]+)`)

	fallbackWords = []string{"default", "d", "or", "coalesce"}
	harmlessWords = []string{"quote", "squote", "toString", "string", "trim", "tpl", "true", "printf", ".", "$"}
)

// NamedTemplate starts the variable that stands for what a Go template's define gives.
const NamedTemplate = "template "

// readAction reads the {{ … }} of Go templates and Jinja as far as pins need:
// variables, and the default that stands in for them.
func readAction(part Part) (placeholder, bool) {
	match := action.FindStringSubmatchIndex(part.Text)
	if match == nil {
		return placeholder{}, false
	}
	body := part.slice(max(match[2], match[4]), max(match[3], match[5]))
	found := placeholder{length: match[1]}
	first, _, _ := strings.Cut(strings.TrimSpace(body.Text), " ")
	switch first {
	case "if", "with":
		found.control = ifControl
	case "else":
		found.control = elseControl
	case "end", "endif":
		found.control = endControl
	default:
		found.readOperands(*body)
		if first == "default" {
			slices.Reverse(found.variables) // default FALLBACK VALUE
		}
	}
	return found, true
}

func (p *placeholder) readOperands(body Part) {
	allowsFallback := strings.Contains(body.Text, ".get(")
	var literals []*Part
	for _, match := range operand.FindAllStringSubmatchIndex(body.Text, -1) {
		start, end := max(match[2], match[4], match[6], match[8]), max(match[3], match[5], match[7], match[9])
		switch text, isString := body.Text[start:end], match[4] >= 0 || match[6] >= 0; {
		case isString && text == "v%s":
			p.prefix = "v"
		case isString:
			literals = append(literals, body.slice(start, end))
		case strings.HasPrefix(body.Text[match[0]:], "include "), strings.HasPrefix(body.Text[match[0]:], "template "):
			p.variables = append(p.variables, NamedTemplate+text)
		case slices.Contains(fallbackWords, text):
			allowsFallback = true
		case !slices.Contains(harmlessWords, text):
			p.variables = append(p.variables, strings.TrimLeft(text, "$."))
		}
	}
	switch {
	case len(literals) == 1 && (allowsFallback || len(p.variables) == 0):
		p.fallback = literals[0]
	case len(literals) > 0, len(p.variables) > 1 && !allowsFallback:
		// A function works on the operands, so none of them is the value.
		p.variables = []string{strings.TrimSpace(body.Text)}
	}
}
