package convention

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bumper/bumper/manifests/version"
)

// style is how a subject begins.
type style int

const (
	plain        style = iota
	conventional       // chore(deps): bump
	bracketed          // [ingress] Bump
	beforeColon        // ingress: bump
)

// subject is the form of a commit's first line.
type subject struct {
	style style
	// kind is the conventional type. label is the scope, or what stands in brackets or before the colon.
	kind, label string
	isLower     bool
	// namesBase is set where the branch stands first, in brackets.
	namesBase bool
	// level is the step that the versions in it suggest, or 0.
	level version.Level
}

// types are those of Conventional Commits and Angular, and three that are common beside them.
var types = []string{"build", "chore", "ci", "deps", "docs", "feat", "fix", "misc", "perf", "refactor", "style", "task", "test"}

var (
	wordedByGit = regexp.MustCompile(`^(?:Merge (?:pull|branch|remote|tag|commit)|Revert "|fixup!|squash!)`)
	saysBump    = regexp.MustCompile(`(?i)\d\.\d|\b(?:bump|updat|upgrad)`)

	baseFirst     = regexp.MustCompile(`^\[(?:main|master|[\w./-]*\d\.(?:\d+|x)[\w.-]*)\] +`)
	typeAndScope  = regexp.MustCompile(`^([\w./-]+)(?:\(([^()]+)\))?!?: +(.*)`)
	inBrackets    = regexp.MustCompile(`^\[([^\[\]]+)\]:? +(.*)`)
	dottedVersion = regexp.MustCompile(`\d+(?:\.\d+)+`)
)

func parseSubject(line string) (s subject) {
	rest := baseFirst.ReplaceAllString(line, "")
	s.namesBase = rest != line
	if match := inBrackets.FindStringSubmatch(rest); match != nil {
		s.style, s.label, rest = bracketed, match[1], match[2]
	} else if match := typeAndScope.FindStringSubmatch(rest); match != nil && slices.Contains(types, match[1]) {
		s.style, s.kind, s.label, rest = conventional, match[1], match[2], match[3]
	} else if match != nil && match[2] == "" {
		s.style, s.label, rest = beforeColon, match[1], match[3]
	}
	first, _ := utf8.DecodeRuneInString(rest)
	s.isLower, s.level = !unicode.IsUpper(first), levelIn(rest)
	return s
}

// levelIn goes by both versions where a subject has them, and else by how the new one ends.
func levelIn(text string) version.Level {
	switch found := dottedVersion.FindAllString(text, -1); {
	case len(found) == 2:
		return version.Step(version.Parse(found[0]), version.Parse(found[1]))
	case len(found) != 1 || strings.Count(found[0], ".") != 2:
		return 0
	case strings.HasSuffix(found[0], ".0.0"):
		return version.Major
	case strings.HasSuffix(found[0], ".0"):
		return version.Minor
	}
	return version.Patch
}
