package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// logOf takes the states of the file "f", newest first. Each commit's ID is its index.
func logOf(states ...string) Log {
	var revisions []Revision
	for i := range len(states) - 1 {
		revisions = append(revisions, Revision{Commit: &Commit{ID: fmt.Sprint(i)}, Diff: Compare([]byte(states[i+1]), []byte(states[i]))})
	}
	return Log{Files: map[string][]Revision{"f": revisions}}
}

func TestBumpsOfALine(t *testing.T) {
	for _, test := range []struct {
		name    string
		states  []string
		line    int
		version string
		want    string // each bump as COMMIT:FROM, with a ! if it was not alone
	}{
		{"two bumps", []string{"tag: 1.2", "tag: 1.1", "tag: 1.0"}, 1, "1.2", "0:1.1 1:1.0"},
		{"lines come and go above it", []string{"x\ny\ntag: 1.1", "z\ntag: 1.1", "tag: 1.0"}, 3, "1.1", "1:1.0!"},
		{"a line that looks the same", []string{"a:\n tag: 1.1\nb:\n tag: 1.1", "a:\n tag: 1.1\nb:\n tag: 0.9", "a:\n tag: 1.0\nb:\n tag: 0.9"}, 2, "1.1", "1:1.0"},
		{"it takes the version that another gives up", []string{"a:\n tag: 1.2\nb:\n tag: 1.1", "a:\n tag: 1.1\nb:\n tag: 1.0"}, 4, "1.1", "0:1.0"},
		{"saved in another way", []string{"\ufeff\ttag: \"1.1\" # why\r\n", "tag: 1.1\n", "tag: 1.0\n"}, 1, "1.1", "1:1.0"},
		{"moved", []string{"a\nb\nc\ntag: 1.1\n", "tag: 1.1\na\nb\nc\n", "tag: 1.0\na\nb\nc\n"}, 4, "1.1", "1:1.0"},
		{"within a word", []string{"get app-1.1.tgz", "get app-1.0.tgz"}, 1, "1.1", "0:1.0"},
		{"the line's other version", []string{"go1: 2.1 1.1", "go1: 2.0 1.1", "go1: 1.9 1.0"}, 1, "1.1", "1:1.0"},
		{"another image", []string{"image: app2:1.1", "image: app1:1.0"}, 1, "1.1", ""},
		{"once a comment", []string{"tag: 1.1", "# tag: 1.1", "# tag: 1.0"}, 1, "1.1", ""},
		{"a new line", []string{"a: 1.0\nb: 1.1\n", "a: 1.0\n"}, 2, "1.1", ""},
	} {
		var got []string
		for _, bump := range logOf(test.states...).Trail("f", test.line).Bumps(test.version) {
			got = append(got, bump.Commit.ID+":"+bump.From+map[bool]string{false: "!"}[bump.IsAlone()])
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestALineIsFollowedThroughOtherEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		lines, version := []string{"tag: 1.0"}, 0
		states := []string{lines[0]}
		for i := range 20 {
			switch at := random.IntN(len(lines)); {
			case random.IntN(2) == 0:
				lines = slices.Insert(lines, at+random.IntN(2), fmt.Sprint("key", i, ": 1.", version))
			case strings.HasPrefix(lines[at], "tag"):
				version++
				lines[at] = fmt.Sprint("tag: 1.", version)
			default:
				lines = slices.Delete(lines, at, at+1)
			}
			states = slices.Insert(states, 0, strings.Join(lines, "\n"))
		}
		trail := logOf(states...).Trail("f", 1+slices.Index(lines, fmt.Sprint("tag: 1.", version)))
		if bumps := trail.Bumps(fmt.Sprint("1.", version)); len(bumps) != version || trail.Origin != nil {
			t.Fatalf("found %d of %d bumps in %q", len(bumps), version, states)
		}
	}
}
