package owners

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// codeOwners is one CODEOWNERS file. GitHub's holds globs, and the last match
// decides. Gitea's holds regular expressions, and every match counts. GitLab's holds
// globs in sections, and the last match of each section counts.
type codeOwners struct {
	rules         []codeOwnersRule
	gitea, gitLab bool
	// section is the one being read, and defaults are its owners.
	section  string
	defaults []string
}

type codeOwnersRule struct {
	matches func(file string) bool
	negated bool // on GitLab, what matches has no owner in the section
	section string
	owners  []string
}

func readCodeOwners(r *reader) codeOwners {
	for _, dir := range []string{".github/", "", "docs/", ".gitlab/", ".gitea/", ".forgejo/"} {
		name := dir + "CODEOWNERS"
		content, ok := r.read(name)
		if !ok {
			continue
		}
		file := codeOwners{gitea: dir == ".gitea/" || dir == ".forgejo/"}
		content, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content) // replaces bad bytes; never fails
		file.gitLab = dir == ".gitlab/" || !strings.HasPrefix(dir, ".") && (heading.Match(content) || r.has(".gitlab-ci.yml") && !r.has(".github"))
		for i, line := range strings.Split(string(content), "\n") {
			if err := file.addRule(line); err != nil {
				r.reject(fmt.Sprintf("%s:%d", name, i+1), err)
			}
		}
		return file
	}
	return codeOwners{}
}

var (
	heading = regexp.MustCompile(`(?m)^[ \t]*\^?\[([^\]\n]+)\](?:\[\d+\])?(\s.*)?$`)
	word    = regexp.MustCompile(`(?:\\.|\S)+`)
	escaped = regexp.MustCompile(`\\(.)`)
)

func (c *codeOwners) addRule(line string) error {
	if match := heading.FindStringSubmatch(line); c.gitLab && match != nil {
		c.section, c.defaults = strings.ToLower(match[1]), c.logins(strings.Fields(match[2]))
		return nil
	}
	words := word.FindAllString(line, -1)
	if len(words) == 0 || strings.HasPrefix(words[0], "#") {
		return nil
	}
	rule := codeOwnersRule{section: c.section, owners: c.logins(words[1:])}
	if len(words) == 1 || strings.HasPrefix(words[1], "#") {
		rule.owners = c.defaults
	}
	pattern := escaped.ReplaceAllString(words[0], "$1")
	if c.gitea || c.gitLab {
		pattern, rule.negated = strings.CutPrefix(pattern, "!")
	}
	if c.gitLab && !strings.HasPrefix(pattern, "/") {
		pattern = "**/" + pattern
	}
	rule.matches = globMatcher(pattern)
	if c.gitea {
		expression, err := regexp.Compile("^(?:" + pattern + ")$")
		if err != nil {
			return err
		}
		rule.matches = expression.MatchString
	}
	c.rules = append(c.rules, rule)
	return nil
}

// logins leaves out the owners that cannot be asked through the API: those given by
// e-mail address, and GitLab's roles and subgroups.
func (c *codeOwners) logins(names []string) (logins []string) {
	for _, name := range names {
		if strings.HasPrefix(name, "#") {
			break
		}
		if login, ok := Login(name); ok && strings.HasPrefix(name, "@") && (!c.gitLab || !strings.Contains(login, "/")) {
			logins = append(logins, login)
		}
	}
	return logins
}

var literal = regexp.MustCompile(`[\\[\]{}]`)

// globMatcher follows .gitignore, except that "dir/*" stops at one level and brackets are literal.
func globMatcher(pattern string) func(file string) bool {
	glob := literal.ReplaceAllString(strings.TrimPrefix(pattern, "/"), `\$0`)
	if pattern != "/" && !strings.Contains(strings.TrimSuffix(pattern, "/"), "/") {
		glob = "**/" + glob
	}
	switch {
	case glob == "" || strings.HasSuffix(glob, "/"):
		glob += "**/*"
	case !strings.HasSuffix(glob, "/*"):
		glob += "/**" // a file of that name, or all in such a folder
	}
	return func(file string) bool { return doublestar.MatchUnvalidated(glob, file) }
}

func (c codeOwners) of(file string) candidates {
	bySection, excluded := map[string][]string{}, map[string]bool{}
	for _, rule := range c.rules {
		switch matches := rule.matches(file); {
		case c.gitea && matches != rule.negated:
			bySection[""] = append(bySection[""], rule.owners...)
		case c.gitea || !matches:
		case rule.negated:
			excluded[rule.section] = true
		default:
			bySection[rule.section] = rule.owners
		}
	}
	people := candidates{}
	for section, owners := range bySection {
		if !excluded[section] {
			people.add(owners, nil, 0)
		}
	}
	return people
}
