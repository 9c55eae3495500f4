// Package template reads text with placeholders in it: those of Go templates and Jinja,
// of shells, compose and Make, and the marks that sed fills in.
package template

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/values"
)

const (
	// maxPlaceholder is many times the longest placeholder in a reference.
	maxPlaceholder = 1024
	// maxNesting bounds placeholders inside placeholders.
	maxNesting = 16
)

// placeholder is one variable or action as a dialect writes it.
type placeholder struct {
	length  int
	value   values.Expr
	control control
}

type control int

const (
	noControl control = iota
	ifControl
	elseControl
	endControl
)

// IsTemplated tells whether text may hold a placeholder.
func IsTemplated(text string) bool {
	return indexOfMark(text) >= 0
}

// indexOfMark returns the first offset at which a placeholder may start, or -1.
func indexOfMark(text string) int {
	for i := range len(text) {
		switch text[i] {
		case '$', '{', '%', '<', '@':
			return i
		case '_':
			if strings.HasPrefix(text[i:], "__") {
				return i
			}
		}
	}
	return -1
}

// Parse returns what the text stands for. Of a condition the else branch is what runs by
// default.
func Parse(part values.Part) values.Expr { return parse(part, 0) }

func parse(part values.Part, depth int) values.Expr {
	if !IsTemplated(part.Text) {
		return values.Literal(part)
	} else if depth > maxNesting {
		return values.Unknown(values.PastLimit)
	}
	var joined values.Concat
	literalStart, openIfs := 0, 0
	var arms []values.Expr // the text of the branches before an else
	flush := func(end int) {
		if literalStart >= end {
			return
		}
		switch literal := values.Literal(part.Within(literalStart, end)); {
		case openIfs > 0:
			arms = append(arms, literal)
		case len(arms) > 0:
			joined, arms = append(joined, values.Choice{Default: literal, Others: arms}), nil
		default:
			joined = append(joined, literal)
		}
	}
	for i := 0; i < len(part.Text); {
		skip := indexOfMark(part.Text[i:])
		if skip < 0 {
			break
		}
		i += skip
		found := read(part.Slice(i, min(len(part.Text), i+maxPlaceholder)), depth)
		if found.length == 0 {
			i++
			continue
		}
		flush(i)
		i += found.length
		literalStart = i
		if found.control == endControl {
			arms = nil
		}
		switch {
		case found.control == ifControl:
			openIfs++
		case found.control == elseControl && openIfs == 1, found.control == endControl && openIfs > 0:
			openIfs--
		case found.control == noControl && openIfs == 0:
			joined = append(joined, found.value)
		}
	}
	if flush(len(part.Text)); len(joined) == 1 {
		return joined[0]
	}
	return joined
}

// read returns the placeholder that a part starts with. Its length is 0 if there is none.
func read(part values.Part, depth int) placeholder {
	switch text := part.Text; {
	case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "${{"):
		return readAction(part)
	case strings.HasPrefix(text, "$("):
		return readMake(part, depth)
	case text[0] == '$':
		return readShell(part, depth)
	case strings.IndexByte("%<@_", text[0]) >= 0:
		return readMark(part)
	}
	return placeholder{}
}

var sedMark = regexp.MustCompile(`^(?:__([A-Za-z]\w*)__|@([A-Za-z_]+)@|%([A-Za-z_]+)%|<([\w -]+)>|%[sv])`)

// readMark reads the marks that sed or printf fills in: __X__, @X@, %X%, <x>.
func readMark(part values.Part) placeholder {
	match := sedMark.FindStringSubmatch(part.Text)
	if match == nil {
		return placeholder{}
	}
	if name := match[1] + match[2] + match[3] + match[4]; name != "" {
		return placeholder{length: len(match[0]), value: variable(name, part.Offset)}
	}
	return placeholder{length: len(match[0]), value: values.Unknown("?")}
}

func variable(name string, at int) values.Var {
	return values.Var{Path: strings.Split(strings.TrimLeft(name, "$."), "."), At: at}
}

// Mask overwrites each template action with letters, so that a parser of the text
// around it takes it for part of a word. An action alone on its line becomes blank.
func Mask(text []byte) {
	if !bytes.Contains(text, []byte("{{")) && !bytes.Contains(text, []byte("{%")) {
		return
	}
	written := string(text)
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '{' || text[i+1] != '{' && text[i+1] != '%' {
			continue
		}
		_, length := actionAt(values.Part{Text: written[i:min(len(text), i+maxPlaceholder)]})
		if length == 0 {
			continue
		}
		start, end, fill := i, i+length, byte('x')
		if start > 0 && text[start-1] == '$' {
			start--
		}
		if text[i+1] == '%' || controlOf(written[i+2:end]) != noControl {
			fill = ' '
		}
		for i = start; i < end; i++ {
			text[i] = fill
		}
		i--
	}
}
