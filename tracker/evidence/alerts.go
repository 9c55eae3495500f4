package evidence

import (
	"regexp"
	"strings"
)

// maxAlerts bounds the alerts that are taken from one release.
const maxAlerts = 50

// Alert is a passage of release notes that warns of a breaking change or asks
// for action.
type Alert struct {
	Tag  string
	Text string // one line of Markdown
	// Setting is one that the text names and that File uses. Both may be empty.
	Setting, File string
}

const warningWords = `breaking(?:[ -]+\w+)?[ -]changes?|action[ _-]required|requires? action|urgent upgrade notes?|backwards?[ -]incompatib|incompatible change`

var (
	cveID = regexp.MustCompile(`(?i)\bCVE-\d{4}-\d{4,8}\b`)

	warning        = regexp.MustCompile(`(?i:` + warningWords + `|[\[(*]breaking[\])*:]|^\W*breaking:|^\W*\w+(?:\([^)]*\))?!:)|\bBREAKING\b`)
	warningHeading = regexp.MustCompile(`(?i)` + warningWords + `|^\W*breaking\W*$`)
	denial         = regexp.MustCompile(`(?i)\b(?:no|non|not|without)\b[ -](?:(?:a|any|known|other|major) )?(?:breaking|action|backwards?|incompatible)(?: is)?[ -](?:change|requir|needed|incompatib)|(?:changes?|required)\W*:\W*(?:none|n/a|no)\W*$|^\W*(?:none|n/?a|nothing)?\W*$`)

	heading     = regexp.MustCompile(`^(#{1,6})\s+(.*)`)
	boldHeading = regexp.MustCompile(`^(?:\*\*|__)[^*_]+(?:\*\*|__):?$|^[^-*+>].{0,40}:$`)
	bullet      = regexp.MustCompile(`^(?:[-*+]|\d+[.)])\s+`)
	underline   = regexp.MustCompile(`^(?:={3,}|-{3,})$`)
	notProse    = regexp.MustCompile("(?s)<!--.*?-->|```.*?```|~~~.*?~~~")
)

// findAlerts returns the passages that warn, and those under a heading that does.
func findAlerts(body string) []string {
	var alerts []string
	warningLevel := 0 // of the heading whose section this is
	for _, p := range passages(body) {
		if p.level > 0 && p.level <= warningLevel {
			warningLevel = 0
		}
		switch {
		case denial.MatchString(p.text):
		case p.level > 0 && warningLevel == 0 && warningHeading.MatchString(p.text):
			warningLevel = p.level
		case p.level == 0 && warningLevel > 0, warning.MatchString(p.text):
			alerts = append(alerts, p.text)
		}
	}
	return alerts[:min(len(alerts), maxAlerts)]
}

// passage is a heading, a paragraph or a list item.
type passage struct {
	text  string
	level int // of a heading, else 0
}

func passages(body string) []passage {
	const boldLevel = 7
	var all []passage
	var open []string
	finish := func(level int) {
		if len(open) > 0 {
			all = append(all, passage{strings.Join(open, " "), level})
		}
		open = nil
	}
	for line := range strings.Lines(notProse.ReplaceAllString(body, "\n")) {
		line = strings.TrimSpace(strings.TrimLeft(line, "> \t"))
		switch match := heading.FindStringSubmatch(line); {
		case underline.MatchString(line):
			finish(2)
		case match != nil:
			finish(0)
			all = append(all, passage{match[2], len(match[1])})
		case len(open) == 0 && boldHeading.MatchString(line) && !bullet.MatchString(line):
			all = append(all, passage{line, boldLevel})
		case line == "":
			finish(0)
		case bullet.MatchString(line):
			finish(0)
			open = []string{bullet.ReplaceAllString(line, "")}
		default:
			open = append(open, line)
		}
	}
	finish(0)
	return all
}
