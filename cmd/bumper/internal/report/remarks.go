package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/cmd/bumper/internal/term"
	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/proposal/inert"
)

// tally counts the components of a plan.
type tally struct {
	Outdated   int `json:"outdated"`
	Current    int `json:"current"`
	Held       int `json:"held"`
	Skipped    int `json:"skipped"`
	Failed     int `json:"error"`
	Proposed   int `json:"proposed"`
	Stranded   int `json:"stranded"`
	Gone       int `json:"gone,omitempty"`
	Vulnerable int `json:"vulnerable,omitempty"`
	Deprecated int `json:"deprecated,omitempty"`
}

func newTally(components []model.Component) (t tally) {
	counters := map[model.Status]*int{
		model.Outdated: &t.Outdated, model.Current: &t.Current, model.Held: &t.Held,
		model.Skipped: &t.Skipped, model.Failed: &t.Failed, model.Gone: &t.Gone,
	}
	for _, c := range components {
		*counters[c.Status]++
		t.Proposed += min(len(c.Bumps), 1)
		t.Vulnerable += min(len(model.AdvisoriesOf(&c)), 1)
		if c.Stranded != nil {
			t.Stranded++
		}
		if c.Deprecated {
			t.Deprecated++
		}
	}
	return t
}

// summary is the one sentence that sums up a check.
func summary(components []model.Component) string {
	if len(components) == 0 {
		return "No components found."
	}
	t := newTally(components)
	var parts []string
	words := []string{"gone", "outdated", "current", "held", "skipped", "failed"}
	for i, n := range []int{t.Gone, t.Outdated, t.Current, t.Held, t.Skipped, t.Failed} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, words[i]))
		}
	}
	text := Count(len(components), "component") + ": " + strings.Join(parts, ", ")
	if t.Stranded > 0 {
		// A stranded component is otherwise counted as current.
		text += fmt.Sprintf("; %d stranded", t.Stranded)
	}
	if t.Deprecated > 0 {
		text += fmt.Sprintf("; %d deprecated", t.Deprecated)
	}
	return text + "."
}

// section is one heading under the table of a check.
type section struct {
	title   string
	remarks []remark
}

// remark says one thing about one or several components.
type remark struct {
	names   []string
	text    string
	details []string
}

func (r remark) String() string {
	return strings.Join(r.names, ", ") + ": " + r.text
}

// remarks says each thing once, however many components it is true of.
type remarks struct {
	list  []remark
	index map[string]int // by text
}

func (r *remarks) add(text string, names ...string) {
	if r.index == nil {
		r.index = map[string]int{}
	}
	if _, seen := r.index[text]; !seen {
		r.index[text] = len(r.list)
		r.list = append(r.list, remark{text: text})
	}
	said := &r.list[r.index[text]]
	for _, name := range names {
		said.names = lists.AppendNew(said.names, name) // release lines and branches repeat a name
	}
}

// sectionsOf explains what the table of a check has no room for.
func sectionsOf(all []model.Component, unfold bool) []section {
	passed := gather(all, passedOver)
	if len(passed) > maxUnfolded && !unfold {
		n := len(slices.DeleteFunc(slices.Clone(all), func(c model.Component) bool { return passedOver(c) == "" }))
		passed = []remark{{names: []string{Count(n, "component")}, text: "a newer tag is not proposed; --all says which, and why"}}
	}
	var notChecked, notDecided []remark
	if unfold {
		notChecked, notDecided = gather(all, unchecked), gather(all, undecided)
	}
	return slices.DeleteFunc([]section{
		{"Vulnerable", vulnerableRemarks(all, unfold)},
		{"Gone: these pins can no longer be pulled", gather(all, missing)},
		{"Waiting", gather(all, waiting)},
		{"Passed over", passed},
		{"Held", gather(all, held)},
		{"Stranded: new releases appear elsewhere, and --moves goes there", strandedRemarks(all)},
		{"Deprecated", gather(all, deprecated)},
		{"Failed", failures(all)},
		{"Not checked for advisories", notChecked},
		{undecidedTitle, notDecided},
	}, func(s section) bool { return len(s.remarks) == 0 })
}

