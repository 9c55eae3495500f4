package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/model"
)

// exposureJSON never says "not affected": a source may lack a record.
type exposureJSON struct {
	Status    string         `json:"status"`
	Reason    string         `json:"reason,omitempty"`
	Release   string         `json:"release,omitempty"`
	Affecting []advisoryJSON `json:"affecting"`
	Undecided []string       `json:"undecided,omitempty"`
	LineFix   fixJSON        `json:"lineFix,omitzero"`
	Fix       fixJSON        `json:"fix,omitzero"`
}

type advisoryJSON struct {
	ID      string   `json:"id"`
	Aliases []string `json:"aliases"`
	Summary string   `json:"summary"`
	Fixed   string   `json:"fixed,omitempty"`
}

type fixJSON struct {
	Tag         string `json:"tag"`
	Count       int    `json:"fixes"`
	Unpublished bool   `json:"unpublished,omitempty"`
}

const (
	vulnerableState = "vulnerable"
	noneKnownState  = "none known"
	uncheckedState  = "not checked"
)

func exposureState(e *model.Exposure) string {
	switch {
	case e == nil || e.Unchecked != "":
		return uncheckedState
	case len(e.Advisories) > 0:
		return vulnerableState
	}
	return noneKnownState
}

func newExposureJSON(e *model.Exposure) exposureJSON {
	if e == nil {
		e = &model.Exposure{Unchecked: "advisories are off"}
	}
	return exposureJSON{
		Status: exposureState(e), Reason: e.Unchecked, Release: e.Release, Undecided: e.Undecided, LineFix: fixJSON(e.LineFix), Fix: fixJSON(e.Fix),
		Affecting: each(e.Advisories, func(a model.Advisory) advisoryJSON { return advisoryJSON{a.ID, texts(a.Aliases), a.Summary, a.Fixed} }),
	}
}

// IsVulnerable reports whether an advisory is known to affect a component.
func IsVulnerable(c model.Component) bool { return len(model.AdvisoriesOf(&c)) > 0 }

// wayOut says which version fixes a vulnerable component.
func wayOut(c model.Component) string {
	e, line := c.Exposure, version.Parse(c.Current).Line(2)
	fixes := func(fix model.Fix) string {
		tag := fix.Tag
		if fix.Unpublished {
			tag += ", which its repository does not have yet,"
		}
		switch total := len(e.Advisories); {
		case total == 1:
			return tag + " fixes it"
		case fix.Count == total && total == 2:
			return tag + " fixes both"
		case fix.Count == total:
			return fmt.Sprintf("%s fixes all %d", tag, total)
		}
		return fmt.Sprintf("%s fixes %d of %d", tag, fix.Count, len(e.Advisories))
	}
	switch {
	case e.Fix.Count == 0:
		return "no version is known to have a fix"
	case e.LineFix.Count == 0:
		return "no fix in the " + line + " line; " + fixes(e.Fix)
	case e.LineFix.Count < e.Fix.Count:
		return fixes(e.LineFix) + "; no fix for the rest in the " + line + " line; " + fixes(e.Fix)
	}
	return fixes(e.LineFix)
}

func describeAdvisory(a model.Advisory) string {
	fixed := "no fix is named"
	if a.Fixed != "" {
		fixed = "fixed in " + a.Fixed
	}
	return strings.TrimSuffix(a.Name+" ("+fixed+"): "+a.Summary, ": ")
}

