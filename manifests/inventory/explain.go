package inventory

import (
	"reflect"
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// ClaimsAt returns the claims that stand on a line, or whose version is written there. Those that
// were overruled come last. Where there is none, it says why.
func (inv *Inventory) ClaimsAt(file string, line int) (claims []manifests.Claim, whyNone string) {
	add := func(c *claim.Claim, verdict manifests.Verdict, why reason.Reason) {
		version := c.Version()
		standsHere := c.File.Path == file && c.Line().Number == line
		isWrittenHere := version.File != nil && version.File.Path == file && version.File.LineAt(version.Offset).Number == line
		if standsHere || isWrittenHere {
			claims = append(claims, publicClaim(c, verdict, why))
		}
	}
	for i := range inv.scanned.Pins {
		switch pin := &inv.scanned.Pins[i]; {
		case pin.Unresolved.IsSet():
			add(pin, manifests.Unresolved, pin.Unresolved)
		case pin.MovesAlong:
			add(pin, manifests.Following, reason.Follows.With(pin.Upstream))
		case pin.Skip.IsSet():
			add(pin, manifests.Skipped, pin.Skip)
		default:
			add(pin, manifests.Proposed, reason.Reason{})
		}
	}
	for _, follower := range slices.Concat(inv.scanned.Followers, inv.scanned.Companions) {
		add(follower.Claim, manifests.Following, reason.Follows.With(follower.Of))
	}
	for i := range inv.scanned.Untracked {
		add(&inv.scanned.Untracked[i], manifests.NoUpstream, whyUntracked(&inv.scanned.Untracked[i]))
	}
	for _, c := range inv.scanned.Aside {
		add(c, manifests.Skipped, c.Skip)
	}
	for _, loser := range inv.scanned.Losers {
		add(loser.Claim, manifests.Overruled, loser.Why)
	}
	if len(claims) == 0 {
		return nil, inv.whyNoClaim(file, line)
	}
	// A value that is used twice gives the same claim twice.
	return slices.CompactFunc(claims, func(a, b manifests.Claim) bool { return reflect.DeepEqual(a, b) }), ""
}

func (inv *Inventory) whyNoClaim(name string, line int) string {
	switch file, _ := inv.tree.Read(name); {
	case !inv.tree.Has(name):
		return "The file is not read: it is excluded, vendored, ignored by git, a link or bumper's own."
	case file == nil:
		return "The file is not read: it is not text, or it is too large."
	case line > file.LineCount():
		return "The file ends before this line."
	case !naming.IsLive(name):
		return "Documentation, changelogs and locks hold no pins."
	}
	return "No extractor sees a version on this line."
}

func publicClaim(c *claim.Claim, verdict manifests.Verdict, why reason.Reason) manifests.Claim {
	public := manifests.Claim{
		FoundBy: c.By.Name, Kind: c.Kind, Upstream: c.Upstream, Tag: c.Tag, File: c.File.Path, Line: c.Line().Number,
		Verdict: verdict, Why: why.String(), Remedy: why.Remedy(),
	}
	if verdict == manifests.Proposed {
		public.Remedy = reason.ToIgnore
	}
	add := func(isFor bool, strength claim.Strength, text string) {
		public.Evidence = append(public.Evidence, manifests.Evidence{IsFor: isFor, Source: strength.String(), Text: text})
	}
	add(true, c.By.Basis.Strength(), c.By.Basis.String())
	if variable := c.Variable(); variable != "" {
		add(true, claim.Tree, "the version comes from "+variable)
	}
	if len(c.Candidates) > 0 && c.Kind != "" {
		add(true, claim.Tree, "the tree has this address, which fits the name "+c.ByName)
	}
	if c.IsGuess && c.Kind != "" {
		add(false, claim.Name, "the upstream is a guess, which holds only if it has this version")
	}
	if c.Permission.Reason.IsSet() {
		add(true, c.Permission.Strength, c.Permission.Reason.String())
	}
	for _, doubt := range c.Doubts {
		add(false, doubt.Strength, doubt.Reason.String())
	}
	return public
}
