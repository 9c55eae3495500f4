// Package makefile reads the variables and recipes of a Makefile.
package makefile

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/languages/shell"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	// assignment may have a target before it.
	assignment = regexp.MustCompile(`^[ \t]*([^=#\s][^=#]*:\s+)?(?:(?:export|override)\s+)*([\w.-]+)\s*(:{0,2}|[?+!])=[ \t]*([^#]*)`)
	rule       = regexp.MustCompile(`^[^\s#][^=]*:([^=]|$)|^define\s`)
)

// Read adds the file to the program.
func Read(p *outline.Program) error {
	text, root, inRecipe := p.File.Unix(), p.NewRoot(), false
	for line := range p.File.Statements {
		if line.IsComment() || line.Text == "" {
			continue
		}
		var match []int
		if strings.Contains(line.Text, "=") && (!inRecipe || line.Text[0] != '\t') {
			match = assignment.FindStringSubmatchIndex(line.Text)
		}
		switch {
		case inRecipe && line.Indent() > 0 && match == nil:
			readCommand(p, line.Start, text[line.Start:line.Start+len(line.Text)])
		case match != nil:
			value := strings.TrimRight(line.Text[match[8]:match[9]], " \t")
			start, operator := line.Start+match[8], line.Text[match[6]:match[7]]
			if strings.ContainsAny(value, " \n") {
				readCommand(p, start, text[start:start+len(value)])
			}
			part := values.Span(p.File, start, start+len(value))
			if len(value) > 1 && value[0] == '"' && strings.Count(value, `"`) == 2 && strings.HasSuffix(value, `"`) {
				part = part.Slice(1, len(value)-1) // the shell drops them
			}
			node := p.Value(root, line.Text[match[4]:match[5]], start, start+len(value), template.Parse(part))
			if inRecipe = inRecipe && match[2] >= 0; operator != "+" && operator != "!" {
				p.Define(outline.Definition{Name: node.Key, Node: node, IsShared: true})
			}
		default:
			// A definition of one line is a value, and any other a recipe.
			if name, found := strings.CutPrefix(line.Text, "define "); found && strings.HasPrefix(p.File.Line(line.Number+2).Text, "endef") {
				body := p.File.Line(line.Number + 1)
				part := values.Span(p.File, body.Start+body.Indent(), body.Start+max(body.Indent(), len(strings.TrimRight(body.Text, " \t"))))
				p.Define(outline.Definition{Name: strings.Trim(name, " ="), Node: &outline.Node{Value: part.Text, Offset: part.Offset, Expr: template.Parse(part)}, IsShared: true})
			}
			inRecipe = inRecipe || rule.MatchString(line.Text)
		}
	}
	return nil
}

// readCommand hides Make's own syntax from the shell's parser.
func readCommand(p *outline.Program, start int, text []byte) {
	if !bytes.ContainsAny(text, "/:>") && !bytes.Contains(text, []byte(" -")) && !bytes.Contains(text, []byte("mkdir")) {
		return
	}
	text = bytes.Clone(text)
	blank := func(from, to int, with byte) { copy(text[from:to], bytes.Repeat([]byte{with}, to-from)) }
	blank(0, len(text)-len(bytes.TrimLeft(text, " \t@-+")), ' ')
	for i := 0; i+1 < len(text); i++ {
		switch {
		case text[i] != '$':
		case text[i+1] == '(':
			end := i + template.Closing(string(text[i:min(len(text), i+1024)]), '(', ')')
			if bytes.HasPrefix(text[i:], []byte("$(shell ")) && end > i {
				blank(i+2, i+len("$(shell"), ' ')
			} else if end > i {
				blank(i, end+1, 'x')
			}
		case text[i+1] == '$' && bytes.HasPrefix(text[i+2:], []byte("(")):
			text[i], i = ' ', i+1
		case text[i+1] != '{':
			blank(i, i+2, 'x')
		}
	}
	shell.ReadPart(p, start, text)
}
