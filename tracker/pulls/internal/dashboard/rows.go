package dashboard

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/forge"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/proposal/inert"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// resultRow returns false for a result that is over and done with.
func resultRow(r reconcile.Result) (Row, bool) {
	line := Row{section: openSection, base: r.Base, text: describeSteps(r)}
	if r.Number != 0 {
		line.text += " · " + forge.Reference(r.Number, r.URL)
	}
	if r.Never {
		line.section, line.ask = neverSection, marker.UndoNever(r.Number)
		return line, true
	}
	switch r.Outcome {
	case reconcile.Closed:
		return Row{}, false
	case reconcile.Opened, reconcile.Updated, reconcile.Unchanged:
		return line, true
	case reconcile.Waiting:
		if line.section, line.ask = limitSection, r.Branch; r.Reason != "" {
			line.section = scheduleSection
		}
	case reconcile.Declined:
		line.section, line.ask = declinedSection, r.Branch
	case reconcile.Failed:
		// The error itself can name the operator's mirrors and folders, and differs from night to night.
		line.section, r.Reason = failingSection, strings.TrimPrefix(string(r.Lookup)+"; see the run's output", "; ")
	case reconcile.Left:
	}
	line.text += because(r.Reason)
	return line, true
}

func describeSteps(r reconcile.Result) string {
	steps := strings.Join(lists.Map(r.Steps, func(s reconcile.Step) string { return describeStep(s.Name, s.From, s.To) }), ", ")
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
func componentRows(on marker.Target, c model.Component, majorsAllowed bool) []Row {
	var rows []Row
	name := describeStep(c.Name, c.Current, "")
	if c.Missing != nil {
		rows = append(rows, Row{section: missingSection, base: on.Base, text: name + because(c.Missing.String())})
	}
	if c.Status == model.Held {
		rows = append(rows, Row{section: heldSection, base: on.Base, text: name + because(reconcile.WhyIdle(c))})
	}
	// Lines are left out, or each edit above one would rewrite the issue.
	if len(c.Pins) > 0 && c.Representative().Unresolved != "" {
		rows = append(rows, Row{section: unresolvedSection, base: on.Base, text: inert.Code(c.Representative().Upstream) + " in " + inert.Code(c.Representative().File) + because(c.Reason)})
	}
	proposed := func(t marker.Track) bool {
		return slices.ContainsFunc(c.Bumps, func(b model.Bump) bool { return marker.TrackOf(b) == t })
	}
	for _, u := range c.Updates {
		if u.Level == version.Major && majorsAllowed && !proposed(marker.MajorTrack) && !proposed(marker.MovesTrack) {
			text := describeStep(c.Name, c.Current, u.Tag)
			rows = append(rows, Row{section: majorSection, base: on.Base, text: text, ask: marker.ComponentBranch(on, marker.MajorTrack, c.Keys)})
		}
	}
	if c.Stranded != nil && !proposed(marker.MovesTrack) {
		rows = append(rows, Row{section: strandedSection, base: on.Base, text: name + describeHomes(c)})
	}
	if c.Deprecated {
		rows = append(rows, Row{section: deprecatedSection, base: on.Base, text: name})
	}
	return append(rows, heldBackRows(on.Base, c)...)
}

// lineNumber ends a place, in a sentence or by itself.
var lineNumber = regexp.MustCompile(`:\d+(\)|$)`)

// heldBackRows has the relation that holds back the newest version. It has no line numbers, for the same reason.
func heldBackRows(base string, c model.Component) []Row {
	i := slices.IndexFunc(c.PassedOver, func(passed model.PassedOver) bool { return passed.HeldBy != nil })
	if i < 0 {
		return nil
	}
	passed := c.PassedOver[i]
	text := describeStep(c.Name, c.Current, passed.Tag) + because(lineNumber.ReplaceAllString(passed.Reason, "$1"))
	source := lineNumber.ReplaceAllString(passed.HeldBy.Source, "$1")
	return []Row{{section: matchSection, base: base, text: text + ". Source: " + inert.Text(source) + ". To overrule, " + inert.Text(passed.HeldBy.Remedy) + "."}}
}

// waitingRows has the newest version that is too young, and the one that an earlier part is proving.
func waitingRows(on marker.Target, c model.Component, isOpen func(tag string) bool) (rows []Row) {
	listed := map[string]bool{} // by part
	for _, passed := range c.PassedOver {
		if passed.Until.IsZero() || listed[passed.Part] {
			continue
		}
		listed[passed.Part] = true
		text := describeStep(c.Name, c.Current, passed.Tag) + ": from " + passed.Until.UTC().Format(time.DateOnly)
		if passed.Part != "" {
			rows = append(rows, Row{section: promotionSection, base: on.Base, text: text + ", as " + inert.Text(passed.Reason)})
		} else if !isOpen(passed.Tag) {
			rows = append(rows, Row{section: youngSection, base: on.Base, text: text, ask: marker.EarlyRelease(on, c.Keys, passed.Tag)})
		}
	}
	return rows
}

func describeHomes(c model.Component) string {
	var homes []string
	for _, image := range c.Upstreams {
		if home := c.Stranded.Homes[image]; home != "" {
			homes = append(homes, inert.Code(home))
		}
	}
	text := ": now at " + strings.Join(slices.Compact(homes), ", ")
	if c.Stranded.Newest != "" {
		text += ", up to " + inert.Code(c.Stranded.Newest)
	}
	if c.Kind == manifests.Chart {
		text += "; a chart is moved by hand"
	}
	return text
}

// retryRows keep the ticks of a component that failed, whose own rows are gone.
func retryRows(on marker.Target, c model.Component, asked map[string]bool) []Row {
	branches := []string{marker.MovesBranch(on)}
	for _, t := range []marker.Track{marker.RegularTrack, marker.MajorTrack, marker.MovesTrack} {
		branches = append(branches, marker.ComponentBranch(on, t, c.Keys), marker.GroupBranch(on, t, c.Rule.Group))
	}
	for ask := range asked {
		if strings.HasPrefix(ask, marker.EarlyRelease(on, c.Keys, "")) {
			branches = append(branches, ask)
		}
	}
	var rows []Row
	for _, branch := range branches {
		if asked[branch] && (c.Stranded != nil || branch != marker.MovesBranch(on)) {
			rows = append(rows, Row{section: retrySection, base: on.Base, text: describeStep(c.Name, c.Current, ""), ask: branch})
		}
	}
	return rows
}

// skippedRows has one row for each cause.
func skippedRows(base string, skipped []model.Skip) (rows []Row) {
	counts, remedies := map[string]int{}, map[string]string{}
	for _, skip := range skipped {
		counts[skip.Cause], remedies[skip.Cause] = counts[skip.Cause]+1, skip.Remedy
	}
	for cause, count := range counts {
		text := fmt.Sprintf("%s (%d)", inert.Text(cause), count)
		if remedy := remedies[cause]; remedy != "" {
			text += ". To overrule, " + inert.Text(remedy) + "."
		}
		rows = append(rows, Row{section: skippedSection, base: base, text: text})
	}
	return rows
}

// Rows lists a run's results and what else its bases wait for. They are sorted, so
// that the order of a run's work is no change.
func Rows(results []reconcile.Result, bases []reconcile.Wanted) []Row {
	rows := map[string]Row{}
	add := func(found ...Row) {
		for _, line := range found {
			rows[line.base+"\x00"+line.text+"\x00"+line.ask] = line
		}
	}
	failed := map[[2]string]bool{} // by base and name
	open := map[[3]string]bool{}   // and by tag
	declined := map[string]bool{}
	for _, result := range results {
		declined[result.Branch] = declined[result.Branch] || result.Outcome == reconcile.Declined && !result.Never
	}
	for _, result := range results {
		if line, listed := resultRow(result); listed {
			if result.Outcome == reconcile.Waiting && declined[line.ask] {
				line.ask = "" // the same box would bring the declined version back
			}
			add(line)
		}
		for _, s := range result.Steps {
			if result.Outcome == reconcile.Failed {
				failed[[2]string{result.Base, s.Name}] = true
			}
			if result.Outcome == reconcile.Left {
				open[[3]string{result.Base, s.Name, s.To}] = true
			}
		}
	}
	for _, b := range bases {
		add(skippedRows(b.Base, b.Scope.Skipped)...)
		for _, version := range b.Scope.Untracked {
			add(Row{section: untrackedSection, base: b.Base, text: describeStep(version.Name, version.Version, "") + " in " + inert.Code(version.File)})
		}
		for _, c := range b.Scope.Components {
			add(componentRows(b.Target, c, b.IsDefault)...)
			add(waitingRows(b.Target, c, func(tag string) bool { return open[[3]string{b.Base, c.Name, tag}] })...)
			if failed[[2]string{b.Base, c.Name}] && len(c.Keys) > 0 {
				add(retryRows(b.Target, c, b.Asked)...)
			}
		}
	}
	return lists.Map(slices.Sorted(maps.Keys(rows)), func(key string) Row { return rows[key] })
}
