package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests/version"
)

const day = 24 * time.Hour

// List is one word or several.
type List []string

// UnmarshalYAML reads a scalar or a sequence.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}

// Globs is one glob or several.
type Globs []string

// UnmarshalYAML reads a scalar or a sequence, and checks each glob.
func (g *Globs) UnmarshalYAML(node *yaml.Node) error {
	if err := (*List)(g).UnmarshalYAML(node); err != nil {
		return err
	}
	for i, glob := range *g {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a glob: write one such as deploy/** or quay.io/jetstack/*", glob)
		}
		if strings.Contains(glob, `\`) {
			return fmt.Errorf("%s has a backslash: separate folders with /", glob)
		}
		(*g)[i] = strings.Trim(strings.TrimPrefix(glob, "./"), "/")
	}
	return nil
}

// Covers reports whether a glob matches the file or a folder above it.
func (g Globs) Covers(file string) bool {
	for _, glob := range g {
		if doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file) {
			return true
		}
	}
	return false
}

// Age is a length of time that can be written in days and weeks.
type Age time.Duration

// UnmarshalText reads 0, 3d, 2w, or what time.ParseDuration reads.
func (a *Age) UnmarshalText(text []byte) error {
	written := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	age, err := time.ParseDuration(written)
	count := strings.TrimRight(written, "adeksyw")
	if hours, ok := longUnits[written[len(count):]]; ok {
		age, err = time.ParseDuration(count + "h")
		if age > longestAge/time.Duration(hours) {
			return fmt.Errorf("%q is more than a hundred years: write an age such as 3d", text)
		}
		age = time.Duration(int64(age) * hours)
	}
	if err != nil || age < 0 {
		return fmt.Errorf("%q is not an age: write 0, or a number with a unit, such as 12h, 3d or 2w", text)
	}
	*a = Age(age)
	return nil
}

const longestAge = 36500 * day

// longUnits are in hours.
var longUnits = map[string]int64{"d": 24, "day": 24, "days": 24, "w": 168, "week": 168, "weeks": 168}

// String returns the age as the configuration spells it.
func (a Age) String() string {
	age := time.Duration(a)
	switch {
	case age%day == 0:
		return fmt.Sprintf("%dd", age/day)
	case age%time.Hour == 0:
		return fmt.Sprintf("%dh", age/time.Hour)
	}
	return age.String()
}

// Date is the start of a day in UTC. The zero Date is none.
type Date struct{ Time time.Time }

// UnmarshalText reads 2027-01-31.
func (d *Date) UnmarshalText(text []byte) (err error) {
	if d.Time, err = time.Parse("2006-1-2", string(text)); err != nil {
		return fmt.Errorf("%q is not a date: write year-month-day, such as 2027-01-31", text)
	}
	return nil
}

// Pattern is a regular expression. Regexp is nil when there is none.
type Pattern struct{ Regexp *regexp.Regexp }

// UnmarshalText compiles the expression.
func (p *Pattern) UnmarshalText(text []byte) (err error) {
	if p.Regexp = nil; len(text) > 0 {
		p.Regexp, err = regexp.Compile(string(text))
	}
	return err
}

// Constraint is a range of versions. The zero Constraint allows all.
type Constraint struct {
	text   string
	ranges func() (*semver.Constraints, error)
}

// plainRange is sure to parse, so that can wait. The built-in rules have many, of which a run needs few.
var plainRange = regexp.MustCompile(`^[1-9]\.[1-9]?\d - [1-9]\.[1-9]?\d$`)

// UnmarshalText reads a range as Masterminds/semver does.
func (c *Constraint) UnmarshalText(text []byte) error {
	if *c = (Constraint{}); len(text) == 0 {
		return nil
	}
	written := string(text)
	ranges := sync.OnceValues(func() (*semver.Constraints, error) { return semver.NewConstraint(written) })
	if !plainRange.MatchString(written) {
		if _, err := ranges(); err != nil {
			return fmt.Errorf("%q is not a version range: write one such as \"<3.6\", \"~1.8\" or \">=2, <4\"", text)
		}
	}
	*c = Constraint{written, ranges}
	return nil
}

// Allows reports whether a tag's numbers are in the range. Its suffixes are left
// out, because semver takes each of them for a pre-release.
func (c Constraint) Allows(tag version.Tag) bool {
	if c.ranges == nil {
		return true
	}
	var numbers [3]uint64
	copy(numbers[:], tag.Numbers())
	ranges, err := c.ranges()
	return err == nil && tag.Versioned() && ranges.Check(semver.New(numbers[0], numbers[1], numbers[2], "", ""))
}

func (c Constraint) String() string { return c.text }

// MinorNumber is a major and a minor version, such as 1.30. The zero value is none.
type MinorNumber struct{ Major, Minor uint64 }

var minorNumber = regexp.MustCompile(`^[vV]?(\d{1,9})\.(\d{1,9})(\.[\w.+-]+)?$`)

// UnmarshalText reads 1.30, and ignores a leading v and a patch version.
func (m *MinorNumber) UnmarshalText(text []byte) error {
	numbers := minorNumber.FindStringSubmatch(string(text))
	if numbers == nil {
		return fmt.Errorf("%q is not a minor version: write one such as 1.30", text)
	}
	m.Major, _ = strconv.ParseUint(numbers[1], 10, 64)
	m.Minor, _ = strconv.ParseUint(numbers[2], 10, 64)
	return nil
}

func (m MinorNumber) String() string { return fmt.Sprintf("%d.%d", m.Major, m.Minor) }

// Lineup gives a component's release line for each version of Kubernetes.
type Lineup map[MinorNumber]MinorNumber
