package convention

import (
	"cmp"
	"io"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// linter is what the tree's checks ask of a title and a commit.
type linter struct {
	// conventionalIn and signOffIn are the files that ask for these.
	conventionalIn, signOffIn string
	// types and scopes are empty where any will do.
	types, scopes  []string
	needsScope     bool
	wantsLowerCase bool
	maxLength      int
}

// prefix keeps the usual type and scope where the linter allows them, and else takes the most neutral that it does.
func (l linter) prefix(kind, scope string) string {
	kind = firstAllowed(l.types, kind, "chore", "build", "deps", "fix")
	if isRefused := len(l.scopes) > 0 && !slices.Contains(l.scopes, scope); isRefused {
		scope = ""
	}
	if scope == "" && l.needsScope {
		scope = firstAllowed(l.scopes, "deps", "dependencies")
	}
	if scope != "" {
		kind += "(" + scope + ")"
	}
	return kind + ": "
}

func firstAllowed(allowed []string, wanted ...string) string {
	for _, word := range slices.Concat(wanted, allowed) {
		if labelText.MatchString(word) && (len(allowed) == 0 || slices.Contains(allowed, word)) {
			return word
		}
	}
	return cmp.Or(wanted...)
}

// linterFiles are where each program looks for its settings.
var linterFiles = []struct {
	globs []string
	read  func(l *linter, name, text string)
}{
	{[]string{"commitlint.config.*", ".commitlintrc*", ".config/commitlint*", ".github/*commitlint*"}, (*linter).readCommitlint},
	{[]string{"package.json"}, (*linter).readPackage},
	{[]string{".github/semantic.y*ml"}, (*linter).readSemantic},
	{[]string{".conform.y*ml"}, (*linter).readConform},
	{[]string{".github/workflows/*.y*ml", ".gitea/workflows/*.y*ml", ".forgejo/workflows/*.y*ml"}, (*linter).readWorkflow},
	{[]string{".gitlint", ".pre-commit-config.y*ml", ".cz.*", "cz.*", "cog.toml"}, (*linter).readHooks},
	{[]string{".github/dco.y*ml"}, func(l *linter, name, _ string) { l.signOffIn = name }},
}

// readLinters passes over a file that it cannot read, as the linter would fail on it too.
func readLinters(root fs.FS) (l linter) {
	for _, files := range linterFiles {
		for _, glob := range files.globs {
			names, _ := fs.Glob(root, glob) // the patterns are valid
			for _, name := range names {
				if text, err := readText(root, name); err == nil {
					files.read(&l, name, text)
				}
			}
		}
	}
	return l
}

func readText(root fs.FS, name string) (string, error) {
	const maxSize = 256 << 10
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxSize))
	return string(text), err
}

// require keeps the name of the first file that asks for conventional titles, and the first lists.
func (l *linter) require(name string, types, scopes []string) {
	l.conventionalIn = cmp.Or(l.conventionalIn, name)
	if len(l.types) == 0 {
		l.types = types
	}
	if len(l.scopes) == 0 {
		l.scopes = scopes
	}
}

var (
	commentLine = regexp.MustCompile(`(?m)(?:^|\s)(?:#|//).*$`)
	ruleName    = regexp.MustCompile(`[\w-]+['"]?\s*:`)
	ruleWord    = regexp.MustCompile(`\w[\w./-]*`)
)

// commitlintRule returns the condition and the values of a rule that is an error. It reads words, since
// the file may be JSON, YAML or a program.
func commitlintRule(text, rule string) (when string, values []string) {
	_, rest, _ := strings.Cut(text, rule)
	_, rest, _ = strings.Cut(rest, ":")
	rest, _, _ = strings.Cut(rest, "]")
	if next := ruleName.FindStringIndex(rest); next != nil {
		rest = rest[:next[0]]
	}
	words := ruleWord.FindAllString(rest, -1)
	if len(words) < 2 || words[0] != "2" && !strings.HasSuffix(words[0], "Error") {
		return "", nil
	}
	isWorkedOut := strings.Count(rest, "[") == 1 && strings.HasSuffix(rule, "-enum") || strings.Contains(rest, "...")
	if isWorkedOut {
		return words[1], nil
	}
	return words[1], words[2:]
}

