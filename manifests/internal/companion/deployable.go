package companion

import (
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests/internal/source"
)

// keepDeployable amends the findings so that a cluster takes the result, and every
// selector still matches what it matched.
func (s *subject) keepDeployable(matches map[source.Place]*match) {
	if s.from == s.To {
		return
	}
	d := deployment{subject: s, byValue: map[source.Place]int{}}
	var touched []*match
	seen := map[*match]bool{}
	for i, finding := range s.Findings {
		if finding.value.Path != "" {
			d.byValue[finding.value] = i
		}
		if m := matches[finding.value]; m != nil && finding.Sure && finding.New != finding.Old && !seen[m] {
			touched, seen[m] = append(touched, m), true
		}
	}
	slices.SortFunc(touched, func(a, b *match) int { return byPlace(a.labels[0].finding(), b.labels[0].finding()) })
	for _, m := range touched {
		d.settle(m)
	}
	for _, pin := range s.Pins {
		if version := pin.Version(); version.File != nil {
			d.warnOfSelectedPin(matches[version.File.At(version.Offset)])
		}
	}
	for _, holder := range s.holders {
		switch {
		case d.edits(holder.namePlace):
			s.note("%s %s gets a new name, so the old object must be pruned.", holder.kind, holder.name)
		case holder.isImmutable:
			s.note("%s %s is immutable once created, so it must be deleted before the new version is applied.", holder.kind, holder.name)
		}
	}
}

// deployment is a subject with its findings by the values that they are in.
type deployment struct {
	*subject
	byValue map[source.Place]int
}

func (s *subject) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !s.noted[text] {
		s.Notes, s.noted[text] = append(s.Notes, text), true
	}
}

func (l *label) finding() Finding {
	return Finding{File: l.file, Offset: l.offset, Old: l.value, Plain: l.plain, value: l.place()}
}

func (d *deployment) edits(value source.Place) bool {
	i, found := d.byValue[value]
	return found && d.Findings[i].Sure && d.Findings[i].New != d.Findings[i].Old && d.mayEdit(value.Path)
}

func (s *subject) mayEdit(file string) bool { return s.Within == nil || s.Within(file) }

// settle lets the selectors follow their labels, or else takes all edits of the match back.
func (d *deployment) settle(m *match) {
	reason := ""
	for _, l := range m.labels {
		if obstacle := d.obstacle(l); obstacle != "" && (reason == "" || l.fixedIn != "") {
			reason = obstacle
		}
	}
	edited := slices.IndexFunc(m.labels, func(l *label) bool { return d.edits(l.place()) })
	for _, l := range m.labels {
		i, isFound := d.byValue[l.place()]
		switch {
		case reason != "" && isFound && d.Findings[i].Sure:
			d.Findings[i].Sure, d.Findings[i].Reason = false, reason
		case reason == "" && edited >= 0 && !d.edits(l.place()):
			leader := m.labels[edited]
			follower := d.Findings[d.byValue[leader.place()]]
			follower.File, follower.Offset, follower.value = l.file, l.offset+follower.Offset-leader.offset, l.place()
			follower.Plain, follower.Reason = l.plain && follower.Old == l.value, "it selects by a label that changes"
			if isFound {
				d.Findings[i] = follower
			} else {
				d.byValue[l.place()], d.Findings = len(d.Findings), append(d.Findings, follower)
			}
		}
	}
}

// obstacle says why a label must stay, if it must.
func (d *deployment) obstacle(l *label) string {
	line := l.file.LineAt(l.offset)
	switch isFixed := l.fixedIn != "" && !d.edits(l.object.namePlace); {
	case isFixed && l.isSelector:
		d.note("The selector of %s %s cannot change, so it and the pod label %s stay at %s.", l.object.kind, l.object.name, l.key, l.value)
		return "an apps/v1 selector cannot change"
	case isFixed:
		return "a StatefulSet's " + l.fixedIn + " cannot change"
	case d.edits(l.place()):
		return ""
	case !l.isSelector, !d.mayEdit(l.file.Path), l.file.Ignored(line), l.file.OwnedByFlux(line), d.Excludes != nil && d.Excludes(l.file.Path, line.Text):
		return fmt.Sprintf("a selector ties it to %s:%d, which stays", l.file.Path, line.Number)
	}
	return ""
}

// warnOfSelectedPin serves a pin that an alias carries into a selector.
func (d *deployment) warnOfSelectedPin(m *match) {
	if m == nil {
		return
	}
	for _, l := range m.labels {
		if l.fixedIn != "" && !d.edits(l.object.namePlace) {
			d.note("The %s of %s %s is immutable and has the version, so the object must be deleted before the new version is applied.", l.fixedIn, l.object.kind, l.object.name)
		}
	}
}