func writeSections(s *term.Screen, sections []section) {
	for _, section := range sections {
		s.Paragraph(term.Bold, "", section.title)
		for _, remark := range section.remarks {
			s.Item(remark.String())
			for _, detail := range remark.details {
				s.Paragraph(term.Plain, "    - ", detail)
			}
		}
		s.Blank()
	}
}

func (m *document) sections(sections []section) {
	for _, section := range sections {
		m.list(section.title, each(section.remarks, func(r remark) string {
			return strings.Join(append([]string{code(r.names...) + ": " + inert.Text(r.text)}, each(r.details, inert.Text)...), "\n  - ")
		}))
	}
}

// Failures says which images could not be looked up, in one line for each cause.
func Failures(components []model.Component) []string {
	return each(failures(components), remark.String)
}

func failures(components []model.Component) []remark {
	var all remarks
	for _, c := range components {
		switch {
		case c.Failure == nil:
		case c.Failure.Upstream != "":
			all.add(c.Failure.Cause, familiar(c.Failure.Upstream))
		default:
			all.add(c.Failure.Cause, each(c.Upstreams, familiar)...)
		}
	}
	return all.list
}

func gather(components []model.Component, say func(model.Component) string) []remark {
	var all remarks
	for _, c := range components {
		if text := say(c); text != "" {
			all.add(text, c.Name)
		}
	}
	return all.list
}

func held(c model.Component) string {
	if c.Status != model.Held {
		return ""
	}
	return c.Reason
}

func deprecated(c model.Component) string {
	if !c.Deprecated {
		return ""
	}
	return "the publisher has given the chart up: look for its successor"
}

func missing(c model.Component) string {
	if c.Missing == nil {
		return ""
	}
	return c.Missing.String()
}

func isWaiting(p model.PassedOver) bool { return !p.Until.IsZero() }

func waiting(c model.Component) string {
	i := slices.IndexFunc(c.PassedOver, isWaiting)
	if i < 0 {
		return ""
	}
	if passed := c.PassedOver[i]; passed.Part != "" {
		return passed.Tag + " waits in " + passed.Part + " until " + moment(passed.Until)
	}
	return c.PassedOver[i].Tag + " is too new until " + moment(c.PassedOver[i].Until)
}

func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 MST") }

// passedOver gives the first reason only; explain has them all.
func passedOver(c model.Component) string {
	passed := slices.DeleteFunc(slices.Clone(c.PassedOver), isWaiting)
	if len(passed) == 0 || c.Status == model.Held || c.Missing != nil && passed[0].Tag == c.Current {
		return ""
	}
	text := passed[0].Tag + " (" + passed[0].Reason + ")"
	if len(passed) > 1 {
		text += fmt.Sprintf(" and %d more", len(passed)-1)
	}
	return text
}

// strandedRemarks names each new home. When a whole registry is frozen, those
// that have nothing newer yet share one line, so that the others stand out.
func strandedRemarks(components []model.Component) []remark {
	const few = 5
	var behind, others []model.Component
	for _, c := range components {
		switch {
		case c.Stranded == nil:
		case c.Kind != manifests.Chart && slices.Contains(knownTags(c), c.Stranded.Newest):
			others = append(others, c)
		default:
			behind = append(behind, c)
		}
	}
	home := func(c model.Component) string {
		if c.Kind == manifests.Chart {
			return newHome(c.Stranded) + ", to which a chart is moved by hand"
		}
		return newHome(c.Stranded)
	}
	if len(others) <= few {
		return gather(append(behind, others...), home)
	}
	return append(gather(behind, home), gather(others, func(c model.Component) string {
		host, _, _ := strings.Cut(home(c), "/")
		return host + ", with nothing newer known there"
	})...)
}

// knownTags are the tags that the table shows, and "" for a newest tag that is unknown.
func knownTags(c model.Component) []string {
	return append(each(c.Updates, func(u model.Update) string { return u.Tag }), c.Current, "")
}

func newHome(s *model.Stranded) string {
	homes := slices.Compact(slices.Sorted(maps.Values(s.Homes)))
	text := strings.Join(homes, ", ")
	if s.Newest != "" {
		text += " (newest " + s.Newest + ")"
	}
	return text
}