func (l *linter) readCommitlint(name, text string) {
	text = commentLine.ReplaceAllString(text, "")
	_, types := commitlintRule(text, "type-enum")
	_, scopes := commitlintRule(text, "scope-enum")
	switch {
	case strings.Contains(text, "config-angular"):
		if l.wantsLowerCase, l.maxLength = true, 72; len(types) == 0 {
			types = []string{"build", "ci", "fix", "feat"}
		}
	case strings.Contains(text, "config-conventional"):
		l.wantsLowerCase, l.maxLength = !strings.Contains(text, "subject-case"), 100
	case len(types) == 0:
		return
	}
	l.require(name, types, scopes)
	if when, _ := commitlintRule(text, "scope-empty"); when == "never" {
		l.needsScope = true
	}
	if _, length := commitlintRule(text, "header-max-length"); len(length) == 1 {
		l.maxLength, _ = strconv.Atoi(length[0]) // what is no number is no limit
	}
	if strings.Contains(text, "Signed-off-by") {
		signed, _ := commitlintRule(text, "signed-off-by")
		trailer, _ := commitlintRule(text, "trailer-exists")
		if signed == "always" || trailer == "always" {
			l.signOffIn = name
		}
	}
}

var commitlintKey = regexp.MustCompile(`"commitlint"\s*:\s*\{`)

func (l *linter) readPackage(name, text string) {
	if at := commitlintKey.FindStringIndex(text); at != nil {
		l.readCommitlint(name, text[at[1]:])
	}
}

func (l *linter) readSemantic(name, text string) {
	settings := struct {
		Enabled       bool
		Types, Scopes []string
	}{Enabled: true}
	if yaml.Unmarshal([]byte(text), &settings) == nil && settings.Enabled {
		l.require(name, settings.Types, settings.Scopes)
	}
}

func (l *linter) readConform(name, text string) {
	var settings struct {
		Policies []struct {
			Spec struct {
				DCO    bool
				Header struct {
					Length int
					Case   string
				}
				Conventional *struct{ Types, Scopes []string }
			}
		}
	}
	_ = yaml.Unmarshal([]byte(text), &settings) // what was decoded still counts
	for _, policy := range settings.Policies {
		if policy.Spec.DCO {
			l.signOffIn = name
		}
		if rules := policy.Spec.Conventional; rules != nil {
			l.require(name, append(rules.Types, "fix", "feat"), rules.Scopes)
			l.wantsLowerCase, l.maxLength = policy.Spec.Header.Case == "lower", policy.Spec.Header.Length
		}
	}
}

var (
	titleAction   = regexp.MustCompile(`(?i)semantic-p(?:r|ull-request)|conventional-(?:commits?|pr)(?:-(?:title|check|lint)\w*|-action)*@|commitlint-github-action`)
	signOffAction = regexp.MustCompile(`(?i)[/-]dco(?:-check|-action)?@`)
)

func (l *linter) readWorkflow(name, text string) {
	if !titleAction.MatchString(text) && !signOffAction.MatchString(text) {
		return
	}
	type step struct {
		Uses string
		With map[string]string
	}
	var workflow struct {
		Jobs map[string]struct{ Steps []step }
	}
	_ = yaml.Unmarshal([]byte(text), &workflow) // what was decoded still counts
	for _, job := range slices.Sorted(maps.Keys(workflow.Jobs)) {
		for _, s := range workflow.Jobs[job].Steps {
			if signOffAction.MatchString(s.Uses) {
				l.signOffIn = name
			} else if titleAction.MatchString(s.Uses) {
				l.require(name, listIn(s.With["types"]+" "+s.With["task_types"]), listIn(s.With["scopes"]))
				l.needsScope = l.needsScope || s.With["requireScope"] == "true"
				l.wantsLowerCase = l.wantsLowerCase || strings.Contains(s.With["subjectPattern"], "(?![A-Z])")
			}
		}
	}
}

// listIn returns nothing for a list that has a pattern or an expression, which may allow any word.
func listIn(input string) []string {
	if strings.ContainsAny(input, `*+\$`) {
		return nil
	}
	return ruleWord.FindAllString(input, -1)
}

func (l *linter) readHooks(name, text string) {
	text = commentLine.ReplaceAllString(text, "")
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	if path.Base(name) == "cog.toml" || has("contrib-title-conventional-commits", "id: conventional-pre-commit", "cz_conventional_commits") {
		l.require(name, nil, nil)
	}
	if has("contrib-body-requires-signed-off-by") {
		l.signOffIn = name
	}
}
