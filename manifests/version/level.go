// Package version reads tags, orders them, and finds and respells them in text.
// Programs call [Parse], and then
// [Successors], [Compare] or [Step].
package version

import (
	"fmt"
	"strings"
)

// Level is the size of the step from one tag to another. The zero Level is no step.
type Level int

// The levels, smallest first. Digest is the same tag with other content.
const (
	Digest Level = iota + 1
	Patch
	Minor
	Major
)

var levelNames = [...]string{Digest: "digest", Patch: "patch", Minor: "minor", Major: "major"}

// ParseLevel reads a level's name, in any letter case.
func ParseLevel(name string) (Level, error) {
	for level := Digest; level <= Major; level++ {
		if strings.EqualFold(name, levelNames[level]) {
			return level, nil
		}
	}
	return 0, fmt.Errorf("%q is not a level: use digest, patch, minor or major", name)
}

// String returns the level's name, which is empty for the zero Level.
func (l Level) String() string {
	if l < Digest || l > Major {
		return ""
	}
	return levelNames[l]
}

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (l *Level) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*l = 0
		return nil
	}
	*l, err = ParseLevel(string(text))
	return err
}
