// Package advisory reads OSV records, and tells which of them affect a component and which
// of its versions fix them. It sends nothing of a repository anywhere: a source is read whole.
package advisory

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
)

// Why a component is not checked.
const (
	NotDeployed   = "it is not known to be deployed"
	NoSource      = "the advisories could not be read"
	notTied       = "bumper knows no Go module whose versions are its releases"
	noRelease     = "its tag names no single release"
	noApplication = "its repository does not say which release the chart installs"
)

// Versions is what the lookups have found of a component.
type Versions struct {
	// Tags is nil where they are not known.
	Tags []string
	// AppVersions has, by tag, the release that a chart installs.
	AppVersions map[string]string
}

// Assess reads the source, and calls versions, only for a component that may be tied to a module.
func (s *Source) Assess(ctx context.Context, c *model.Component, versions func() Versions) *model.Exposure {
	tie := tieOf(c)
	if len(tie.modules) == 0 {
		return &model.Exposure{Unchecked: notTied}
	}
	db, err := s.database(ctx)
	if err != nil {
		return &model.Exposure{Unchecked: NoSource}
	}
	entries := db.about(tie.modules)
	if len(entries) == 0 && !tie.isListed {
		return &model.Exposure{Unchecked: notTied}
	}
	a := assessment{c: c, tie: tie, Versions: versions()}
	switch a.pinned = a.releaseOf(c.Current); {
	case a.pinned == nil && tie.byAppVersion:
		return &model.Exposure{Unchecked: noApplication}
	case a.pinned == nil, c.Representative().Range != "" && a.Tags == nil: // only the list tells what a range reaches
		return &model.Exposure{Unchecked: noRelease}
	}
	return a.exposure(entries)
}

// ModuleOf returns the Go module that a component is built from and its version, where the catalog knows both.
func ModuleOf(c *model.Component) (module, release string) {
	a := assessment{c: c, tie: tieOf(c)}
	switch v := a.releaseOf(c.Current); {
	case v == nil, c.Representative().Range != "", !a.tie.isListed, len(a.tie.modules) == 0:
	case v.Major() < 2:
		return a.tie.modules[0], "v" + v.String()
	case a.tie.hasMajorInPath:
		return fmt.Sprintf("%s/v%d", a.tie.modules[0], v.Major()), "v" + v.String()
	}
	return "", ""
}

// assessment is the work on one component.
type assessment struct {
	Versions
	c      *model.Component
	tie    tie
	pinned *semver.Version
}

// releaseOf returns nil for a tag that floats, such as an image's 1.3.
func (a *assessment) releaseOf(text string) *semver.Version {
	if a.tie.byAppVersion {
		text = a.AppVersions[text]
	}
	tag := version.Parse(text)
	if n := len(tag.Numbers()); !tag.Versioned() || n != 3 && (n != 2 || a.c.Kind != manifests.Release) {
		return nil
	}
	return parseRelease(model.ReleaseOf(tag))
}

// candidate is a newer version of the component.
type candidate struct {
	tag     version.Tag
	release *semver.Version
	// isListed is false for one that only a record names.
	isListed bool
}

func (a *assessment) exposure(entries []entry) *model.Exposure {
	exposure := &model.Exposure{Release: a.pinned.String()}
	var affecting []entry
	for _, e := range entries {
		switch e.judge(a.pinned) {
		case affected:
			affecting = append(affecting, e)
		case undecided:
			exposure.Undecided = append(exposure.Undecided, e.id)
		case unaffected:
		}
	}
	if len(affecting) == 0 {
		return exposure
	}
	candidates := a.candidates(affecting)
	exposure.Advisories = lists.Map(affecting, func(e entry) model.Advisory { return a.describe(e, candidates) })
	current := version.Parse(a.c.Current)
	exposure.Fix = a.bestFix(exposure.Advisories, candidates)
	exposure.LineFix = a.bestFix(exposure.Advisories, slices.DeleteFunc(candidates, func(c candidate) bool { return c.tag.Line(2) != current.Line(2) }))
	return exposure
}

// candidates returns the newer tags and then the fixes that the records name, each lowest first.
func (a *assessment) candidates(affecting []entry) (all []candidate) {
	for _, tag := range version.Successors(version.Parse(a.c.Current), a.Tags) {
		if release := a.releaseOf(tag.String()); release != nil {
			all = append(all, candidate{tag, release, true})
		}
	}
	var named []*semver.Version
	for i := 0; i < len(affecting) && !a.tie.byAppVersion; i++ {
		named = append(named, affecting[i].fixes(a.pinned)...)
	}
	slices.SortFunc(named, (*semver.Version).Compare)
	for _, release := range slices.CompactFunc(named, (*semver.Version).Equal) {
		all = append(all, candidate{tag: version.Parse(plain(release)), release: release})
	}
	return all
}

// plain leaves out +incompatible.
func plain(v *semver.Version) string {
	text, _, _ := strings.Cut(v.String(), "+")
	return text
}

func (a *assessment) describe(e entry, candidates []candidate) model.Advisory {
	advisory := model.Advisory{ID: e.id, Name: e.name(), Aliases: e.aliases, Summary: e.summary}
	named := e.fixes(a.pinned)
	if len(named) > 0 {
		advisory.Fixed = plain(named[0])
	}
	for _, c := range candidates {
		if e.isFixedIn(c.release, a.pinned) {
			advisory.FixedBy = append(advisory.FixedBy, model.ReleaseOf(c.tag))
		}
		// Of the charts that install one release, only the first is the fix.
		if i := slices.IndexFunc(named, c.release.Equal); i >= 0 {
			advisory.NamedFixes, named = append(advisory.NamedFixes, model.ReleaseOf(c.tag)), slices.Delete(named, i, i+1)
		}
	}
	return advisory
}

// bestFix returns the first of the candidates that fix the most.
func (a *assessment) bestFix(advisories []model.Advisory, candidates []candidate) (best model.Fix) {
	for _, c := range candidates {
		if count := len(model.FixedBy(advisories, c.tag)); count > best.Count {
			best = model.Fix{Tag: c.tag.String(), Count: count, Unpublished: !c.isListed && a.Tags != nil}
		}
	}
	return best
}
