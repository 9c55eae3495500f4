package renovate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/tracker/lists"
)

// verdict says whether a rule selects a dependency.
type verdict int

const (
	no verdict = iota
	// unknown is for a matcher that cannot be evaluated. The rule can only take auto-merge away.
	unknown
	// likely is for a dependency that fits under one of its possible names. The rule can only restrict it.
	likely
	yes
)

// pattern is a glob or a /regular expression/, perhaps after a "!".
type pattern struct {
	text      string
	isNegated bool
	matches   func(string) bool // nil if only Renovate's libraries can read it
}

type patterns []pattern

func compile(texts ...string) patterns {
	return lists.Map(texts, func(text string) (p pattern) {
		p.text, p.isNegated = strings.CutPrefix(text, "!")
		if expression, isRegexp := regexpIn(p.text); isRegexp {
			if compiled, err := regexp.Compile(expression); err == nil {
				p.matches = compiled.MatchString
			}
		} else if glob := strings.ToLower(p.text); doublestar.ValidatePattern(glob) && !strings.Contains(glob, "(") {
			p.matches = func(text string) bool { return glob == "*" || doublestar.MatchUnvalidated(glob, strings.ToLower(text)) }
		}
		return p
	})
}

// match needs a spelling to fit one of the plain patterns, and none to fit a negated one.
func (all patterns) match(spellings ...string) verdict {
	found, limit := no, yes
	if len(all) > 0 && !slices.ContainsFunc(all, func(p pattern) bool { return !p.isNegated }) {
		found = yes
	}
	for _, p := range all {
		switch {
		case p.matches == nil && p.isNegated:
			limit = unknown
		case p.matches == nil:
			found = max(found, unknown)
		case !slices.ContainsFunc(spellings, p.matches):
		case p.isNegated:
			return no
		default:
			found = yes
		}
	}
	return min(found, limit)
}

// matchAmong is for a value that is one of the candidates.
func (all patterns) matchAmong(candidates []string) verdict {
	verdicts := lists.Map(candidates, func(value string) verdict { return all.match(value) })
	if slices.Min(verdicts) == yes {
		return yes
	}
	return min(slices.Max(verdicts), likely)
}

// globs returns the plain patterns that .bumper.yaml can state.
func (all patterns) globs() (globs []string) {
	for _, p := range all {
		if !p.isNegated && isGlob(p.text) {
			globs = append(globs, p.text)
		}
	}
	return globs
}

// areAmong tells whether each pattern is one of the words.
func (all patterns) areAmong(known []string) bool {
	return !slices.ContainsFunc(all, func(p pattern) bool { return !slices.Contains(known, p.text) })
}

var slashed = regexp.MustCompile(`(?s)^/(.*)/(i?)$`)

// regexpIn returns the expression of a pattern in the form /…/ or /…/i.
func regexpIn(pattern string) (expression string, ok bool) {
	parts := slashed.FindStringSubmatch(pattern)
	if parts == nil {
		return "", false
	}
	return map[string]string{"i": "(?i)"}[parts[2]] + parts[1], true
}

// isGlob tells whether .bumper.yaml can state a pattern as it is.
func isGlob(pattern string) bool {
	return pattern != "" && !strings.ContainsAny(pattern, `!(\`) && pattern[0] != '/' && doublestar.ValidatePattern(pattern)
}
