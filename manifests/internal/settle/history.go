package settle

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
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
		if len(bumps) > 0 && showsUpkeep(c, bumps[0], facts.Roles) {
			c.Permit(claim.History, reason.KeptUp.With(bumps[0].From, bumps[0].Commit.Subject))
			weigh(c)
		}
	}
}

// showsUpkeep tells whether a line's last bump answers the doubts about it.
func showsUpkeep(c *claim.Claim, bump history.Bump, roles *role.Map) bool {
	isDoubted := func(why reason.Reason) bool {
		return slices.ContainsFunc(c.Doubts, func(doubt claim.Evidence) bool { return doubt.Reason.Is(why) })
	}
	// The bump that set a held version does not say that it should go on.
	if isDoubted(reason.HeldByComment) || isDoubted(reason.EarlierVersion) {
		return false
	}
	if isDoubted(reason.OwnImage) && !adoptsPublished(bump, c) {
		return false
	}
	// Any bump shows that an example or an old line is kept up, or a chart's output whose chart is not in
	// the tree. Any other copy changes with each refresh, so the last bump must have been of this version alone.
	hasNoOtherSource := c.Role == claim.Example || roles.Of(c.Home().Path).Chart != ""
	isOnlyDoubtedByName := c.Role == claim.Source && !c.Skip.Is(reason.Copied)
	return hasNoOtherSource || isOnlyDoubtedByName || isByItself(bump)
}

var (
	releaseWord = regexp.MustCompile(`(?i)releas|prepar|\bversion|\bcut\b`)
	releaseFile = regexp.MustCompile(`(?i)(?:^|/)(?:version|tag|changelog|chart\.yaml|package\.json)[^/]*$`)
	otherBot    = regexp.MustCompile(`(?i)bot\b|\bci\b|actions`)
)

// adoptsPublished tells whether a person took up one of the project's own images after it was published,
// as they would another project's. A release stamps its images, and a change to a build comes with its new tag.
func adoptsPublished(bump history.Bump, c *claim.Claim) bool {
	commit, name := bump.Commit, imagename.Short(c.Upstream)
	makesImage := func(file string) bool {
		isInBuild := slices.Contains(strings.Split(path.Dir(file), "/"), name) && naming.RoleOf(file) != naming.Manifest && naming.RoleOf(file) != naming.Prose
		return isInBuild || releaseFile.MatchString(file)
	}
	isStamp := releaseWord.MatchString(commit.Subject) || otherBot.MatchString(commit.Author) && !isUpdateBot(commit.Author)
	return bump.IsAlone() && !isStamp && !slices.ContainsFunc(commit.Paths, makesImage)
}

func isUpdateBot(author string) bool {
	return naming.ContainsAny(strings.ToLower(author), "renovate", "dependabot", "bumper")
}

func isByItself(bump history.Bump) bool {
	isOtherVersion := func(line history.NewLine) bool {
		return line.Text != line.Old.Text && !strings.Contains(line.Text, version.FirstNumber(bump.To))
	}
	return bump.IsAlone() && bump.Commit.Changed <= maxFilesByHand && !slices.ContainsFunc(bump.Added, isOtherVersion)
}
