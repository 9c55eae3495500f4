package settle

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/address"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
)

const (
	// maxCandidates is how many addresses one name may fit before it says nothing.
	maxCandidates = 6
	// MaxGuesses bounds the upstreams that one scan asks for their tags.
	MaxGuesses = 100
)

// guesses has the addresses that each version with no upstream may be of.
type guesses struct {
	claims  []*claim.Claim
	matches map[*claim.Claim][]address.Match
}

// guessUpstreams matches the names of the claims that have no upstream with the tree's addresses.
func guessUpstreams(claims []*claim.Claim, facts Facts, own products) guesses {
	g, book := guesses{matches: map[*claim.Claim][]address.Match{}}, sync.OnceValue(func() *address.Book { return address.NewBook(facts.Files) })
	for _, c := range claims {
		if c.Kind != "" || c.By.Basis != claim.ByName {
			continue
		}
		matches := book().Matches(c.ByName, c.PrefixWords, c.IsAmongCharts)
		if isCommonVersion(c.Tag) || len(matches) > maxCandidates {
			matches = slices.DeleteFunc(matches, func(m address.Match) bool { return !m.IsWhole })
		}
		if len(matches) == 0 || len(matches) > maxCandidates {
			continue
		}
		for _, m := range matches {
			c.Candidates = append(c.Candidates, m.Address)
			doubtCandidate(c, m, facts, own)
		}
		weigh(c)
		g.claims, g.matches[c] = append(g.claims, c), matches
	}
	return g
}

// isCommonVersion tells one such as 1.0.0. Many projects have had it, so it is no evidence of any.
func isCommonVersion(tag string) bool {
	return strings.Count(tag, ".") < 2 || strings.HasSuffix(tag, ".0.0") || slices.Contains([]string{"0.1.0", "0.0.1"}, version.Bare(tag))
}

func doubtCandidate(c *claim.Claim, m address.Match, facts Facts, own products) {
	switch {
	case m.IsWhole && (m.Kind == manifests.Image && own.hasImage(m.Upstream) || m.Kind == manifests.Release && own.hasRelease(m.Upstream)):
		c.Doubt(claim.Tree, reason.OwnVersion)
	case facts.Project.Libraries[strings.ToLower(m.Upstream)] == version.Bare(c.Tag):
		c.Doubt(claim.Tree, reason.RequiredByModule)
	}
}

// choose gives each claim that nothing speaks against the one upstream that has its version.
func (g guesses) choose(facts Facts) {
	var claims []*claim.Claim
	for _, c := range g.claims {
		switch {
		case !c.IsActive() && !g.matches[c][0].IsWhole:
			c.Candidates = nil // too little speaks for it to be worth a word
		case !c.IsActive():
		case facts.Tags == nil:
			chooseUnasked(c, g.matches[c])
		default:
			claims = append(claims, c)
		}
	}
	if len(claims) == 0 {
		return
	}
	listings := facts.Tags(withinBound(claims))
	for _, c := range claims {
		chooseAnswered(c, listings)
	}
}

func chooseAnswered(c *claim.Claim, listings map[manifests.Address]manifests.Listing) {
	if c.IsUnconfirmed = slices.ContainsFunc(c.Candidates, func(a manifests.Address) bool { return !listings[a].IsAnswered }); c.IsUnconfirmed {
		return
	}
	c.Candidates = slices.DeleteFunc(c.Candidates, func(a manifests.Address) bool {
		_, hasVersion := tagPrefixIn(listings[a].Tags, a, c.Tag)
		return !hasVersion
	})
	if len(c.Candidates) == 1 {
		c.SetGuess(c.Candidates[0])
		if prefix, _ := tagPrefixIn(listings[c.Candidates[0]].Tags, c.Candidates[0], c.Tag); prefix != "" {
			c.SetRelease(c.Upstream, prefix)
		}
	}
}

// tagPrefixIn finds a version among an upstream's tags. Only an image's must be spelled alike, and a
// release's may follow the project's name, as in jq-1.7.1.
func tagPrefixIn(tags []string, a manifests.Address, tag string) (prefix string, isFound bool) {
	has := func(prefix string) bool {
		return slices.Contains(tags, prefix+tag) || a.Kind != manifests.Image && slices.Contains(tags, prefix+version.ToggleV(tag))
	}
	if name := path.Base(a.Upstream) + "-"; !has("") && a.Kind == manifests.Release && has(name) {
		return name, true
	}
	return "", has("")
}

// chooseUnasked takes the one address whose whole name fits. It is still a guess, which a lookup must confirm before a proposal.
func chooseUnasked(c *claim.Claim, matches []address.Match) {
	isOnlyWhole := matches[0].IsWhole && (len(matches) == 1 || !matches[1].IsWhole)
	if isOnlyWhole && strings.Count(c.Tag, ".") >= 2 {
		c.SetGuess(matches[0].Address)
	}
}

// withinBound returns the addresses to ask, those of the claims with the fewest first.
func withinBound(claims []*claim.Claim) (asked []manifests.Address) {
	byCount := func(a, b *claim.Claim) int { return len(a.Candidates) - len(b.Candidates) }
	for _, c := range slices.SortedStableFunc(slices.Values(claims), byCount) {
		for _, a := range c.Candidates {
			if len(asked) < MaxGuesses && !slices.Contains(asked, a) {
				asked = append(asked, a)
			}
		}
	}
	return asked
}
