// Package term writes tables, paragraphs and progress for people, in a
// terminal or a log.
package term

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/bumper/bumper/tracker/model"
)

// Text makes foreign text safe to print on one line: what would move the
// cursor, reorder the line or give orders to a CI runner is spelled out,
// and a URL loses its password.
func Text(s string) string {
	return escape(s, "")
}

// Lines is Text for text whose line ends and tabs are meant.
func Lines(s string) string {
	return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t")
}

func escape(s, keep string) string {
	var out strings.Builder
	for _, r := range model.WithoutCredentials(s) {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	// Actions runners obey "##[command]" anywhere in a line of the log, and
	// "::command::" at its start.
	lines := strings.Split(strings.ReplaceAll(out.String(), "##[", `##\[`), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			lines[i] = strings.Replace(line, "::", `\::`, 1)
		}
	}
	return strings.Join(lines, "\n")
}

// cells is the number of terminal columns that s fills.
func cells(s string) (n int) {
	for _, r := range s {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// keepStart shortens s to at most n columns by cutting its end.
func keepStart(s string, n int) string {
	if cells(s) <= n {
		return s
	}
	used := 0
	for i, r := range s {
		if used += cells(string(r)); used >= n {
			return s[:i] + "…"
		}
	}
	return s
}

// keepEnd shortens a path to at most n columns by cutting its start, at a
// slash where it can.
func keepEnd(path string, n int) string {
	left := cells(path)
	if left <= n {
		return path
	}
	for i, r := range path {
		if left < n {
			return "…" + path[i+max(0, strings.IndexByte(path[i:], '/')):]
		}
		left -= cells(string(r))
	}
	return "…"
}
