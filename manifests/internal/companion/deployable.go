package companion

import (
	"fmt"
	"slices"

	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

// keepDeployable amends the findings so that a cluster takes the result, and every
// selector still matches what it matched.
func (c *component) keepDeployable(groups labelGroups) {
	if c.from == c.To {
		return
	}
	d := deployCheck{component: c, byValue: map[source.Place]int{}}
	var touched []*labelGroup
	seen := map[*labelGroup]bool{}
	for i, finding := range c.Findings {
		if finding.value.Path != "" {
			d.byValue[finding.value] = i
		}
		if group := groups[finding.value]; group != nil && finding.Sure && finding.New != finding.Old && !seen[group] {
			touched, seen[group] = append(touched, group), true
		}
	}
	slices.SortFunc(touched, func(a, b *labelGroup) int { return a.labels[0].place().Compare(b.labels[0].place()) })
	for _, group := range touched {
		d.editAllOrNone(group)
	}
	for _, pin := range c.Pins {
		if version := pin.Version(); version.File != nil {
			d.warnOfSelectedPin(groups[version.File.At(version.Offset)])
		}
	}
	for _, object := range c.objects {
		switch {
		case d.edits(object.namePlace):
			c.note("%s %s gets a new name, so the old object must be pruned.", object.kind, object.name)
		case object.isImmutable:
			c.note("%s %s is immutable once created, so it must be deleted before the new version is applied.", object.kind, object.name)
		}
	}
}

// deployCheck is a component with its findings by the values that they are in.
type deployCheck struct {
	*component
	byValue map[source.Place]int
}

func (c *component) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !c.noted[text] {
		c.Notes, c.noted[text] = append(c.Notes, text), true
	}
}

func (d *deployCheck) edits(value source.Place) bool {
	i, found := d.byValue[value]
	return found && d.Findings[i].Sure && d.Findings[i].New != d.Findings[i].Old && d.mayEdit(value.Path)
}

func (c *component) mayEdit(file string) bool { return c.Within == nil || c.Within(file) }

// editAllOrNone makes the selectors follow their labels, or else takes back all edits of the group.
func (d *deployCheck) editAllOrNone(group *labelGroup) {
	var why reason.Reason
	for _, l := range group.labels {
		if obstacle := d.obstacle(l); obstacle.IsSet() && (!why.IsSet() || l.immutableIn != "") {
			why = obstacle
		}
	}
	edited := slices.IndexFunc(group.labels, func(l *label) bool { return d.edits(l.place()) })
	for _, l := range group.labels {
		i, isFound := d.byValue[l.place()]
		switch {
		case why.IsSet() && isFound && d.Findings[i].Sure:
			d.Findings[i].Sure, d.Findings[i].Reason = false, why
		case !why.IsSet() && edited >= 0 && !d.edits(l.place()):
			leader := group.labels[edited]
			follower := d.Findings[d.byValue[leader.place()]]
			follower.File, follower.Offset, follower.value = l.file, l.offset+follower.Offset-leader.offset, l.place()
			follower.Plain, follower.Reason = l.plain && follower.Old == l.value, reason.FollowsLabel
			if isFound {
				d.Findings[i] = follower
			} else {
				d.byValue[l.place()], d.Findings = len(d.Findings), append(d.Findings, follower)
			}
		}
	}
}

// obstacle says why a label must stay, if it must.
func (d *deployCheck) obstacle(l *label) reason.Reason {
	line := l.file.LineAt(l.offset)
	switch isImmutable := l.immutableIn != "" && !d.edits(l.object.namePlace); {
	case isImmutable && l.isSelector:
		d.note("The selector of %s %s cannot change, so it and the pod label %s stay at %s.", l.object.kind, l.object.name, l.key, l.value)
		return reason.ImmutableSelector
	case isImmutable:
		return reason.ImmutableField.With(l.immutableIn)
	case d.edits(l.place()):
	case !l.isSelector, !d.mayEdit(l.file.Path), l.file.Ignored(line), l.file.OwnedByFlux(line), d.Excludes != nil && d.Excludes(l.file.Path, line.Text):
		return reason.TiedBySelector.With(l.file.Position(l.offset))
	}
	return reason.Reason{}
}

// warnOfSelectedPin adds a note for a pin that a YAML alias repeats in an immutable selector.
func (d *deployCheck) warnOfSelectedPin(group *labelGroup) {
	if group == nil {
		return
	}
	for _, l := range group.labels {
		if l.immutableIn != "" && !d.edits(l.object.namePlace) {
			d.note("The %s of %s %s is immutable and has the version, so the object must be deleted before the new version is applied.", l.immutableIn, l.object.kind, l.object.name)
		}
	}
}
