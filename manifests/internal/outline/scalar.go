package outline

import "strings"

// maxActionLength keeps a line full of "{{" from being searched again and again.
const maxActionLength = 1024

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// actionLength measures the template action or ${…} that text starts with.
func actionLength(text string) int {
	if len(text) < 3 || text[0] != '{' && text[0] != '$' {
		return 0
	}
	var closer string
	switch text[:2] {
	case "{{":
		closer = "}}"
	case "{%":
		closer = "%}"
	case "{#":
		closer = "#}"
	case "${":
		if text[2] == '{' {
			return 1
		}
		closer = "}"
	default:
		return 0
	}
	if end := strings.Index(text[2:min(len(text), maxActionLength)], closer); end >= 0 {
		return 2 + end + len(closer)
	}
	return 0
}

// skipActions passes over template comments, and over actions that stand apart
// from any text: they neither open nor close anything.
func (p *parser) skipActions() {
	for p.skipSpace(); strings.HasPrefix(p.rest(), "{"); p.skipSpace() {
		if p.skipTemplateComment() {
			continue
		}
		length := actionLength(p.rest())
		after := p.rest()[length:]
		if length == 0 || after != "" && strings.ContainsAny(after[:1], ":/.-") && !strings.HasPrefix(after, "- ") {
			return
		}
		p.pos += length
	}
}

func (p *parser) skipTemplateComment() bool {
	closer := "#}"
	if rest := p.rest(); strings.HasPrefix(rest, "{{/*") || strings.HasPrefix(rest, "{{- /*") {
		closer = "*/"
	} else if !strings.HasPrefix(rest, "{#") {
		return false
	}
	length := -1
	if !p.absent[closer] {
		length = strings.Index(p.text[p.pos:], closer)
	}
	if p.absent[closer] = length < 0; length < 0 {
		return false
	}
	after := p.pos + length
	p.moveTo(p.file.LineAt(after))
	_, rest, _ := strings.Cut(p.text[min(after, p.end):p.end], "}")
	p.pos = p.end - len(strings.TrimPrefix(rest, "}"))
	return true
}

// quoted consumes a string that closes on this line. Quotes inside a template
// action do not close it.
func (p *parser) quoted() (string, bool) {
	rest := p.rest()
	if rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return "", false
	}
	quote := rest[0]
	for i := 1; i < len(rest); i++ {
		switch c := rest[i]; {
		case c == '\\' && quote == '"', c == '\'' && quote == '\'' && strings.HasPrefix(rest[i+1:], "'"):
			i++
		case c == quote:
			p.pos += i + 1
			return rest[1:i], true
		case c == '{' && strings.HasPrefix(rest[i:], "{{"):
			i += max(0, actionLength(rest[i:])-1)
		}
	}
	return "", false
}

// plain consumes an unquoted scalar, up to a comment or the end of the line.
func (p *parser) plain(inFlow bool) string {
	start := p.pos
	for p.pos < p.end {
		c := p.text[p.pos]
		if c == '{' || c == '$' {
			if length := actionLength(p.rest()); length > 0 {
				p.pos += length
				continue
			}
		}
		if c == '#' && (p.pos == start || isSpace(p.text[p.pos-1])) ||
			inFlow && (strings.IndexByte(",[]{}", c) >= 0 || p.at(":")) {
			break
		}
		p.pos++
	}
	return strings.TrimRight(p.text[start:p.pos], " \t")
}

func (p *parser) setPlain(node *Node, text string, offset int) {
	if name, isAlias := strings.CutPrefix(text, "*"); isAlias {
		node.alias = p.anchors[anchor{p.top().block, name}]
	}
	if node.alias == nil {
		node.Value, node.Offset, node.Plain = text, offset, true
	}
}

// properties consumes the anchor and the type tag before a value. node may be nil.
func (p *parser) properties(node *Node, inFlow bool) {
	for strings.HasPrefix(p.rest(), "&") || strings.HasPrefix(p.rest(), "!") {
		start := p.pos
		for p.pos < p.end && !isSpace(p.text[p.pos]) && (!inFlow || !p.atEntryEnd()) {
			p.pos++
		}
		if p.text[start] == '&' && node != nil {
			node.Anchor = p.text[start+1 : p.pos]
			p.anchors[anchor{p.top().block, node.Anchor}] = node
		}
		p.skipSpace()
	}
}
