package history

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// Trail is the past of one line.
type Trail struct {
	// Steps are the changes to the line, newest first.
	Steps []Step
	// Origin is the revision that first wrote the line, or the unread one past which it cannot be
	// followed. It is nil if the line is older than the log.
	Origin *Revision
}

// Step is one change to a line, with the revision that made it.
type Step struct {
	*Revision
	Old, New string
}

// Trail follows a line, given by its present number, back through the log.
func (l Log) Trail(file string, number int) (trail Trail) {
	for i := range l.Files[file] {
		revision := &l.Files[file][i]
		line := revision.lineAt(number)
		if revision.IsNew || revision.IsUnread || line.Old.Number == 0 {
			trail.Origin = revision
			break
		}
		if number = line.Old.Number; line.Old.Text != line.Text {
			trail.Steps = append(trail.Steps, Step{revision, line.Old.Text, line.Text})
		}
	}
	return trail
}

// lineAt returns a line with the number that it had before. One that did not change has no text.
func (d Diff) lineAt(number int) NewLine {
	addedAbove, isAdded := slices.BinarySearchFunc(d.Added, number, func(line NewLine, number int) int { return line.Number - number })
	if isAdded {
		return d.Added[addedAbove]
	}
	old := number - addedAbove
	for _, removed := range d.Removed {
		if removed.Number <= old {
			old++
		}
	}
	return NewLine{Line{Number: number}, Line{Number: old}}
}

// Bump is a step in which a version replaced another.
type Bump struct {
	Step
	From, To string
}

// Bumps returns the steps that changed the version which the line has now, newest first. They end
// where the line was about something else.
func (t Trail) Bumps(pinned string) (bumps []Bump) {
	for _, step := range t.Steps {
		old, found := step.Before(pinned)
		if !found {
			break
		}
		if old != pinned {
			bumps, pinned = append(bumps, Bump{step, old, pinned}), old
		}
	}
	return bumps
}

// wordsOf also returns the sign of a comment, which changes what the words after it mean.
func wordsOf(line string) (words []string) {
	if strings.HasPrefix(line, "//") {
		words = append(words, "//")
	}
	for end := 0; end < len(line); {
		start, first := end, line[end]
		startsWord := first == '_' || imagename.IsAlphanumeric(first)
		for end++; startsWord && end < len(line) && (imagename.IsTagByte(line[end]) || line[end] == '+'); {
			end++
		}
		if startsWord || first == '#' {
			words = append(words, line[start:end])
		}
	}
	return words
}

// Before returns what the old line had in the place of a value of the new one: a version, a
// hash or a name. It finds nothing if the words that lead up to the value changed in more than
// their versions.
func (s Step) Before(value string) (old string, found bool) {
	oldWords, newWords := wordsOf(s.Old), wordsOf(s.New)
	at := slices.Index(newWords, value)
	if at < 0 {
		at = slices.IndexFunc(newWords, func(w string) bool { return strings.Contains(w, value) })
	}
	if at < 0 || at >= len(oldWords) {
		return "", false
	}
	prefix, suffix, _ := strings.Cut(newWords[at], value)
	old, hasPrefix := strings.CutPrefix(oldWords[at], prefix)
	old, hasSuffix := strings.CutSuffix(old, suffix)
	isSamePlace := slices.EqualFunc(oldWords[:at], newWords[:at], func(a, b string) bool { return shapeOf(a) == shapeOf(b) })
	return old, hasPrefix && hasSuffix && isSamePlace
}

// IsAlone reports whether a bump's commit did little else: it added and removed no file, and in
// this file it changed only lines that took another version or hash.
func (b Bump) IsAlone() bool {
	isOtherWork := func(line NewLine) bool { return line.Old.Number == 0 || shapeOf(line.Old.Text) != shapeOf(line.Text) }
	return b.Commit.Added+b.Commit.Removed == 0 && len(b.Removed) == len(b.Added) && !slices.ContainsFunc(b.Added, isOtherWork)
}

// IsDown reports whether a bump went to an older version.
func (b Bump) IsDown() bool {
	from, to := version.Parse(b.From), version.Parse(b.To)
	return from.Versioned() && to.Versioned() && version.Compare(to, from) < 0
}
