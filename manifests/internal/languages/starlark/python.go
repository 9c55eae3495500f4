package starlark

import (
	"bytes"
	"regexp"

	"github.com/bumper/bumper/manifests/internal/languages/records"
	"github.com/bumper/bumper/manifests/internal/outline"
)

var annotation = regexp.MustCompile(`^[\w.]+(\s*:[^=\n]+)=`)

// tokenEnd returns where the string, comment, escape or other byte at start ends.
func tokenEnd(text []byte, start int) int {
	var closing []byte
	switch rest := text[start:]; {
	case bytes.HasPrefix(rest, []byte(`"""`)), bytes.HasPrefix(rest, []byte(`'''`)):
		closing = rest[:3]
	case rest[0] == '"', rest[0] == '\'':
		closing = rest[:1]
	case rest[0] == '#':
		return start + bytes.IndexByte(rest, '\n')
	case rest[0] == '\\':
		return start + 2
	default:
		return start + 1
	}
	for i := start + len(closing); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '\n' && len(closing) == 1:
			return i
		case text[i] == closing[0] && bytes.HasPrefix(text[i:], closing):
			return i + len(closing)
		}
	}
	return len(text)
}

// ReadPython adds each statement of a Python file that, with its annotation and the f of
// its strings blanked out, is Starlark too. The others cannot hold a plain value.
func ReadPython(p *outline.Program) error {
	text := append(p.File.Unix(), '\n')
	if err := checkLimits(p.File, text); err != nil {
		return err
	}
	r := &reader{Program: p, root: p.NewRoot()}
	start, depth, lastString := 0, 0, 0
	for at := [2]int{}; at[1] < len(text); {
		at = [2]int{at[1], tokenEnd(text, at[1])}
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
	if !bytes.ContainsAny(unindented, `"'`) && !bytes.Contains(unindented, []byte(" = ")) || unindented[0] == '"' {
		return
	}
	// An option of a program has its default in a decorator, or in the head of a function.
	if unindented[0] == '@' || bytes.HasPrefix(unindented, []byte("def ")) {
		if bytes.Contains(unindented, []byte("ersion")) {
			records.ReadPart(r.Program, r.root, start, min(start+len(text), len(r.File.Text)))
		}
		return
	}
	// Neither a comment nor the head of a block parses to anything.
	if unindented[0] == '#' || bytes.HasSuffix(unindented, []byte(":")) && !bytes.Contains(unindented, []byte("#")) {
		return
	}
	if at := annotation.FindSubmatchIndex(unindented); at != nil {
		copy(unindented[at[2]:], bytes.Repeat([]byte(" "), at[3]-at[2]))
	}
	_ = r.read(start+len(text)-len(unindented), string(unindented), len(unindented) == len(text))
}
