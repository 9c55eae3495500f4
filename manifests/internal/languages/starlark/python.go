package starlark

import (
	"bytes"
	"regexp"

	"github.com/bumper/bumper/manifests/internal/outline"
)

var (
	// pythonToken is a string, a comment, or a sign that decides where a statement ends.
	pythonToken = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*|\\\n|[(\[{}\])\n]`)
	annotation  = regexp.MustCompile(`^[\w.]+(\s*:[^=\n]+)=`)
)

// ReadPython adds each statement of a Python file that, with its annotation and the f of
// its strings blanked out, is Starlark too. The others cannot hold a plain value.
func ReadPython(p *outline.Program) error {
	if err := p.File.CheckBrackets(); err != nil {
		return err
	}
	r, text := &reader{Program: p, root: p.NewRoot()}, append(bytes.Clone(p.File.Unix()), '\n')
	start, depth, lastString := 0, 0, 0
	for _, at := range pythonToken.FindAllIndex(text, -1) {
		switch text[at[0]] {
		case '"', '\'':
			if at[0] > 0 && text[at[0]-1]|0x20 == 'f' {
				text[at[0]-1] = ' '
			}
			if lastString > start && lastString < at[0] && len(bytes.Trim(text[lastString:at[0]], " \t\n")) == 0 {
				text[lastString] = '+' // Python joins neighbouring strings
			}
			lastString = at[1]
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		case '\n':
			if depth == 0 {
				r.statement(start, text[start:at[0]])
				start = at[1]
			}
		}
	}
	return nil
}

func (r *reader) statement(start int, text []byte) {
	unindented := bytes.TrimLeft(text, " \t")
	if !bytes.ContainsAny(unindented, `"'=`) || len(unindented) == 0 || unindented[0] == '"' {
		return
	}
	if at := annotation.FindSubmatchIndex(unindented); at != nil {
		copy(unindented[at[2]:], bytes.Repeat([]byte(" "), at[3]-at[2]))
	}
	_ = r.read(start+len(text)-len(unindented), string(unindented), len(unindented) == len(text))
}
