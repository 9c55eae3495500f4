package settle

import (
	"maps"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
)

// maxFilesByHand is the most files that a commit changes which bumps one version by hand.
const maxFilesByHand = 3

// permitByHistory lets what the maintainers did overrule what a file's name or place suggests.
// Where there is no history, the doubts stand.
func permitByHistory(claims []*claim.Claim, facts Facts) {
	var doubted []*claim.Claim
	files := map[string]bool{}
	for _, c := range claims {
		hasVersion := c.Version().File != nil && strings.ContainsAny(c.Tag, "0123456789")
		couldBeBumped := hasVersion && c.Kind != "" && !c.Unresolved.IsSet()
		if couldBeBumped && c.Skip.IsSet() && !c.SkipWith(claim.History).IsSet() {
			doubted, files[c.Home().Path] = append(doubted, c), true
		}
	}
	if len(doubted) == 0 || facts.History == nil {
		return
	}
	log := facts.History(slices.Sorted(maps.Keys(files)))
	for _, c := range doubted {
		version := c.Version()
		bumps := log.Trail(version.File.Path, version.File.LineAt(version.Offset).Number).Bumps(version.Text)
		// Any bump shows that an example or an old line is kept up, or a chart's output whose chart is not in
		// the tree. Any other copy changes with each refresh, so the last bump must have been of this version alone.
		hasNoOtherSource := c.Role == claim.Example || c.Skip.Is(reason.OlderLine) || facts.Roles.Of(version.File.Path).Chart != ""
		if len(bumps) > 0 && (hasNoOtherSource || isByItself(bumps[0])) {
			c.Permit(claim.History, reason.KeptUp.With(bumps[0].From, bumps[0].Commit.Subject))
			weigh(c)
		}
	}
}

func isByItself(bump history.Bump) bool {
	isOtherVersion := func(line history.NewLine) bool {
		return line.Text != line.Old.Text && !strings.Contains(line.Text, version.FirstNumber(bump.To))
	}
	return bump.IsAlone() && bump.Commit.Changed <= maxFilesByHand && !slices.ContainsFunc(bump.Added, isOtherVersion)
}
