package report

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// maxUnfolded is the most entries of one sort that are listed without --all.
const maxUnfolded = 12

const (
	unresolvedState = "Unresolved"
	skippedState    = "Never proposed"
	followingState  = "Following"
	untrackedState  = "Untracked"

	untrackedCause = "its upstream is unknown; pins in " + config.FileName + " can name it"
)

// leftOut is a version that is seen and not followed.
type leftOut struct {
	// cause is the reason without its details.
	state, reason, cause string
	name, place          string
	// overrule holds for all of one cause, and remedy for this entry alone.
	overrule, remedy string
}

func leftOutPin(state string, pin manifests.Pin, reason string) leftOut {
	name := familiar(pin.Upstream)
	if pin.Tag != "" {
		name += ":" + pin.Tag
	}
	return leftOut{state: state, reason: reason, cause: cmp.Or(pin.Cause, reason), name: name, place: Place(pin.File, pin.Line), overrule: pin.Remedy}
}

func leftOutSkip(skip model.Skip) leftOut {
	name := skip.Name + " " + skip.Version
	if skip.IsPin {
		name = strings.TrimSuffix(familiar(skip.Name)+":"+skip.Version, ":")
	}
	return leftOut{state: skippedState, reason: skip.Reason, cause: skip.Cause, name: name, place: Place(skip.File, skip.Line), overrule: skip.Remedy}
}

// leftOutOf adds the unresolved and the untracked to the skipped, and sorts them by reason.
func leftOutOf(plan *tracker.Plan, all []leftOut) []leftOut {
	for _, pin := range unresolved(plan) {
		all = append(all, leftOutPin(unresolvedState, pin, pin.Unresolved))
	}
	for _, version := range plan.Untracked {
		reason := untrackedCause
		if len(version.Candidates) > 0 {
			reason = version.Reason
		}
		all = append(all, leftOut{
			state: untrackedState, reason: reason, cause: untrackedCause,
			name: version.Name + " " + version.Version, place: Place(version.File, version.Line), remedy: config.PinFor(version),
		})
	}
	slices.SortStableFunc(all, func(a, b leftOut) int { return cmp.Or(cmp.Compare(a.state, b.state), cmp.Compare(a.reason, b.reason)) })
	return all
}

func (entry leftOut) withOverrule() string {
	if entry.overrule == "" {
		return entry.reason
	}
	return entry.reason + ". To overrule, " + entry.overrule + "."
}

// countsByCause has one line for each cause, the commonest first.
func countsByCause(all []leftOut) []string {
	counts := map[string]int{}
	for _, entry := range all {
		counts[strings.ToLower(entry.state)+": "+entry.cause]++
	}
	causes := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return each(causes, func(cause string) string { return strconv.Itoa(counts[cause]) + " " + cause })
}

const foldedTitle = "Not followed; --all lists them, and how to overrule each cause"

func writeLeftOut(s *term.Screen, all []leftOut, unfold bool) {
	switch {
	case len(all) == 0:
		return
	case len(all) > maxUnfolded && !unfold:
		s.Paragraph(term.Bold, "", foldedTitle)
		for _, line := range countsByCause(all) {
			s.Item(line)
		}
		all = nil
	}
	for i, entry := range all {
		if i > 0 && entry.state != all[i-1].state {
			s.Blank()
		}
		if i == 0 || entry.reason != all[i-1].reason {
			s.Paragraph(term.Bold, entry.state+": ", entry.reason)
			if entry.overrule != "" && (i == 0 || entry.cause != all[i-1].cause) {
				s.Paragraph(term.Dim, "  ", "To overrule, "+entry.overrule+".")
			}
		}
		if s.Item(entry.name + " at " + entry.place); entry.remedy != "" {
			s.Line(term.Dim, "    - "+term.Text(entry.remedy))
		}
	}
	s.Blank()
}

// leftOut also lists the files that could not be read.
func (m *document) leftOut(all []leftOut, problems []manifests.Problem, unfold bool) {
	if len(all) > maxUnfolded && !unfold {
		m.list(foldedTitle, each(countsByCause(all), inert.Text))
		all = nil
	}
	for _, state := range []string{skippedState, unresolvedState, untrackedState} {
		var items []string
		for _, entry := range all {
			if entry.state == state {
				items = append(items, code(entry.name)+" at "+code(entry.place)+": "+cmp.Or(code(entry.remedy), inert.Text(entry.withOverrule())))
			}
		}
		m.list(state, items)
	}
	m.list("Unreadable", each(problems, func(p manifests.Problem) string {
		return code(Place(p.File, p.Line)) + ": " + inert.Text(p.Err.Error())
	}))
}
