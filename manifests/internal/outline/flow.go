package outline

import "strings"

func (p *parser) atFlow() bool {
	rest := p.rest()
	return strings.HasPrefix(rest, "[") ||
		strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "{{") && !strings.HasPrefix(rest, "{%")
}

// flow reads a {…} or […] into the children of owner. It reports false when the
// bracket was never closed.
func (p *parser) flow(owner frame, depth int) bool {
	p.pos++
	for p.nextToken(owner.level) {
		switch p.text[p.pos] {
		case '}', ']':
			p.pos++
			return true
		case ',', ':':
			p.pos++
		default:
			if !p.flowEntry(owner, depth) {
				return false
			}
		}
	}
	return false
}

func (p *parser) atEntryEnd() bool {
	return p.pos == p.end || strings.IndexByte(",]}", p.text[p.pos]) >= 0
}

func (p *parser) flowEntry(owner frame, depth int) bool {
	if p.skipActions(); p.atEntryEnd() || p.text[p.pos] == '#' {
		return true
	}
	if p.checkLimits(depth); p.err != nil {
		return false
	}
	entry := frame{p.add(owner.node, ""), owner.level, owner.block}
	if !p.flowValue(entry, depth) {
		return false
	}
	if p.skipSpace(); len(entry.node.Children) > 0 || !strings.HasPrefix(p.rest(), ":") {
		return true
	}
	p.pos++
	entry.node.setKey(entry.node.Value)
	entry.node.Value, entry.node.Plain, entry.node.alias = "", false, nil
	return p.nextToken(owner.level) && p.flowValue(entry, depth)
}

func (p *parser) flowValue(entry frame, depth int) bool {
	if p.properties(entry.node, true); p.atFlow() {
		return p.flow(entry, depth+1)
	}
	start := p.pos
	if text, quoted := p.quoted(); quoted {
		entry.node.Value, entry.node.Offset = text, start+1
	} else if !p.atEntryEnd() {
		p.setPlain(entry.node, p.plain(true), start)
		p.pos = max(p.pos, start+1) // past a stray bracket
	}
	return true
}

// nextToken moves to the next character of a flow collection. A line that is
// indented no more than the collection's key ends it, so that a bracket in a
// script cannot swallow the rest of the file.
func (p *parser) nextToken(level int) bool {
	for {
		if p.skipSpace(); p.pos < p.end && p.text[p.pos] != '#' && !strings.HasPrefix(p.rest(), "//") {
			return true
		}
		previous := p.line
		if !p.nextLine() {
			p.pos = p.end
			return false
		}
		p.skipSpace()
		if p.at("---") || p.pos < p.end && p.level() <= level && !strings.ContainsAny(p.rest()[:1], "]}#{") {
			p.moveTo(previous)
			p.pos = p.end
			return false
		}
	}
}
