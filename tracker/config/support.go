package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
)

// Support says which versions of something else a component works with.
type Support struct {
	Component string        `yaml:"component" doc:"The other's short name, full name or glob. kubernetes is the cluster."`
	Field     string        `yaml:"field" doc:"In place of component: a kind of object and its field, such as Kafka.spec.kafka.version."`
	Versions  Table         `yaml:"versions" doc:"The other's range for each line of this one, such as {1.12: 1.30 - 1.35}."`
	Same      version.Level `yaml:"same" enum:"major,minor,patch" doc:"In place of versions: the two have the same numbers, down to this one."`
	WarnOnly  bool          `yaml:"warnOnly" doc:"Give a step that leaves the range a caution, and hold nothing back."`
	Source    string        `yaml:"source" doc:"Where these facts come from."`
}

var fieldPath = regexp.MustCompile(`^[A-Z]\w*(\.[\w-]+)+$`)

func (s *Support) remedy() string {
	switch {
	case (s.Component == "") == (s.Field == ""):
		return "needs exactly one of component and field"
	case (len(s.Versions) == 0) == (s.Same == 0):
		return "needs exactly one of versions and same"
	case s.Field != "" && !fieldPath.MatchString(s.Field):
		return "needs a field that begins with its object's kind, such as Kafka.spec.kafka.version"
	}
	for line, allowed := range s.Versions {
		if allowed.String() == "" {
			return fmt.Sprintf("needs a range for the line %s", line)
		}
	}
	return ""
}

// Line is the leading numbers of a version, such as 1.12.
type Line string

var lineForm = regexp.MustCompile(`^[vV]?(\d{1,9}(?:\.\d{1,9}){0,2})(?:\.[x*])?$`)

// UnmarshalText ignores a leading v and a final .x.
func (l *Line) UnmarshalText(text []byte) error {
	numbers := lineForm.FindSubmatch(text)
	if numbers == nil {
		return fmt.Errorf("%q is not a release line: write one such as 1.12", text)
	}
	*l = Line(version.Parse(string(numbers[1])).Core())
	return nil
}

// Table has a range of another component for each release line.
type Table map[Line]Constraint

// Row returns the range of the longest line that has the tag. It is zero, and allows all, if none has.
func (t Table) Row(tag version.Tag) Constraint {
	for parts := 3; parts > 0; parts-- {
		if row, has := t[Line(tag.Line(parts))]; has {
			return row
		}
	}
	return Constraint{}
}

// Lacks tells whether the table has no row for a tag that is later than its first.
func (t Table) Lacks(tag version.Tag) bool {
	for line := range t {
		if slices.Compare(version.Parse(string(line)).Numbers(), tag.Numbers()) < 0 {
			return t.Row(tag).String() == ""
		}
	}
	return false
}

// HasLeftBehind tells whether a row before a tag's missing one has dropped a version of the
// other component as too old. A later release will not take that up again.
func (t Table) HasLeftBehind(tag, other version.Tag) bool {
	for line, row := range t {
		lowest := version.Parse(version.FirstNumber(row.String())).Numbers()
		isTooOld := !row.Allows(other) && !strings.HasPrefix(row.String(), "<") && slices.Compare(other.Numbers(), lowest[:min(len(lowest), len(other.Numbers()))]) < 0
		if isTooOld && t.Lacks(tag) && slices.Compare(version.Parse(string(line)).Numbers(), tag.Numbers()) < 0 {
			return true
		}
	}
	return false
}

// NamesPatches tells whether a patch of the other component can leave a range.
func (t Table) NamesPatches() bool {
	for _, row := range t {
		if strings.Count(version.FirstNumber(row.String()), ".") > 1 {
			return true
		}
	}
	return false
}

// States tells whether the repository's own file has an entry of supports for the same other side.
func (c *Config) States(support Support) bool {
	isSame := func(own Support) bool { return own.Component == support.Component && own.Field == support.Field }
	return slices.ContainsFunc(c.Components, func(entry Component) bool {
		return (entry.file == "" || entry.file == FileName) && slices.ContainsFunc(entry.Supports, isSame)
	})
}
