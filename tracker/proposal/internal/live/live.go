// Package live finds, for tests, the mentions, references and commands that would act in a pull request. It
// reads Markdown with a real parser, as a forge does, and as raw text, as bots do.
package live

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
)

var (
	mention   = regexp.MustCompile(`(?:^|\W)@[A-Za-z0-9]`)
	reference = regexp.MustCompile(`(?i)[#!]\d|\bg[hl]-\d|/(?:issues|pulls?|merge_requests|work_items|epics)/\d|\[(?:issue|epic|work_item):`)
	inProse   = regexp.MustCompile(`[%~][\w"]|[&$]\d|\*iteration:`) // GitLab's, which a code block stops
	codeBlock = regexp.MustCompile(`(?s)<pre>.*?</pre>`)
	wikiLink  = regexp.MustCompile(`\[\[`)
	skipCI    = regexp.MustCompile(`(?i)\[(?:skip ci|ci skip|no ci)\]`)
	command   = regexp.MustCompile(`(?m)^[ \t]*/\w`)
	rawMarks  = regexp.MustCompile("<!--|```")
	closing   = regexp.MustCompile(`(?i)\b(?:clos|fix|resolv)\w*:?\s+(?:\S*#\d|https://github\.com/\S*/issues/\d)`)

	thread  = regexp.MustCompile(`^[^?]*/(?:issues|pulls?|merge_requests|work_items|epics)/\d`)
	element = regexp.MustCompile(`<(/?)([^\s>]*)([^>]*)>`)
	href    = regexp.MustCompile(`^ href="([^"]*)"$`)
	allowed = regexp.MustCompile(`^(?:p|br|em|strong|del|code|pre|blockquote|ul|ol|li|hr|table|thead|tbody|tr|th|td|a)$`)
)

// InText returns what would act in a title or a commit message, or "".
func InText(s string) string {
	for _, pattern := range []*regexp.Regexp{mention, reference, inProse, skipCI} {
		if match := pattern.FindString(s); match != "" {
			return fmt.Sprintf("live %q", match)
		}
	}
	return inRaw(s)
}

func inRaw(s string) string {
	for _, pattern := range []*regexp.Regexp{command, rawMarks, closing} {
		if match := pattern.FindString(s); match != "" {
			return fmt.Sprintf("raw %q", match)
		}
	}
	isControl := func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	if !utf8.ValidString(s) || strings.ContainsFunc(s, isControl) {
		return "a control character or a bad byte"
	}
	return ""
}

// InMarkdown returns what would act in a body, or "". ours matches the names of
// the further HTML elements that the body may have, and may be nil.
func InMarkdown(markdown string, ours *regexp.Regexp) string {
	if fault := inRaw(markdown); fault != "" {
		return fault
	}
	const after = "<p>after</p>\n"
	page := HTML(markdown + "\n\nafter")
	if !strings.HasSuffix(page, after) {
		return "an open block"
	}
	for _, tag := range element.FindAllStringSubmatch(page, -1) {
		if !allowed.MatchString(tag[2]) && (ours == nil || !ours.MatchString(tag[2])) {
			return "the element " + tag[0]
		}
		if tag[1] == "" && tag[2] == "a" && !isHarmless(tag[3]) {
			return "the link " + tag[0]
		}
	}
	for _, text := range element.Split(page, -1) {
		text = html.UnescapeString(text)
		if match := mention.FindString(text) + reference.FindString(text) + wikiLink.FindString(text); match != "" {
			return fmt.Sprintf("live %q", match)
		}
	}
	for _, text := range element.Split(codeBlock.ReplaceAllString(page, "<pre>"), -1) {
		if match := inProse.FindString(html.UnescapeString(text)); match != "" {
			return fmt.Sprintf("live %q", match)
		}
	}
	return ""
}

func isHarmless(attributes string) bool {
	match := href.FindStringSubmatch(attributes)
	if match == nil {
		return false
	}
	address := html.UnescapeString(match[1])
	if strings.HasPrefix(address, "mailto:") || strings.HasPrefix(address, "https://redirect.github.com/") || strings.HasPrefix(address, "http://redirect.github.com/") {
		return true
	}
	decoded, _ := url.PathUnescape(address)
	path, _, _ := strings.Cut(decoded, "#")
	return strings.HasPrefix(address, "http") && !thread.MatchString(path)
}

// HTML renders Markdown and lets its HTML through.
func HTML(markdown string) string {
	var page strings.Builder
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(renderer.WithUnsafe()))
	if err := parser.Convert([]byte(markdown), &page); err != nil {
		return err.Error()
	}
	return page.String()
}

// Fragments returns pieces of text that are dangerous alone or joined.
func Fragments() []string {
	return []string{
		"@", "octocat", "@octocat", "@org/team", "&#64;", "&commat;", "#", "12", "#12", "&#35;", "&num;", "!", "GH-", "o/r#12",
		"fixes ", "Closes: ", "https://github.com/o/r/issues/12", "https://WWW.GitHub.com/o/r/pull/12", "https://gitea.example/o/r/pulls/12",
		"https://gitea.example/o/r/%69ssues/12", "www.github.com/o/r/issues/12", "/issues/", "javascript:alert(1)", "ftp://x.example/", "a@b.example",
		"%", "%v1", "~bug", "$", "GL-", "[epic:", "iteration:", "/merge", ">>>", "https://gitlab.com/a/b/-/merge_requests/12",
		"/lgtm", "/", "hold", "[skip ci]", "```", "```release-note", "`", "``", "~~~", "~~", "~", "<!--", "-->", "<!-- bumper:v1 -->", "<", ">", "&lt;", "&",
		"<details>", "</details>", "<b>", "</b>", "<img src=x onerror=y>", "<script>", "<a href=\"x\">", "<pre>", "<![CDATA[", "<?",
		"[", "]", "(", ")", "](", "![", "[x]: ", "[x]", "[^1]", "- [x] ", "[[", "*", "**", "_", "__", "\\", "|", "| --- |", "$$",
		"- ", "1. ", "> ", "# ", "---", "===", ":", " ", "    ", "\t", "\n", "\n\n", "\r", "\r\n", "&#10;", "\u2028", "\u202e", "\u200b", "\x1b[31m", "\x00", "\xff", "é",
	}
}
