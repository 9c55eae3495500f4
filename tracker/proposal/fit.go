package proposal

import (
	"errors"
	"regexp"
	"strings"
)

// budget is how much of the lists and release notes one attempt at a body shows.
type budget struct {
	rows        int // of each list
	quoted      int // bytes of each quoted document
	abbreviated bool
}

var plainBudget = budget{rows: 50}

// budgets are tried in order. Release notes are shortened first, because each has a link.
var budgets = []budget{
	{200, 12_000, false}, {200, 4000, false}, {100, 1500, false}, {100, 600, false}, {30, 600, false},
	{500, 1500, true}, {100, 1500, true}, {20, 600, true}, {3, 0, true},
}

func (t *textTemplate) fit(fields pullRequest, limit int) (body string, err error) {
	for i, r := range budgets {
		// The allowance is charged up to three times for the same text. An attempt far past
		// the limit is given up, so that huge notes are not all parsed in vain.
		allowance := 5 * max(limit, budgets[0].quoted)
		if i == len(budgets)-1 {
			allowance = maxOutput
		}
		body, err = t.execute(fields, r, allowance)
		if errors.Is(err, errTooLong) || errors.Is(err, errTooSlow) {
			continue
		}
		if body = tidy(body); err != nil || len(body) <= limit {
			break
		}
	}
	if err != nil {
		return "", t.explain(err)
	}
	return cut(body, limit), nil
}

var blankLines = regexp.MustCompile(`\n(?:[ \t]*\n){2,}`)

// tidy lets templates be generous with blank lines.
func tidy(body string) string {
	return blankLines.ReplaceAllString(strings.TrimSpace(body), "\n\n") + "\n"
}

// cut ends a body after the last line that fits, and closes what is open there.
func cut(body string, limit int) string {
	const notice = "\n*The rest did not fit.*\n"
	if len(body) <= limit {
		return body
	}
	var state openBlocks
	end, closers := 0, ""
	for line := range strings.Lines(body) {
		state.read(line)
		if end+len(line)+len(state.closers())+len(notice) > limit {
			break
		}
		end, closers = end+len(line), state.closers()
	}
	if end == 0 {
		return ""
	}
	return body[:end] + closers + notice
}

// openBlocks follows the blocks that would swallow whatever comes after a body.
type openBlocks struct {
	fence   string
	comment bool
	details int
}

var fenceLine = regexp.MustCompile("^ {0,3}(`{3,}|~{3,})([^`]*)$")

func (o *openBlocks) read(line string) {
	fence := fenceLine.FindStringSubmatch(line)
	switch {
	case o.fence != "":
		if fence != nil && strings.HasPrefix(fence[1], o.fence) && strings.TrimSpace(fence[2]) == "" {
			o.fence = ""
		}
	case fence != nil && !o.comment:
		o.fence = fence[1]
	default:
		if opens, closes := strings.LastIndex(line, "<!--"), strings.LastIndex(line, "-->"); opens != closes {
			o.comment = opens > closes
		}
		o.details = max(o.details+strings.Count(line, "<details")-strings.Count(line, "</details>"), 0)
	}
}

func (o *openBlocks) closers() string {
	s := ""
	if o.fence != "" {
		s = o.fence + "\n"
	}
	if o.comment {
		s = "-->\n"
	}
	return s + strings.Repeat("\n</details>\n", o.details)
}

// firstLines returns the whole lines of s that fit in limit bytes.
func firstLines(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return s[:max(strings.LastIndexByte(s[:limit+1], '\n'), 0)]
}
