// Package dashboard writes the issue that lists every component's state, and reads its ticks.
package dashboard

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/proposal/inert"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
)

const (
	// Title is that of the issue.
	Title          = "Component updates"
	dashboardEnd   = "<!-- bumper:dashboard end -->"
	dashboardIntro = "bumper keeps this list up to date. Tick a box, and the next run opens that pull request."
	// maxReason keeps one long reason from crowding out the other rows.
	maxReason   = 300
	maxUnfolded = 10
	// maxUnfollowed keeps what nobody can act on here from taking the room of what they can.
	maxUnfollowed = 50
)

var askedBox = regexp.MustCompile(`(?m)^\s*[-*+] \[[xX]\] .*<!-- bumper:ask (\S+) -->`)

// Begin opens bumper's part of the issue for one directory.
func Begin(dir string) string {
	if dir == "" {
		return "<!-- bumper:dashboard 1 -->"
	}
	return "<!-- bumper:dashboard 1 " + marker.Fingerprint(dir) + " -->"
}

// section is one list on the dashboard.
type section int

const (
	missingSection section = iota
	openSection
	limitSection
	scheduleSection
	majorSection
	declinedSection
	retrySection
	// The sections from here on need no attention, and fold away when they are long.
	failingSection
	youngSection
	promotionSection
	heldSection
	matchSection
	neverSection
	strandedSection
	deprecatedSection
	unresolvedSection
	skippedSection
	untrackedSection
)

var sectionHeadings = [...]string{
	missingSection:    "Gone from the registry",
	openSection:       "Open",
	limitSection:      "Waiting for room under the limit",
	scheduleSection:   "Waiting for their schedule",
	promotionSection:  "Waiting for promotion",
	majorSection:      "Major versions, on request",
	declinedSection:   "Declined",
	retrySection:      "Asked for, and failing",
	failingSection:    "Failing",
	youngSection:      "Waiting for the minimum age",
	heldSection:       "Held",
	matchSection:      "Held back by a version that must match",
	deprecatedSection: "Deprecated by their publishers",
	neverSection:      "Never again: a tick here undoes that",
	strandedSection:   "Stranded: `moves: true` proposes their new homes",
	unresolvedSection: "Unresolved",
	skippedSection:    "Never proposed, by cause: `bumper check --all` lists the lines",
	untrackedSection:  "Untracked: `bumper scan --all` prints the `pins` entry for each",
}

// Row is one line of the dashboard.
type Row struct {
	section section
	base    string
	text    string // Markdown
	ask     string // the branch that its tick box stands for, if it has one
}

// AskedFor reads the ticked boxes of a dashboard.
func AskedFor(dashboard string) map[string]bool {
	asked := map[string]bool{}
	for _, found := range askedBox.FindAllStringSubmatch(dashboard, -1) {
		asked[found[1]] = true
	}
	return asked
}

// Render puts the rows in place of bumper's part of an old body, within
// limit bytes. The boxes that ticked names stay ticked.
func Render(dir, old string, rows []Row, ticked map[string]bool, limit int) string {
	above, rest, _ := strings.Cut(marker.JoinLines(marker.SplitLines(old)), Begin(dir))
	_, below, _ := strings.Cut(rest, dashboardEnd)
	for most := len(rows); ; most = most * 3 / 4 {
		lists := renderSections(rows, ticked, most)
		page := marker.Paragraphs(strings.Trim(above, "\n"), Begin(dir), lists, dashboardEnd, strings.Trim(below, "\n"))
		if len(page) <= limit || most == 0 {
			return page
		}
	}
}

func renderSections(rows []Row, ticked map[string]bool, most int) string {
	parts := []string{dashboardIntro}
	if !slices.ContainsFunc(rows, func(r Row) bool { return r.section < unresolvedSection }) {
		parts[0] = "Every component is up to date."
	}
	severalBases := slices.ContainsFunc(rows, func(r Row) bool { return r.base != rows[0].base })
	var lists [len(sectionHeadings)][]string
	for _, r := range rows {
		lists[r.section] = append(lists[r.section], r.render(ticked[r.ask], severalBases))
	}
	for i, lines := range lists {
		count, most := len(lines), most
		if section(i) >= unresolvedSection {
			most = min(most, maxUnfollowed)
		}
		if count > most {
			lines = append(lines[:most], fmt.Sprintf("- %d more, which `bumper pr --dry-run` and `bumper check` list", count-most))
		}
		list := marker.JoinLines(lines)
		if section(i) >= failingSection && count > maxUnfolded {
			list = marker.Paragraphs("<details><summary>Show them</summary>", list, "</details>")
		}
		if count > 0 {
			parts = append(parts, fmt.Sprintf("### %s (%d)", sectionHeadings[i], count), list)
		}
	}
	return marker.Paragraphs(parts...)
}

func (r Row) render(ticked, withBase bool) string {
	text := r.text
	if withBase {
		text = inert.Code(r.base) + " · " + text
	}
	switch {
	case r.ask == "":
		return "- " + text
	case ticked:
		return "- [x] " + text + " <!-- bumper:ask " + r.ask + " -->"
	}
	return "- [ ] " + text + " <!-- bumper:ask " + r.ask + " -->"
}