// vulnerableRemarks says each version once, however many branches have it. A long list
// of advisories is cut down to their names.
func vulnerableRemarks(components []model.Component, unfold bool) (all []remark) {
	const maxDescribed = 6
	for _, c := range components {
		if !IsVulnerable(c) {
			continue
		}
		said := remark{names: []string{withVersion(c)}, text: wayOut(c), details: each(c.Exposure.Advisories, describeAdvisory)}
		if c.Kind == manifests.Chart && c.Exposure.Release != model.ReleaseOf(version.Parse(c.Current)) {
			said.text = "it installs " + c.Exposure.Release + "; " + said.text
		}
		if len(said.details) > maxDescribed && !unfold {
			said.details = []string{strings.Join(model.NamesOf(c.Exposure.Advisories), ", ")}
		}
		if !slices.ContainsFunc(all, func(r remark) bool { return r.String() == said.String() }) {
			all = append(all, said)
		}
	}
	return all
}

func withVersion(c model.Component) string {
	return strings.TrimSuffix(c.Name, " "+c.Current) + " " + c.Current
}

func unchecked(c model.Component) string {
	if c.Exposure == nil || c.Status == model.Skipped {
		return ""
	}
	return c.Exposure.Unchecked
}

func undecided(c model.Component) string {
	if c.Exposure == nil {
		return ""
	}
	return strings.Join(c.Exposure.Undecided, ", ")
}

const undecidedTitle = "Undecided: these records do not say which releases they affect"

// advisorySummary is empty when advisories are off.
func advisorySummary(components []model.Component, unfold bool) string {
	counts, withUndecided := map[string]int{}, 0
	for _, c := range components {
		if state := exposureState(c.Exposure); state != uncheckedState || unchecked(c) != "" {
			counts[state]++
		}
		if undecided(c) != "" {
			withUndecided++
		}
	}
	var parts []string
	for _, state := range []string{vulnerableState, noneKnownState, uncheckedState} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprint(counts[state], " ", strings.Replace(state, noneKnownState, "with "+noneKnownState, 1)))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	text := "Advisories: " + strings.Join(parts, ", ")
	if withUndecided > 0 {
		text += fmt.Sprintf("; %d with undecided records", withUndecided)
	}
	if !unfold && counts[uncheckedState]+withUndecided > 0 {
		text += " (--all says which)"
	}
	return text + "."
}

// advisoryCell is for a table that has no room for them all.
func advisoryCell(c model.Component) term.Cell {
	if !IsVulnerable(c) {
		return term.Cell{Text: exposureState(c.Exposure), Style: term.Dim}
	}
	return term.Cell{Text: someNames(model.NamesOf(c.Exposure.Advisories), 1), Style: term.Red}
}

// someNames has the last ones, which are the latest CVEs, and counts the others.
func someNames(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s +%d", strings.Join(names[len(names)-most:], ", "), len(names)-most)
}

// advisoryAnswer is the part of an explanation.
func advisoryAnswer(c model.Component) (lines []string) {
	switch e := c.Exposure; {
	case e == nil:
		return nil
	case e.Unchecked != "":
		return []string{uncheckedState + ": " + e.Unchecked}
	case len(e.Advisories) == 0:
		lines = []string{noneKnownState + " for the release " + e.Release}
	default:
		lines = append(each(e.Advisories, describeAdvisory), wayOut(c))
	}
	if ids := undecided(c); ids != "" {
		lines = append(lines, "undecided, since they do not say which releases they affect: "+ids)
	}
	return lines
}

// sections are what bears on security though it made no edit.
func (e Edits) sections() []section {
	unfixed := func(c model.Component) string {
		if names := model.NamesOf(model.Unfixed(&c)); len(names) > 0 {
			return strings.Join(names, ", ") + " (" + wayOut(c) + ")"
		}
		return ""
	}
	unsigned := func(c model.Component) string {
		if i := slices.IndexFunc(c.PassedOver, func(p model.PassedOver) bool { return strings.Contains(p.Reason, model.ReasonUnsigned) }); i >= 0 {
			return c.PassedOver[i].Tag + " (" + c.PassedOver[i].Reason + ")"
		}
		return ""
	}
	all := []section{{"Still vulnerable", gather(e.Checked, unfixed)}, {"Passed over", gather(e.Checked, unsigned)}}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.remarks) == 0 })
}
