package settle

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
)

// maxVersionsOutsideTable is how many versions of one upstream a program may state before they are a table.
const maxVersionsOutsideTable = 2

// weigh lets the first doubt decide that the claim's permission does not overrule.
func weigh(c *claim.Claim) { c.Skip = c.SkipWith(c.Permission.Strength) }

// doubtByPlace adds what a claim's files and lines say against it.
func doubtByPlace(c *claim.Claim, roles *role.Map) {
	version := c.Version()
	for _, place := range []values.Part{{File: c.File, Offset: c.Offset}, version} {
		if place.File != nil && place.File.Ignored(place.File.LineAt(place.Offset)) {
			c.Doubt(claim.User, reason.Ignored)
		}
		if place.File != nil && place.File.OwnedByFlux(place.File.LineAt(place.Offset)) {
			c.Doubt(claim.User, reason.OwnedByFlux)
		}
	}
	// Test data is no evidence of a pin even where it reads a version from elsewhere.
	c.Doubt(claim.Tree, cmp.Or(naming.Frozen(c.Origin.Path), naming.Frozen(c.File.Path)))
	if mark := markFor(c, roles); mark.Role != claim.Source {
		c.Role = mark.Role
		c.Doubt(mark.Strength, mark.Reason)
	}
	if c.IsBuildVersion {
		c.Doubt(claim.Tree, reason.OwnVersion)
	}
	if version.InTable {
		c.Doubt(claim.Tree, reason.InTable)
	}
}

// markFor returns the role that speaks against a claim, if one does.
func markFor(c *claim.Claim, roles *role.Map) claim.Mark {
	mark := roles.Of(c.Home().Path)
	// A folder called upstream may hold only the kustomization that fetches it.
	isOnlyNamedCopy := mark.Role == claim.Copied && mark.Strength == claim.Name
	fetchesCopy := isOnlyNamedCopy && c.Kind == manifests.Release && path.Dir(c.File.Path) == mark.Path
	// A comment for Renovate shows that an example is kept up. In a copy it is upstream's.
	isAnnotatedExample := mark.Role == claim.Example && c.By.Basis >= claim.ByList
	if fetchesCopy || isAnnotatedExample {
		return claim.Mark{}
	}
	// A version that only a test puts to use is not known to be of that upstream.
	if mark.Role == claim.Source && c.IsDerived && c.Origin != c.Home() {
		if origin := roles.Of(c.Origin.Path); origin.Role == claim.Example {
			return origin
		}
	}
	return mark
}

// doubtInsideCopies speaks against the other images of a manifest whose header says where it was
// copied from. They are those that upstream tested with it, and move when it does.
func doubtInsideCopies(claims []*claim.Claim, copies []claim.Copy) {
	for _, copied := range copies {
		for _, c := range claims {
			if copied.IsDeclared && c.Home() == copied.File && version.FirstNumber(c.Tag) != version.FirstNumber(copied.Tag) {
				c.Doubt(claim.Name, reason.Copied.With("its header"))
			}
		}
	}
}

func permitByUser(c *claim.Claim, follow []string) {
	// A name speaks for the source that pins it, and not for each copy and test that has it too.
	isFollowedByName := c.Kind != "" && len(c.Doubts) == 0 && source.Matches(follow, c.Upstream)
	switch {
	case isFollowedByName || source.Matches(follow, c.Home().Path):
		c.Permit(claim.User, reason.Followed)
	case c.IsAskedFor:
		c.Permit(claim.User, reason.NamedByUser)
	}
}

// markMovingAlong finds the examples and generated files that state what a pin does. The project's own
// images count as pins here, since people move them with set.
func markMovingAlong(claims []*claim.Claim, roles *role.Map) {
	type pinned struct{ upstream, tagPrefix, tag string }
	homes := map[pinned][]string{}
	for _, c := range claims {
		if key := (pinned{c.Upstream, c.TagPrefix, c.Tag}); c.Kind != "" && (c.IsActive() || c.Skip.Is(reason.OwnImage)) {
			homes[key] = append(homes[key], c.File.Path)
		}
	}
	for _, c := range claims {
		if c.IsActive() || c.Unresolved.IsSet() || c.Range != "" || slices.ContainsFunc(c.Doubts, keepsInPlace) {
			continue
		}
		// What helm rendered follows only a pin of that chart.
		chart := roles.Of(c.Home().Path).Chart
		isOwnOrRecord := c.Role != claim.Example && c.Role != claim.Generated
		c.MovesAlong = !isOwnOrRecord && slices.ContainsFunc(homes[pinned{c.Upstream, c.TagPrefix, c.Tag}], func(home string) bool { return strings.Contains(home, chart) })
	}
}

func keepsInPlace(doubt claim.Evidence) bool {
	return !slices.ContainsFunc([]reason.Reason{reason.OnTheSide, reason.Generated, reason.OwnImage}, doubt.Reason.Is)
}

// permitBySource lets a generated file name the upstream of a version that a source file states under the
// same name. The source then moves with it, so the file would be generated the same way again.
func permitBySource(claims []*claim.Claim) {
	stated := map[release]*claim.Claim{}
	for _, c := range claims {
		if c.IsDerived && c.IsActive() && c.Kind != manifests.Image {
			for _, name := range namesOf(c) {
				stated[release{name, version.FirstNumber(c.Tag)}] = c
			}
		}
	}
	for _, c := range claims {
		if c.Role != claim.Generated || c.Kind != manifests.Image || c.IsDerived {
			continue
		}
		for _, name := range namesOf(c) {
			if source := stated[release{name, version.FirstNumber(c.Tag)}]; source != nil {
				c.Permit(claim.Tree, reason.StatedInSource.With(source.File.Position(source.Offset)))
				weigh(c)
			}
		}
	}
}

// shareVariables makes the pins that are written in one place one component, so that the line gets one pull request.
func shareVariables(claims []*claim.Claim) {
	for _, rivals := range byVersion(claims) {
		named := slices.IndexFunc(rivals, func(c *claim.Claim) bool { return c.Version().Variable != "" })
		for _, c := range rivals {
			if named < 0 || c.Version().Variable != "" {
				continue
			}
			other := rivals[named]
			c.TagText = c.TagText.From(other.Version().Variable)
			// A version that is a release and also an image's tag is the image's, since that is what must exist.
			if c.Kind == manifests.Release && other.Kind == manifests.Image && other.IsActive() {
				c.Kind, c.Upstream, c.Name, c.TagPrefix = other.Kind, other.Upstream, other.Name, ""
				c.Tag, c.TagText = other.Tag, other.TagText
			}
		}
	}
}

// doubtTables finds the programs that list many versions of one upstream in rows that only numbers
// tell apart. Rows with names of their own, as environments have, are pins.
func doubtTables(claims []*claim.Claim) {
	type table struct{ file, upstream, tagPrefix, row string }
	tableOf := func(c *claim.Claim) table { return table{c.File.Path, c.Upstream, c.TagPrefix, withoutDigits(c.Row)} }
	versions := map[table]map[string]bool{}
	for _, c := range claims {
		if c.IsDerived && c.Kind != manifests.Action && c.Range == "" {
			if versions[tableOf(c)] == nil {
				versions[tableOf(c)] = map[string]bool{}
			}
			versions[tableOf(c)][version.FirstNumber(c.Tag)] = true
		}
	}
	for _, c := range claims {
		if c.IsDerived && len(versions[tableOf(c)]) > maxVersionsOutsideTable {
			c.Doubt(claim.Tree, reason.InTable)
			weigh(c)
		}
	}
}

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
