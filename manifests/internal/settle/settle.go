// Package settle decides what the claims of a tree come to. It is pure, and it deletes nothing:
// each claim ends in one list of the Verdict.
package settle

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/link"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Facts are what the decision rests on.
type Facts struct {
	Files []claim.Findings
	// Tree is asked only about its paths.
	Tree    *source.Tree
	Roles   *role.Map
	Project role.Project
	// Follow has globs of the files and upstreams that the user wants bumped, whoever they seem to belong to.
	Follow []string
	// History is called at most once. It is nil if the project has no Commits.
	History func(history.Query) history.Log
	// Tags asks the upstreams that are guessed from the tree. It is called at most once, and is nil offline.
	Tags func([]manifests.Address) map[manifests.Address]manifests.Listing
}

// Verdict has each claim once.
type Verdict struct {
	// Pins are proposed, unless they are skipped or unresolved.
	Pins []claim.Claim
	// Followers name the release of a pin, and move with it.
	Followers []Follower
	// Companions state a pin's version too. The search for companions decides whether they move.
	Companions []Follower
	// Untracked are versions whose upstream nothing names.
	Untracked []claim.Claim
	// Aside are skipped versions that are no pins: nothing names their upstream, or they seem to be of something else.
	Aside []*claim.Claim
	// Losers gave way to another claim on their place.
	Losers []Loser
}

// Follower is a version that a program or a name suggests, and that is a pin's too.
type Follower struct {
	*claim.Claim
	// Of is the upstream of that pin.
	Of string
}

// Loser is a claim that another one overruled.
type Loser struct {
	*claim.Claim
	Why reason.Reason
}

// Decide settles the claims on each place, and weighs the evidence on those that stand.
func Decide(facts Facts) Verdict {
	var d decision
	claims := d.completed(facts.Files)
	holdToNamedLines(claims)
	doubtOlderFiles(claims)
	holdToMatrix(claims)
	doubtNamedReleases(claims)
	for _, c := range claims {
		doubtByPlace(c, facts.Roles)
		doubtByWords(c)
		permitByUser(c, facts.Follow)
		weigh(c)
	}
	claims, aside := setAside(d.withoutRepeats(d.withoutNamespaces(claims)))
	doubtTables(claims)
	holdToRows(claims)
	permitBySource(claims)
	// What follows one of the project's own images is no pin either.
	leaderOf := followersAmong(claims)
	products := productsOf(claims, facts)
	for _, c := range claims {
		products.doubt(c)
		weigh(c)
	}
	undecided := slices.DeleteFunc(slices.Concat(claims, aside), func(c *claim.Claim) bool { return leaderOf[c] != "" })
	guesses := guessUpstreams(undecided, facts, products)
	weighHistory(undecided, facts)
	guesses.choose(facts)
	claims = append(claims, d.permittedAmong(aside)...)
	markMovingAlong(claims, facts.Roles)
	shareVariables(claims)
	d.record(claims, leaderOf)
	return d.Verdict
}

// completed returns the claims that stand in their own files, with what other files say of them.
func (d *decision) completed(files []claim.Findings) (claims []*claim.Claim) {
	for _, found := range files {
		found.Claims = slices.Clone(found.Claims)
		standing := d.inFile(found)
		holdToDeclaredLines(standing)
		markBuildVersions(standing, found.Built)
		doubtInsideCopies(standing, found.Copies)
		claims = append(claims, standing...)
	}
	claims = d.withoutTemplateRepeats(claims)
	link.Complete(claims, files)
	return d.keep(claims, func(c *claim.Claim) (why reason.Reason) {
		if c.Inherits && c.Kind == "" && c.Slot == "" {
			why = reason.NoPatch
		}
		return why
	})
}

// permittedAmong returns the claims that history took back from those set aside, and records the rest.
func (d *decision) permittedAmong(aside []*claim.Claim) (permitted []*claim.Claim) {
	for _, c := range aside {
		switch {
		case c.IsActive():
			permitted = append(permitted, c)
		case c.IsDoubted(reason.PlainKey):
			d.Losers = append(d.Losers, Loser{c, reason.OnlyNumbers})
		default:
			d.Aside = append(d.Aside, c)
		}
	}
	return permitted
}

// record puts each claim in its list of the verdict.
func (d *decision) record(claims []*claim.Claim, leaderOf map[*claim.Claim]string) {
	d.Pins = make([]claim.Claim, 0, len(claims))
	for _, c := range claims {
		isOnlyNumbers := c.Kind == "" && len(c.Candidates) == 0 && c.IsDoubted(reason.PlainKey)
		switch leader := leaderOf[c]; {
		case leader != "" && c.Kind == manifests.Release && !c.Skip.IsSet():
			d.Followers = append(d.Followers, Follower{c, leader})
		case leader != "":
			d.Companions = append(d.Companions, Follower{c, leader})
		case isOnlyNumbers:
			d.Losers = append(d.Losers, Loser{c, reason.OnlyNumbers})
		case c.Kind != "":
			d.Pins = append(d.Pins, *c)
		case c.Skip.IsSet():
			d.Aside = append(d.Aside, c)
		default:
			d.Untracked = append(d.Untracked, *c)
		}
	}
}

// Undisputed returns the claims of one file that no other claim of that file overrules.
func Undisputed(found claim.Findings) []*claim.Claim { return new(decision).inFile(found) }

// Likely returns the claims of one file that will be proposed, unless another file says otherwise.
func Likely(found claim.Findings, tree *source.Tree) (likely []*claim.Claim) {
	roles := role.NewMap(tree, []claim.Findings{found}, role.Project{})
	for _, undisputed := range Undisputed(found) {
		c := *undisputed
		doubtByPlace(&c, roles)
		if weigh(&c); c.IsActive() && !c.IsDerived && c.ChartSource == nil {
			likely = append(likely, &c)
		}
	}
	return likely
}

type decision struct{ Verdict }

// setAside parts off the versions that only a name speaks for, where the name also speaks against them.
func setAside(claims []*claim.Claim) (kept, aside []*claim.Claim) {
	for _, c := range claims {
		isOfOtherMeaning := slices.ContainsFunc([]reason.Reason{reason.Bound, reason.Specification, reason.Metadata, reason.LibraryVersion}, c.Skip.Is)
		if isOfOtherMeaning || c.Kind == "" && c.Skip.IsSet() && c.By.Basis > claim.ByName {
			aside = append(aside, c)
		} else {
			kept = append(kept, c)
		}
	}
	return kept, aside
}

// keep returns the claims that have no reason to lose, and records the others.
func (d *decision) keep(claims []*claim.Claim, loses func(*claim.Claim) reason.Reason) []*claim.Claim {
	kept := make([]*claim.Claim, 0, len(claims))
	for _, c := range claims {
		if why := loses(c); why.IsSet() {
			d.Losers = append(d.Losers, Loser{c, why})
		} else {
			kept = append(kept, c)
		}
	}
	return kept
}
