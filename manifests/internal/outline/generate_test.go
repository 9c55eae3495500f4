package outline_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	plainScalars = []string{"a", "1.10", "v1.2.3", "quay.io/a/b:1.0", "two words", "-flag", "a#b", "it's", `say "x"`, "é", "a*b&c", "https://h/p", "~", "null", "---x"}
	// blockOnlyScalars would end early inside brackets.
	blockOnlyScalars = []string{"a, b", "x[0]", "a}", "${X:-1}", "v{{ .tag }}", "//h/p", "?x", ":x"}
	quotedScalars    = []string{`""`, `''`, `"a: b"`, `'a # b'`, `"a\"b"`, `'it''s'`, `"a\\"`, `'a\'`, `"[a, {b"`, `"*a"`, `'null'`, `" a "`, `"{{ .x }}"`, `'- a'`}
	comments         = []string{"# note", "#image: a:1", "# [ 'open", "#", "# - a", "# {{/*"}
	textLines        = []string{"1.9", "echo hi", "image: a:1", "- a", "[ -f x", "if [ x ]; then", "{", `"open`, "# text", "---", "...", "a: |", "&& b", "*) c ;;", "{#", "&a1 b"}
)

// generator writes valid YAML in the many ways that the format allows.
type generator struct {
	*rand.Rand
	anchors, mappingAnchors []string
	count                   int
}

func generate(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	var text strings.Builder
	for i := range 1 + g.IntN(3) {
		g.anchors, g.mappingAnchors = nil, nil
		switch {
		case g.oneIn(10):
			text.WriteString(strings.Repeat("...\n", min(i, 1)) + "%YAML 1.1\n---\n")
		case i > 0 || g.oneIn(2):
			text.WriteString("---" + g.lineEnd())
		}
		switch g.IntN(6) {
		case 0:
			text.WriteString(g.flowMapping("", 3) + g.lineEnd())
		case 1:
			text.WriteString(g.sequence("", 3))
		default:
			text.WriteString(g.mapping("", 3))
		}
	}
	return strings.ReplaceAll(text.String(), "\n", g.pick([]string{"\n", "\n", "\r\n"}))
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) pick(options []string) string { return options[g.IntN(len(options))] }

func (g *generator) lineEnd() string {
	return g.pick([]string{"\n", "\n", "\n", "\n", "  \n", "\n\n", " " + g.pick(comments) + "\n", "\n" + g.pick(comments) + "\n"})
}

func (g *generator) key() string {
	g.count++
	return fmt.Sprintf(g.pick([]string{"k%d", "k%d", "a.b/c-%d", "k:%d", `"k %d"`, "'k: %d'", "%d"}), g.count)
}

// anchored writes a value, at times with an anchor that later values may refer to.
func (g *generator) anchored(isMapping bool, value func() string) string {
	if !g.oneIn(4) {
		return value()
	}
	g.count++
	name := fmt.Sprint("a", g.count)
	text := "&" + name + " " + value()
	g.anchors = append(g.anchors, name)
	// The reader follows only one level of a list of merges.
	if isMapping && !strings.Contains(text, "<<") {
		g.mappingAnchors = append(g.mappingAnchors, name)
	}
	return text
}

func (g *generator) merge() string {
	list := "[*" + strings.Join(g.mappingAnchors[:min(3, len(g.mappingAnchors))], ", *") + "]"
	return "<<: " + g.pick([]string{"*" + g.pick(g.mappingAnchors), list, "{" + g.key() + ": a}"})
}

func (g *generator) scalar(plain []string) string {
	if len(g.anchors) > 0 && g.oneIn(6) {
		return "*" + g.pick(g.anchors)
	}
	return g.anchored(false, func() string {
		return g.pick([]string{g.pick(plain), g.pick(plain), g.pick(quotedScalars), "!!str 1.10"})
	})
}

func (g *generator) mapping(indent string, depth int) (text string) {
	if len(g.mappingAnchors) > 0 && g.oneIn(4) {
		text = indent + g.merge() + g.lineEnd()
	}
	for range 1 + g.IntN(3) {
		text += indent + g.key() + g.pick([]string{": ", ": ", ":   ", " : "})
		if depth > 0 && g.oneIn(8) {
			text += g.lineEnd() + g.sequence(indent, depth-1)
		} else {
			text += g.blockValue(indent, depth)
		}
	}
	return text
}

func (g *generator) sequence(indent string, depth int) (text string) {
	for range 1 + g.IntN(3) {
		switch text += indent + "- "; {
		case depth > 0 && g.oneIn(3):
			text += strings.TrimLeft(g.mapping(indent+"  ", depth-1), " ")
		case depth > 0 && g.oneIn(8):
			text += strings.TrimLeft(g.sequence(indent+"  ", depth-1), " ")
		default:
			text += g.blockValue(indent, depth)
		}
	}
	return text
}

// blockValue writes what follows "key: " or "- ", up to the next entry.
func (g *generator) blockValue(indent string, depth int) string {
	inner := indent + g.pick([]string{" ", "  ", "    "})
	switch choice := g.IntN(12); {
	case choice == 0:
		return g.lineEnd()
	case choice == 1:
		return g.lineEnd() + inner + g.flow(inner, depth) + g.lineEnd()
	case choice == 2:
		text := g.pick([]string{"|", ">", "|-", ">-", "|+", "| # note"}) + "\n"
		for range 1 + g.IntN(3) {
			text += inner + g.pick(textLines) + "\n"
		}
		return text
	case choice == 3:
		return g.scalar(blockOnlyScalars) + g.lineEnd()
	case choice < 8 || depth == 0:
		return g.flow(inner, depth) + g.lineEnd()
	case choice < 11:
		return g.anchored(true, func() string { return g.lineEnd() + g.mapping(inner, depth-1) })
	}
	return g.anchored(false, func() string { return g.lineEnd() + g.sequence(inner, depth-1) })
}

func (g *generator) flow(indent string, depth int) string {
	switch {
	case depth == 0 || g.oneIn(2):
		return g.scalar(plainScalars)
	case g.oneIn(2):
		return g.anchored(true, func() string { return g.flowMapping(indent, depth) })
	}
	return g.anchored(false, func() string {
		return "[" + g.flowEntries(indent, func(int) string { return g.flow(indent, depth-1) }) + "]"
	})
}

func (g *generator) flowMapping(indent string, depth int) string {
	return "{" + g.flowEntries(indent, func(i int) string {
		switch {
		case i == 0 && len(g.mappingAnchors) > 0 && g.oneIn(4):
			return g.merge()
		case g.oneIn(10):
			return g.key() + ": "
		}
		return g.key() + ": " + g.space(indent) + g.flow(indent, depth-1)
	}) + "}"
}

func (g *generator) flowEntries(indent string, entry func(i int) string) (text string) {
	for i, count := 0, g.IntN(4); i < count; i++ {
		if text += g.space(indent) + entry(i); i < count-1 || g.oneIn(5) {
			text += ","
		}
	}
	return text + g.space(indent)
}

func (g *generator) space(indent string) string {
	return g.pick([]string{"", " ", " ", g.lineEnd() + indent})
}
