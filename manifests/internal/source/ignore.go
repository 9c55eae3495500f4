package source

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	folder     string // of the .gitignore, with a final slash unless it is the root
	glob       string
	ending     string // of every path that matches
	anchored   bool   // matches the path below folder, not the name alone
	negated    bool
	folderOnly bool
}

func parseIgnore(folder string, file *File) []ignoreRule {
	var rules []ignoreRule
	literalBraces := strings.NewReplacer("{", `\{`, "}", `\}`)
	for line := range file.Lines {
		glob := strings.TrimRight(line.Text, " ")
		if glob == "" || glob[0] == '#' {
			continue
		}
		if strings.HasSuffix(glob, `\`) {
			glob += " "
		}
		rule := ignoreRule{folder: folder}
		glob, rule.negated = strings.CutPrefix(glob, "!")
		glob, rule.folderOnly = strings.CutSuffix(glob, "/")
		rule.anchored = strings.Contains(glob, "/")
		if strings.HasSuffix(glob, "/**") {
			glob += "/*" // git matches what is inside, and not the folder itself
		}
		rule.glob = literalBraces.Replace(strings.TrimPrefix(glob, "/"))
		rule.ending = strings.TrimPrefix(rule.glob[strings.LastIndexAny(rule.glob, `*?]\`)+1:], "/")
		if doublestar.ValidatePattern(rule.glob) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// ignored applies git's order: the last rule that matches decides.
func ignored(rules []ignoreRule, path, name string, isFolder bool) bool {
	for i := len(rules) - 1; i >= 0; i-- {
		rule, target := &rules[i], name
		if rule.anchored {
			target = path[len(rule.folder):]
		}
		if (isFolder || !rule.folderOnly) && strings.HasSuffix(target, rule.ending) && doublestar.MatchUnvalidated(rule.glob, target) {
			return !rule.negated
		}
	}
	return false
}

// Matches tells whether one of the globs matches path or a folder above it.
func Matches(globs []string, path string) bool {
	for _, glob := range globs {
		glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
		if doublestar.MatchUnvalidated(glob, path) || doublestar.MatchUnvalidated(glob+"/**", path) {
			return true
		}
	}
	return false
}
