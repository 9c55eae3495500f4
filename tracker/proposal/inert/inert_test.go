package inert_test

import (
	"html"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/proposal/inert"
	"github.com/bumper/bumper/tracker/proposal/internal/live"
)

// visible shows the zero-width spaces.
func visible(s string) string {
	return strings.ReplaceAll(s, "\u200b", "·")
}

func TestOrdinaryTextStaysReadable(t *testing.T) {
	for _, s := range []string{"gcr.io/google_containers/etcd-amd64", "3.5.9-0", "nginx:1.25@sha256:abc", "a, b (c): d!?", "me@example.com"} {
		if got := inert.Text(s); got != s {
			t.Errorf("Text(%q) = %q", s, got)
		}
		if got := inert.Code(s); got != "`"+s+"`" {
			t.Errorf("Code(%q) = %q", s, got)
		}
	}
}

func TestQuote(t *testing.T) {
	for name, test := range map[string]struct{ notes, want string }{
		"heading":         {"# What's *new*\n\ntext", "> **What's new**\n>\n> text"},
		"nested list":     {"* a\n  * b\n\n3) c", "> - a\n>   - b\n>\n> 1. c"},
		"people":          {"by @a in #1", "> by @·a in #·1"},
		"split reference": {"#<b></b>1 &commat;a", `> \#·1 @·a`},
		"pull request":    {"https://github.com/o/r/pull/7", "> [#·7](https://redirect.github.com/o/r/pull/7)"},
		"other forge":     {"[bug](https://gitea.example/o/r/issues/7)", "> bug"},
		"GitLab's sigils": {"!1 %v2 ~bug &3 $4 GL-5 [epic:6], 5% ~/a", `> !·1 %·v2 \~·bug &amp;·3 \$·4 GL-·5 \[·epic:6\], 5% \~/a`},
		"merge request":   {"[fix](https://gitlab.com/a/b/c/-/merge_requests/7)", "> fix"},
		"a script":        {"```\ndate +%s >~x $1\n/merge\n```", "> ~~~\n> date +%s >~x $1\n> ·/merge\n> ~~~"},
		"reference link":  {"[docs][d]\n\n[d]: https://example.com/a_(b)", "> [docs](https://example.com/a_%28b%29)"},
		"image":           {"![graph](https://example.com/t.png)", "> [graph](https://example.com/t.png)"},
		"script link":     {"[x](javascript:alert(1))", "> x"},
		"html":            {"<details><summary>More</summary>\n\ntext\n</details>\n<!-- bumper -->", "> More\n>\n> text"},
		"open fence":      {"```release-note\n/lgtm", "> ~~~\n> ·/lgtm\n> ~~~"},
		"table":           {"a|b\n-|-\n`x`|y\\|z", "> | a | b |\n> | --- | --- |\n> | `x` | y\\|z |"},
		"windows lines":   {"a\r\nb\r\n\r\n- c", "> a\n> b\n>\n> - c"},
		"empty":           {" \n", ""},
	} {
		if got := visible(inert.Quote(test.notes)); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, test.want)
		}
	}
}

// The judge must object to these, or the properties below prove nothing.
func TestRawTextIsLive(t *testing.T) {
	for _, s := range []string{
		"@a", "&#64;a", "#1", `\#1`, "fixes o/r#1", "https://github.com/o/r/issues/1", "[x](https://gitea.example/o/r/pulls/1)", "/lgtm",
		"/merge", "a/b!1", "%v1", `\~bug`, `~"a b"`, "&amp;1", "$1", "GL-1", "`[issue:1]`", `\*iteration:1`, "[x](https://gitlab.com/a/b/-/work_items/1)",
		"<b>", "<!-- x -->", "```release-note", "~~~", "![](https://example.com/x)", "[x](javascript:y)", "- [x] box", "# heading", "\x1b[0m",
	} {
		if live.InMarkdown(s, nil) == "" {
			t.Errorf("%q passes for inert", s)
		}
	}
}

func TestNoMixOfDangerousFragmentsActs(t *testing.T) {
	random, fragments := rand.New(rand.NewPCG(1, 2)), live.Fragments()
	for range 400 {
		var s strings.Builder
		for range 1 + random.IntN(12) {
			s.WriteString(fragments[random.IntN(len(fragments))])
		}
		checkInert(t, s.String())
	}
}

func FuzzInert(f *testing.F) {
	for _, fragment := range live.Fragments() {
		f.Add("a " + fragment + "b")
	}
	f.Add("a@b.example@org/team")
	f.Fuzz(checkInert)
}

var (
	tags      = regexp.MustCompile(`<[^>]*>`)
	tableCell = regexp.MustCompile(`<td>(.*)</td>`)
)

func checkInert(t *testing.T, s string) {
	if fault := live.InText(inert.Plain(s)); fault != "" {
		t.Fatalf("Plain(%q) has %s", s, fault)
	}
	text, code, quote := inert.Text(s), inert.Code(s), inert.Quote(s)
	table := "| a | b |\n| - | - |\n| " + text + " | " + code + " |"
	for name, markdown := range map[string]string{
		"Text": text, "Code": code, "a table": table,
		"HTML": "<p>" + text + " " + code + "</p>", "Block": inert.Block(s), "Link": inert.Link(s, s), "Quote": quote,
		"a cut Quote": quote[:max(strings.LastIndexByte(quote[:len(quote)/2], '\n'), 0)],
	} {
		if fault := live.InMarkdown(markdown, nil); fault != "" {
			t.Fatalf("%s of %q has %s:\n%s", name, s, fault, visible(markdown))
		}
	}
	cells := tableCell.FindAllStringSubmatch(live.HTML(table), -1)
	want := strings.ReplaceAll(inert.Plain(s), "\u200b", "")
	for _, cell := range append(cells, []string{"", strings.TrimSpace(live.HTML(text))}) {
		if got := strings.ReplaceAll(html.UnescapeString(tags.ReplaceAllString(cell[1], "")), "\u200b", ""); got != want {
			t.Fatalf("%q reads as %q, want %q", s, got, want)
		}
	}
}

func BenchmarkQuoteOfHostileNotes(b *testing.B) {
	for _, unit := range []string{"[", ">", "- ", "*a", "[a](", "`a``", "<a ", "|a", "- a\n"} {
		notes := strings.Repeat(unit, 12_000/len(unit))
		b.Run(strings.TrimSpace(unit), func(b *testing.B) {
			for b.Loop() {
				inert.Quote(notes)
			}
		})
	}
}
