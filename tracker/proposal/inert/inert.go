// Package inert lets text from manifests, registries and release notes be shown
// in a pull request without acting there: it mentions no one, links back to no
// issue, closes none, commands no bot, and opens no HTML, comment or fence.
package inert

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/bumper/bumper/tracker/model"
)

// gap is a zero-width space. Forges look for mentions and references after they
// have resolved escapes, and bots read the raw text, so only a character in
// between stops both.
const gap = "\u200b"

// Each pattern has two groups, and the gap goes between them. A sigil at the end
// counts, because other text may follow it.
type trigger struct {
	needs string // in lower case; most text lacks it, and skips the pattern
	*regexp.Regexp
}

// triggers act in code too, on some forge or through some bot.
var triggers = []trigger{
	{"@", regexp.MustCompile(`((?:^|[^A-Za-z0-9])@)([^\s\x{200b}]|$)`)},
	{"@", regexp.MustCompile(`(@[^\s@]*@)([^\s\x{200b}]|$)`)}, // an e-mail address becomes a link, and new text starts after it
	{"#", regexp.MustCompile(`(#)(\d|$)`)},
	{"!", regexp.MustCompile(`(!)(\d)`)}, // a pull request, on Gitea and GitLab
	{"h-", regexp.MustCompile(`(?i)(gh-)(\d|$)`)},
	{"l-", regexp.MustCompile(`(?i)(gl-)(\d|$)`)},
	{"/", regexp.MustCompile(`(?i)(/` + threads + `/)([\d%]|$)`)},
	{"[", regexp.MustCompile(`(?i)(\[)((?:issue|work_item|epic|vulnerability|feature_flag|cadence|contact|wiki_page):)`)}, // GitLab's
	{"[", regexp.MustCompile(`(?i)(\[)(\[|$|(?:skip|no)[ -](?:ci|actions)|(?:ci|actions)[ -]skip)`)},                      // wiki links, and orders to CI
	{"<!", regexp.MustCompile(`(<)(!--)`)},
	{"->", regexp.MustCompile(`(--)(>)`)},
	{"``", regexp.MustCompile("(``)(`)")},         // Prow takes the first release-note fence, wherever it stands
	{"/", regexp.MustCompile(`(?m)(^[ \t]*)(/)`)}, // Prow's commands and GitLab's quick actions
}

// proseTriggers are GitLab's references that do nothing in a code block, where
// people copy such text from.
var proseTriggers = []trigger{
	{"%", regexp.MustCompile(`(%)([^\s\x{200b}]|$)`)}, // a milestone
	{"~", regexp.MustCompile(`(~)([\w"?.&-]|$)`)},     // a label
	{"&", regexp.MustCompile(`(&)(\d|$)`)},            // an epic
	{"$", regexp.MustCompile(`(\$)(\d|$)`)},           // a snippet
	{"*i", regexp.MustCompile(`(?i)(\*)(iteration:)`)},
}

// threads are the parts of an address that the number of a discussion follows.
const threads = `(?:issues(?:/incident)?|pulls?|discussions|merge_requests|work_items|epics)`

var (
	// An underscore inside a word is no emphasis, and reads better bare.
	special     = regexp.MustCompile("[A-Za-z0-9](?:_+[A-Za-z0-9]+)+|[\\\\`*_\\[\\]<>&|~$]|://|(?i:www)\\.|!$")
	blockOpener = regexp.MustCompile(`^( *)(?:([-+=#:])|(\d+)([.)])( |$))`)
	leavesCode  = regexp.MustCompile("[`|<]|&\\w+;")
	tildes      = regexp.MustCompile(`~{3,}`)
)

// Plain returns s as one line for a title or a commit message.
func Plain(s string) string {
	return defuse(oneLine(s))
}

// Text returns s as one line of Markdown that shows it literally. The result
// may start a line or stand in a table cell.
func Text(s string) string {
	return guardLineStart(escape(oneLine(s)))
}

// Code is like Text, but in a code span. What could leave a span or a table
// cell is shown as Text instead.
func Code(s string) string {
	s = oneLine(s)
	if s == "" || leavesCode.MatchString(s) {
		return Text(s)
	}
	return "`" + defuse(s) + "`"
}

// Block returns s as a fenced code block, which must start a line.
func Block(s string) string {
	fence := "~~~"
	s = insertGaps(strings.TrimRight(printable(s), "\n"), triggers)
	for _, run := range tildes.FindAllString(s, -1) {
		if len(run) >= len(fence) {
			fence = run + "~"
		}
	}
	return fence + "\n" + s + "\n" + fence
}

// Link returns a link to an HTTP or HTTPS address. Any other address, and that
// of an issue or a pull request, leaves only the label.
func Link(label, address string) string {
	target, ok := webAddress(address)
	if !ok || isThread(target) {
		return Text(label)
	}
	return link(label, target)
}

func escape(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != ' ' }) {
		return s
	}
	return special.ReplaceAllStringFunc(defuse(s), func(match string) string {
		switch {
		case match == "<" || match == "&":
			return html.EscapeString(match) // a backslash does nothing inside <summary>
		case len(match) == 1 || match == "://":
			return `\` + match
		case strings.HasSuffix(match, "."):
			return match[:len(match)-1] + `\.`
		}
		return match
	})
}

func guardLineStart(s string) string {
	return blockOpener.ReplaceAllString(s, `$1$3\$2$4$5`)
}

func defuse(s string) string {
	return insertGaps(insertGaps(s, triggers), proseTriggers)
}

func insertGaps(s string, triggers []trigger) string {
	lower := strings.ToLower(s)
	for _, trigger := range triggers {
		// Matches can overlap, as in "@@@".
		for range 3 {
			if !strings.Contains(lower, trigger.needs) || !trigger.MatchString(s) {
				break
			}
			s = trigger.ReplaceAllString(s, "${1}"+gap+"${2}")
		}
	}
	return s
}

func oneLine(s string) string {
	return strings.Join(strings.Fields(printable(s)), " ")
}

// printable drops what steers a terminal or reorders text, and the passwords of URLs.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control):
			return -1
		}
		return r
	}, strings.ReplaceAll(model.WithoutCredentials(s), "\r\n", "\n"))
}

var thread = regexp.MustCompile(`(?i)/` + threads + `/+\d`)

func isThread(u *url.URL) bool {
	return thread.MatchString(u.Path)
}

func webAddress(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil
}

var unsafeInAddress = regexp.MustCompile(`[^-A-Za-z0-9._~:/?#=&%+,]|#\d`)

func link(label string, target *url.URL) string {
	address := unsafeInAddress.ReplaceAllStringFunc(target.String(), func(match string) string {
		var encoded []byte
		for _, b := range []byte(match) {
			if b == '#' {
				encoded = append(encoded, b)
			} else {
				encoded = fmt.Appendf(encoded, "%%%02X", b)
			}
		}
		return string(encoded)
	})
	return "[" + escape(oneLine(label)) + "](" + address + ")"
}
