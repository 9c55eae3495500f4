package advisory

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

var advisoryName = regexp.MustCompile(`(?i)^((CVE|GO)-\d{4}-\d+|GHSA(-\w{4}){3})$`)

// IsName reports whether a word has the form of a CVE, or of an ID in Go's or GitHub's database.
func IsName(word string) bool { return advisoryName.MatchString(word) }

// Named is the records of one advisory.
type Named struct{ ids, modules []string }

// Named fails for an advisory that the source lacks: to select nothing would say that nothing is affected.
func (s *Source) Named(ctx context.Context, name string) (found Named, err error) {
	db, err := s.database(ctx)
	if err != nil {
		return found, fmt.Errorf("cannot tell what %s affects, since %s", name, NoSource)
	}
	isName := func(other string) bool { return strings.EqualFold(other, name) }
	for module, records := range db.byModule {
		for _, r := range records {
			if isName(r.id) || slices.ContainsFunc(r.aliases, isName) {
				found.ids, found.modules = append(found.ids, r.id), append(found.modules, module)
			}
		}
	}
	if len(found.ids) == 0 {
		return found, fmt.Errorf("%s has no record of %s, or it was withdrawn: name the component instead, with --min-age 0 for its fix", s.name, name)
	}
	return found, nil
}

// AreAbout reports whether a component is tied to one of the records' modules.
func (n Named) AreAbout(c *model.Component) bool {
	globs := tieOf(c).modules
	return slices.ContainsFunc(n.modules, func(module string) bool { return matchesAny(globs, module) })
}

// MayAffect takes the exposure of a component that the records are about.
func (n Named) MayAffect(e *model.Exposure) bool {
	ids := append(lists.Map(e.Advisories, func(a model.Advisory) string { return a.ID }), e.Undecided...)
	isUnknown := e.Unchecked != "" && e.Unchecked != NotDeployed
	return isUnknown || slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(n.ids, id) })
}
