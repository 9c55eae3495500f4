package template

import (
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	bareVariable   = regexp.MustCompile(`^\$([A-Za-z_]\w*|\d)`)
	bracedVariable = regexp.MustCompile(`^\$\{([\w.]+)(:?[-=?]|##?|//?|\[)?`)
	makeVariable   = regexp.MustCompile(`^([\w.-]+)(:v%=%)?$`)
)

// readShell reads $X, ${X} and ${X:-default}, as in shells, compose and Dockerfiles.
func readShell(part values.Part, depth int) placeholder {
	if match := bareVariable.FindStringSubmatch(part.Text); match != nil {
		return placeholder{length: len(match[0]), value: variable(match[1], part.Offset)}
	}
	match, end := bracedVariable.FindStringSubmatch(part.Text), Closing(part.Text, '{', '}')
	if match == nil || end < 0 {
		return placeholder{}
	}
	v, operand := variable(match[1], part.Offset), part.Slice(len(match[0]), end)
	found := placeholder{length: end + 1, value: v}
	switch strings.TrimPrefix(match[2], ":") {
	case "-", "=":
		operand = unquoted(operand)
		if operand.DefaultOf = match[1]; operand.Text != "" {
			v.HasDefault = true
			found.value = values.First{v, parse(operand, depth+1)}
		}
	case "#", "##":
		found.value = values.TrimPrefix(v, operand.Text)
	case "/", "//":
		old, replacement, _ := strings.Cut(operand.Text, "/")
		found.value = values.Replace(v, old, replacement)
	case "[":
		found.value = values.Field(v, parse(unquoted(operand.Slice(0, max(0, strings.IndexByte(operand.Text, ']')))), depth+1))
	case "":
		if operand.Text != "" {
			found.value = values.Unknown("?") // ${X%.*} and the like are not X's value
		}
	}
	return found
}

// readMake reads Make's $(X), and those of its functions that versions pass through.
func readMake(part values.Part, depth int) placeholder {
	end := Closing(part.Text, '(', ')')
	if end < 0 {
		return placeholder{}
	}
	body := part.Slice(2, end)
	found := placeholder{length: end + 1, value: values.Unknown(part.Text[:end+1])}
	if match := makeVariable.FindStringSubmatch(body.Text); match != nil {
		if found.value = variable(match[1], part.Offset); match[2] != "" {
			found.value = values.TrimPrefix(found.value, "v")
		}
		return found
	}
	function, _, _ := strings.Cut(body.Text, " ")
	args := makeArguments(body.Slice(min(len(function)+1, len(body.Text)), len(body.Text)))
	arg := func(i int) values.Expr { return parse(args[i], depth+1) }
	switch {
	case function == "strip" && len(args) == 1:
		found.value = arg(0)
	case function == "or" && len(args) == 2:
		found.value = values.WithDefaults(arg(0), arg(1))
	case (function == "subst" || function == "patsubst") && len(args) == 3:
		found.value = values.Replace(arg(2), strings.TrimSuffix(args[0].Text, "%"), strings.TrimSuffix(args[1].Text, "%"))
	case function == "call" && len(args) == 4 && args[0].Text == "github": // Buildroot's helper
		text := func(text string) values.Expr { return values.Literal{Text: text} }
		found.value = values.Concat{text("https://github.com/"), arg(1), text("/"), arg(2), text("/archive/"), arg(3)}
	case function == "call" && len(args) > 1:
		applied := values.Apply{Function: variable(args[0].Text, part.Offset)}
		for i := 1; i < len(args); i++ {
			applied.Args = append(applied.Args, arg(i))
		}
		found.value = applied
	}
	return found
}

func makeArguments(part values.Part) (args []values.Part) {
	start, depth := 0, 0
	for i, c := range []byte(part.Text + ",") {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			args, start = append(args, part.Slice(start, i)), i+1
		}
	}
	return args
}

// Closing returns the offset of the bracket that closes the first one in text, or -1.
func Closing(text string, opener, closer byte) int {
	depth := 0
	for i := range min(len(text), maxPlaceholder) {
		switch text[i] {
		case opener:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

func unquoted(part values.Part) values.Part {
	if n := len(part.Text); n >= 2 && strings.ContainsAny(part.Text[:1], "\"'`") && part.Text[n-1] == part.Text[0] {
		return part.Slice(1, n-1)
	}
	return part
}
