package settle

import (
	"path"
	"strings"
	"unicode"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
	"github.com/bumper/bumper/manifests/version"
)

// maxVersionsOutsideTable is how many versions of one upstream a program may state before they are a table.
const maxVersionsOutsideTable = 2

// weigh lets the first doubt decide.
func weigh(c *claim.Claim) {
	if len(c.Doubts) > 0 {
		c.Skip = c.Doubts[0].Reason
	}
}

// doubtByPlace adds what a claim's files and lines say against it.
func doubtByPlace(c *claim.Claim, tree *source.Tree) {
	version := c.Version()
	isOnTheSide := tree.IsOnTheSide(c.Origin.Path) || tree.IsOnTheSide(c.File.Path)
	if isOnTheSide && (c.IsDerived && c.By.Basis < claim.ByComment || c.Kind == manifests.Action) {
		c.Doubt(claim.Name, reason.OnTheSide)
	}
	if c.IsDerived && c.By.Basis < claim.ByComment && role.IsGenerated(c.File) {
		c.Doubt(claim.Tree, reason.Generated)
	}
	if c.IsBuildVersion {
		c.Doubt(claim.Tree, reason.OwnVersion)
	}
	for _, place := range []values.Part{{File: c.File, Offset: c.Offset}, version} {
		if place.File != nil && place.File.Ignored(place.File.LineAt(place.Offset)) {
			c.Doubt(claim.User, reason.Ignored)
		}
		if place.File != nil && place.File.OwnedByFlux(place.File.LineAt(place.Offset)) {
			c.Doubt(claim.User, reason.OwnedByFlux)
		}
	}
	c.Doubt(claim.Name, naming.Frozen(c.Origin.Path))
	if version.InTable {
		c.Doubt(claim.Tree, reason.InTable)
	}
	if c.Origin.Role == naming.Manifest {
		if command := known.Generator(role.HeaderText(c.Origin)); command != "" {
			c.Doubt(claim.Tree, reason.GeneratedInstall.With(command))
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
		if c.IsDerived && c.Kind != manifests.Action {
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

// doubtOwnProducts finds the images that the tree builds, and the releases of the project itself.
func doubtOwnProducts(claims []*claim.Claim, facts Facts) {
	isBuilt := map[string]bool{}
	for _, found := range facts.Files {
		for _, image := range found.Built {
			isBuilt[image] = true
		}
	}
	for _, c := range claims {
		isOwnImage := c.Kind == manifests.Image && isBuilt[c.Upstream]
		isOwnRelease := c.Kind == manifests.Release && isHomeOf(facts.Module, c.Upstream)
		if c.IsDerived && (isOwnImage || isOwnRelease) {
			c.Doubt(claim.Tree, reason.OwnVersion)
			weigh(c)
		}
	}
}

// isHomeOf allows for a module with a domain of its own, as k8s.io/kops.
func isHomeOf(module, repository string) bool {
	hasOwnDomain := module != "" && !strings.HasPrefix(module, "github.com/")
	return strings.EqualFold(module, repository) || hasOwnDomain && path.Base(module) == path.Base(repository)
}
