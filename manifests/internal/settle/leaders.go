package settle

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

// release is a name that people give an upstream, and the numbers of one of its versions.
type release struct{ name, numbers string }

// leaders are the proposed claims that others may follow.
type leaders struct {
	byRelease map[release]*claim.Claim
	// byBuildTag has those whose tag has a date or a hash, and so is no other upstream's.
	byBuildTag map[string]*claim.Claim
}

// followersAmong returns, for each claim that only follows another, the upstream of that one.
func followersAmong(claims []*claim.Claim) map[*claim.Claim]string {
	leaders, followers := leadersAmong(claims), map[*claim.Claim]string{}
	for _, c := range claims {
		if leader := leaders.of(c); leader != "" {
			followers[c] = leader
		}
	}
	return followers
}

func leadersAmong(claims []*claim.Claim) leaders {
	found := leaders{map[release]*claim.Claim{}, map[string]*claim.Claim{}}
	for _, c := range claims {
		if c.Kind == "" || c.Kind == manifests.Action || c.Range != "" || !c.IsActive() {
			continue
		}
		if c.ByName == "" && imagename.IsBuildTag(c.Tag) {
			found.byBuildTag[c.Tag] = c
		}
		for _, name := range namesOf(c) {
			key := release{name, version.FirstNumber(c.Tag)}
			if found.byRelease[key] == nil || precedence(c) < precedence(found.byRelease[key]) {
				found.byRelease[key] = c
			}
		}
	}
	return found
}

// precedence is lower for the better leader. An image leads before a chart, and a chart before
// a release. Then a release with a v leads, and an image that more than its name speaks of.
func precedence(c *claim.Claim) int {
	place := 2 * slices.Index([]manifests.Kind{manifests.Image, manifests.Chart, manifests.Release}, c.Kind)
	lacksV := c.Kind == manifests.Release && !strings.HasPrefix(c.Tag, "v")
	isOnlyNamed := c.Kind == manifests.Image && c.ByName != ""
	if lacksV || isOnlyNamed {
		place++
	}
	// What a workflow installs repeats the project's own list of tools.
	if c.Kind == manifests.Release && strings.HasPrefix(c.File.Path, ".github/") {
		place += 2
	}
	return place
}

func namesOf(c *claim.Claim) []string {
	if c.Kind == "" {
		return []string{naming.Owner(c.ByName)}
	}
	if c.Name != "" && (c.IsApart || c.TagPrefix != "") {
		return []string{naming.Owner(c.Name)}
	}
	names := naming.ImageNames(c.Upstream, func(string) bool { return c.Kind == manifests.Release })
	if component := known.At(c.Upstream, ""); component != nil {
		names = append(names, naming.Owner(component.Names[0]))
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// of returns the upstream whose pins a derived claim only follows, or "".
func (l leaders) of(c *claim.Claim) string {
	if !c.IsDerived || c.Kind == manifests.Action || c.Range != "" {
		return ""
	}
	if leader := l.byBuildTag[c.Tag]; leader != nil && c.ByName != "" {
		return leader.Upstream
	}
	if c.Skip.Is(reason.Ignored) || c.Skip.Is(reason.InTable) {
		return ""
	}
	for _, name := range namesOf(c) {
		if leader := l.byRelease[release{name, version.FirstNumber(c.Tag)}]; leader != nil && follows(c, leader) {
			return leader.Upstream
		}
	}
	return ""
}

// follows takes two claims that share a name and their numbers.
func follows(c, leader *claim.Claim) bool {
	sharesImageName := imagename.Short(leader.Upstream) == imagename.Short(c.Upstream)
	switch {
	case c.Kind == "" || !c.IsActive():
		return c.Kind != manifests.Image || sharesImageName
	case c.Kind == manifests.Release:
		return releaseFollows(c, leader)
	case c.Kind != manifests.Image:
		return false
	case c.ByName != "" && leader.ByName == "":
		return true
	}
	mayBeOnAnyRegistry := c.LacksRegistry() && c.Digest == ""
	isOnKnownRegistry := leader.Kind == manifests.Image && !leader.IsGuess && leader.Upstream != c.Upstream
	return sharesImageName && mayBeOnAnyRegistry && isOnKnownRegistry
}

func releaseFollows(c, leader *claim.Claim) bool {
	own, led := version.Bare(c.Tag), version.Bare(leader.Tag)
	if hasOwnSuffix := own != version.FirstNumber(c.Tag) && strings.ReplaceAll(own, "+", "-") != led; hasOwnSuffix {
		return false // the suffix would stay as it is
	}
	differsOnlyInV := leader.Upstream == c.Upstream && leader.Tag != c.Tag && led == own
	return leader.Kind != manifests.Release || differsOnlyInV
}
