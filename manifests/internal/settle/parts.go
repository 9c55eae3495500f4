package settle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// A product may ship parts with versions of their own, such as a network plugin's proxy and its interface.
// Maintainers take the parts that the product's release names, so a newer part alone is of no use to them.

// minParts is how many versions make a set of parts. Two may share a commit by chance.
const minParts = 3

// productRelease is a name and a version in a commit's subject, as in "Update mesh to v1.2.0".
var productRelease = regexp.MustCompile(`(?i)([a-z]+)\W? (?:(?:chart|version|from|to) )*v?\d+\.\d`)

// family is the upstreams in one file whose addresses have a product's name.
type family struct{ file, product string }

// productsIn returns the words of an address that may name a product.
func productsIn(c *claim.Claim) []string {
	_, repository := imagename.SplitHost(c.Upstream)
	return slices.DeleteFunc(naming.Words(strings.ToLower(repository)), func(word string) bool { return naming.IsRoleWord(word) || naming.IsCluster(word) })
}

// possibleParts returns the claims of the families whose product some commit to their file has released.
// Only those files' history is worth reading.
func possibleParts(claims []*claim.Claim, facts Facts) (parts []*claim.Claim) {
	members, versions := map[family][]*claim.Claim{}, map[family]map[string]bool{}
	for _, c := range claims {
		isProgram := c.Kind == manifests.Image || c.Kind == manifests.Release
		if !isProgram || !c.IsActive() || c.Version().File == nil || c.Permission.Strength == claim.User {
			continue
		}
		for _, product := range productsIn(c) {
			key := family{c.Home().Path, product}
			if versions[key] == nil {
				versions[key] = map[string]bool{}
			}
			members[key], versions[key][c.Tag] = append(members[key], c), true
		}
	}
	files := map[string]bool{}
	for key := range members {
		if len(versions[key]) >= minParts {
			files[key.file] = true
		} else {
			delete(members, key)
		}
	}
	if len(files) == 0 {
		return nil
	}
	for _, commit := range facts.Project.Commits() {
		for _, file := range commit.Paths {
			if !files[file] {
				continue
			}
			for _, product := range releasedBy(commit) {
				parts = append(parts, members[family{file, product}]...)
				delete(members, family{file, product})
			}
		}
	}
	return parts
}

// releasedBy returns the names that a commit's subject gives a version, in lower case.
func releasedBy(commit *history.Commit) (products []string) {
	for _, match := range productRelease.FindAllStringSubmatch(commit.Subject, -1) {
		products = append(products, strings.ToLower(match[1]))
	}
	return products
}

// productOf returns the product for whose release a bump was made, if that is not the claim's own.
func productOf(c *claim.Claim, bump history.Bump) string {
	subject, line := bump.Commit.Subject, version.Parse(bump.To).Line(2)
	if strings.Contains(subject, version.FirstNumber(bump.To)) || line != "" && strings.Contains(subject, line) {
		return ""
	}
	for _, product := range releasedBy(bump.Commit) {
		if slices.Contains(productsIn(c), product) && product != naming.Squash(imagename.Short(c.Upstream)) {
			return product
		}
	}
	return ""
}

// doubtParts speaks against a version that last moved for a product's release, and never by itself.
// That must have happened twice, or to several parts at once.
func doubtParts(claims []*claim.Claim, log history.Log) {
	trails, moved := map[*claim.Claim][]history.Bump{}, map[*history.Commit]map[string]bool{}
	for _, c := range claims {
		bumps := bumpsOf(c, log)
		if len(bumps) == 0 || productOf(c, bumps[0]) == "" || slices.ContainsFunc(bumps, isByItself) {
			continue
		}
		if moved[bumps[0].Commit] == nil {
			moved[bumps[0].Commit] = map[string]bool{}
		}
		trails[c], moved[bumps[0].Commit][c.Tag] = bumps, true
	}
	for c, bumps := range trails {
		last := bumps[0]
		isRepeated := len(bumps) > 1 && productOf(c, bumps[1]) == productOf(c, last)
		if isRepeated || len(moved[last.Commit]) >= minParts {
			c.Doubt(claim.History, reason.PartOf.With(productOf(c, last), last.Commit.Subject))
			weigh(c)
		}
	}
}
