package pulls

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/proposal/inert"
	"github.com/bumper/bumper/tracker/version"
)

// resultRow returns false for a result that is over and done with.
func resultRow(r Result) (row, bool) {
	line := row{section: openSection, base: r.Base, text: describeSteps(r)}
	if r.Number != 0 {
		line.text += fmt.Sprintf(" · #%d", r.Number)
	}
	switch r.Outcome {
	case Closed:
		return row{}, false
	case Opened, Updated, Unchanged:
		return line, true
	case Waiting:
		line.section, line.ask = limitSection, r.Branch
		return line, true
	case Declined:
		line.section, line.ask = declinedSection, r.Branch
	case Failed:
		line.section, r.Reason = failingSection, publicCause(r.Reason)
	case Left:
	}
	line.text += because(r.Reason)
	return line, true
}

// publicCause is as much of an error as belongs in an issue. The rest can name the
// operator's mirrors, proxies and folders, and differs from night to night.
func publicCause(reason string) string {
	const hint = "see the run's output"
	for _, kind := range []error{registry.ErrDenied, registry.ErrNotFound, registry.ErrRateLimited, registry.ErrUnreachable} {
		if strings.Contains(reason, kind.Error()+": ") {
			return kind.Error() + "; " + hint
		}
	}
	return hint
}

func describeSteps(r Result) string {
	steps := strings.Join(collect(r.Steps, func(s Step) string { return describeStep(s.Name, s.From, s.To) }), ", ")
	if len(r.Steps) > maxUnfolded {
		steps = fmt.Sprintf("%d components", len(r.Steps))
	}
	switch {
	case r.Group != "":
		return "Group " + inert.Text(r.Group) + ": " + steps
	case steps != "":
		return steps
	case r.Title != "":
		return inert.Text(r.Title)
	}
	return "Branch " + inert.Code(r.Base)
}

func describeStep(name, from, to string) string {
	text := strings.TrimSpace("**" + inert.Text(name) + "** " + inert.Code(from))
	if to != "" && to != from {
		text += " → " + inert.Code(to)
	}
	return text
}

func because(reason string) string {
	if runes := []rune(reason); len(runes) > maxReason {
		reason = string(runes[:maxReason]) + "…"
	}
	return strings.TrimSuffix(": "+inert.Text(reason), ": ")
}

// componentRows lists what a component waits for, apart from its pull requests.
func componentRows(on target, c tracker.Component, majorsAllowed bool) []row {
	var rows []row
	name := describeStep(c.Name, c.Current, "")
	if c.Missing != nil {
		rows = append(rows, row{section: missingSection, base: on.base, text: name + because(c.Missing.String())})
	}
	if c.Status == tracker.Held {
		rows = append(rows, row{section: heldSection, base: on.base, text: name + because(strings.TrimPrefix(c.Reason, "held: "))})
	}
	proposed := func(t track) bool {
		return slices.ContainsFunc(c.Bumps, func(b tracker.Bump) bool { return trackOf(b) == t })
	}
	for _, u := range c.Updates {
		if u.Level == version.Major && majorsAllowed && !proposed(majorTrack) && !proposed(movesTrack) {
			text := describeStep(c.Name, c.Current, u.Tag)
			rows = append(rows, row{section: majorSection, base: on.base, text: text, ask: componentBranch(on, majorTrack, c.Keys)})
		}
	}
	if i := slices.IndexFunc(c.PassedOver, func(p tracker.PassedOver) bool { return !p.Until.IsZero() }); i >= 0 {
		young := c.PassedOver[i]
		text := describeStep(c.Name, c.Current, young.Tag) + ": from " + young.Until.UTC().Format(time.DateOnly)
		rows = append(rows, row{section: youngSection, base: on.base, text: text})
	}
	if c.Stranded != nil && !proposed(movesTrack) {
		rows = append(rows, row{section: strandedSection, base: on.base, text: name + describeHomes(c)})
	}
	return rows
}

func describeHomes(c tracker.Component) string {
	var homes []string
	for _, image := range c.Images {
		if home := c.Stranded.Homes[image]; home != "" {
			homes = append(homes, inert.Code(home))
		}
	}
	text := ": now at " + strings.Join(slices.Compact(homes), ", ")
	if c.Stranded.Newest != "" {
		text += ", up to " + inert.Code(c.Stranded.Newest)
	}
	return text
}

// retryRows keep the ticks of a component that failed, whose own rows are gone.
func retryRows(on target, c tracker.Component, asked map[string]bool) []row {
	branches := []string{movesBranch(on)}
	for _, t := range []track{regularTrack, majorTrack, movesTrack} {
		branches = append(branches, componentBranch(on, t, c.Keys), groupBranch(on, t, c.Rule.Group))
	}
	var rows []row
	for _, branch := range branches {
		if asked[branch] && (c.Stranded != nil || branch != movesBranch(on)) {
			rows = append(rows, row{section: retrySection, base: on.base, text: describeStep(c.Name, c.Current, ""), ask: branch})
		}
	}
	return rows
}
