package model

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/version"
)

// Exposure is what the advisories say of a component's version.
type Exposure struct {
	// Unchecked says why nothing is known. The other fields are then empty.
	Unchecked string
	// Release is the project's version that was judged: for a chart, that of its application.
	Release    string
	Advisories []Advisory
	// Undecided are the IDs of the project's records that do not tell whether they affect the release.
	Undecided []string
	// LineFix is the lowest version of the pinned release line that fixes as many advisories
	// as any there does, and Fix is that of all lines. Either is zero if none fixes any.
	LineFix, Fix Fix
}

// Advisory is a record that affects a component. Its text is foreign.
type Advisory struct {
	ID string
	// Name is what people know it by: its CVE, or else its ID.
	Name    string
	Aliases []string
	Summary string
	// Fixed is the lowest later release that the record names as a fix, if there is one.
	Fixed string
	// FixedBy has the ReleaseOf each newer tag that is rid of it, and NamedFixes those that the record names.
	FixedBy, NamedFixes []string
}

// Fix is a version that is rid of some advisories.
type Fix struct {
	Tag   string
	Count int
	// Unpublished is set where only a record has the version, and the component's repository does not.
	Unpublished bool
}

// AdvisoriesOf returns those that are known to affect a component.
func AdvisoriesOf(c *Component) []Advisory {
	if c.Exposure == nil {
		return nil
	}
	return c.Exposure.Advisories
}

// FixedBy returns the advisories that a tag is rid of.
func FixedBy(advisories []Advisory, tag version.Tag) (fixed []Advisory) {
	for _, a := range advisories {
		if slices.Contains(a.FixedBy, ReleaseOf(tag)) {
			fixed = append(fixed, a)
		}
	}
	return fixed
}

var prereleaseWord = regexp.MustCompile(`^\D*[\d.]+[-_]?([a-z]+(?:\.?\d+)?)`)

// ReleaseOf returns the release that a tag holds, without a rebuild counter or a flavour:
// 3.5.27 for 3.5.27-0, and 1.4.0-rc.2 for v1.4.0-rc.2-alpine.
func ReleaseOf(tag version.Tag) string {
	if !tag.Prerelease() {
		return tag.Core()
	}
	if word := prereleaseWord.FindStringSubmatch(strings.ToLower(tag.String())); word != nil {
		return tag.Core() + "-" + word[1]
	}
	return tag.Core() + "-0" // the earliest there is
}

// NamesOf lists the advisories' names, each once.
func NamesOf(advisories []Advisory) (names []string) {
	for _, a := range advisories {
		names = append(names, a.Name)
	}
	return slices.Compact(names) // advisories are sorted by name
}

// Unfixed returns the advisories of a component that none of its bumps fixes.
func Unfixed(c *Component) []Advisory {
	return slices.DeleteFunc(slices.Clone(AdvisoriesOf(c)), func(a Advisory) bool {
		return slices.ContainsFunc(c.Bumps, func(b Bump) bool { return slices.Contains(a.FixedBy, ReleaseOf(version.Parse(b.To))) })
	})
}

// ReasonUnsigned is why the signature gate passes a tag over.
const ReasonUnsigned = "it has no signature, and the pinned version has one"
