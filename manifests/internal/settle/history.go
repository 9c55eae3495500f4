package settle

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/words"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry/imagename"
)

const (
	// A commit to more files than maxFilesOfWork only swept an example along, unless it did nothing but bump.
	maxFilesOfWork, maxFilesOfBump = 10, 30
	// upkeepLasts is how long a bump speaks for an old release line or an own image. Few lines get patches for longer.
	upkeepLasts = 15 * 30 * 24 * time.Hour
)

// weighHistory lets what the maintainers did overrule what a file's name or place suggests, and tell
// which versions only follow another. Where there is no history, the rest of the evidence stands.
func weighHistory(claims []*claim.Claim, facts Facts) {
	if facts.History == nil {
		return
	}
	doubted := slices.DeleteFunc(slices.Clone(claims), func(c *claim.Claim) bool { return !mayBeKeptUp(c) })
	parts := possibleParts(claims, facts)
	files, ifByHand := map[string]bool{}, map[string]bool{}
	for _, c := range slices.Concat(doubted, parts) {
		if isOutputOrData(c) && !c.IsActive() {
			ifByHand[c.Home().Path] = true
		} else {
			files[c.Home().Path] = true
		}
	}
	if len(files)+len(ifByHand) == 0 {
		return
	}
	log := facts.History(history.Query{Files: slices.Sorted(maps.Keys(files)), IfEditedByHand: slices.Sorted(maps.Keys(ifByHand)), ListsCommits: true})
	doubtParts(parts, log)
	for _, c := range doubted {
		permitByHistory(c, log, facts)
		weigh(c)
	}
}

// mayBeKeptUp tells a skipped claim whose every doubt history could answer.
func mayBeKeptUp(c *claim.Claim) bool {
	hasVersion := c.Version().File != nil && strings.ContainsAny(c.Tag, "0123456789")
	couldBeBumped := hasVersion && (c.Kind != "" || len(c.Candidates) > 0) && !c.Unresolved.IsSet()
	return couldBeBumped && c.Skip.IsSet() && !c.SkipWith(claim.History).IsSet()
}

func bumpsOf(c *claim.Claim, log history.Log) []history.Bump {
	version := c.Version()
	return log.Trail(version.File.Path, version.File.LineAt(version.Offset).Number).Bumps(version.Text)
}

func permitByHistory(c *claim.Claim, log history.Log, facts Facts) {
	bumps := bumpsOf(c, log)
	if len(bumps) == 0 || !showsUpkeep(c, bumps, facts) {
		return
	}
	mayBeAbandoned := isOld(c) || slices.ContainsFunc([]reason.Reason{reason.OlderLine, reason.OlderRow, reason.OwnImage}, c.IsDoubted)
	if mayBeAbandoned && !isRecent(bumps[0], log) {
		return
	}
	if isOld(c) {
		holdToOwnLine(c)
	}
	c.Permit(claim.History, reason.KeptUp.With(bumps[0].From, bumps[0].Commit.Subject))
}

// isRecent goes by the newest commit and not by the clock, so that one commit always has one verdict.
func isRecent(bump history.Bump, log history.Log) bool {
	return bump.Commit.ID == "" || log.Commits[0].Time.Sub(bump.Commit.Time) <= upkeepLasts
}

// isOld tells a version that stands beside a newer one on purpose.
func isOld(c *claim.Claim) bool {
	return c.IsDoubted(reason.EarlierVersion) || c.IsDoubted(reason.InTable)
}

// isOutputOrData tells the files of which a tree may have thousands, and which mostly change with some other file.
func isOutputOrData(c *claim.Claim) bool {
	return slices.ContainsFunc(c.Doubts, func(doubt claim.Evidence) bool {
		return doubt.Strength == claim.Tree && (doubt.Reason.Is(reason.Generated) || doubt.Reason.Is(reason.TestData))
	})
}

// showsUpkeep tells whether a line's bumps, the last first, answer each of the doubts about it.
func showsUpkeep(c *claim.Claim, bumps []history.Bump, facts Facts) bool {
	last := bumps[0]
	switch {
	case c.IsDoubted(reason.HeldByComment):
		return false // the bump that set a held version does not say that it should go on
	case isOld(c) && version.Parse(last.From).Line(2) != version.Parse(last.To).Line(2):
		return false // it is old on purpose, and at most takes its line's patches
	case c.IsDoubted(reason.Bound) && (slices.ContainsFunc(naming.Words(c.ByName), words.Earlier.Has) || !isHabit(bumps)):
		return false
	case c.IsDoubted(reason.OwnImage) && !adoptsPublished(last, c), isOutputOrData(c) && !hasNoSource(last, facts):
		return false
	case isOutputOrData(c):
		return true
	case c.IsDoubted(reason.PlainKey), c.IsDoubted(reason.Metadata):
		return isByItself(last)
	}
	// Any bump shows that an old line is kept up, and any but a sweep that an example is, or a chart's output whose
	// chart is not in the tree. Any other copy changes with each refresh, so the last bump must have been of this version alone.
	isRendered := facts.Roles.Of(c.Home().Path).Chart != "" && !facts.Tree.IsOnTheSide(c.Home().Path)
	isSweep := last.Commit.Changed > maxFilesOfBump || last.Commit.Changed > maxFilesOfWork && !last.IsAlone()
	hasNoOtherSource := isRendered || c.Role == claim.Example && !isSweep
	isOnlyDoubtedByName := c.Role == claim.Source && !c.Skip.Is(reason.Copied)
	return hasNoOtherSource || isOnlyDoubtedByName || isByItself(last)
}

// isHabit is true where the last two bumps were of this version alone. A limit is raised once in a while, with other work.
func isHabit(bumps []history.Bump) bool {
	return len(bumps) > 1 && isByItself(bumps[0]) && isByItself(bumps[1])
}

// hasNoSource tells whether a person bumped a line of output or of test data, and no source file with it.
// Such a line follows nothing else in the tree. One that another bot writes has a tool of its own.
func hasNoSource(bump history.Bump, facts Facts) bool {
	isSource := func(file string) bool {
		return naming.IsLive(file) && facts.Roles.Of(file).Role == claim.Source && !naming.Frozen(file).IsSet()
	}
	return bump.IsAlone() && bump.Commit.Changed <= history.MaxFilesByHand && !isOtherBot(bump.Commit.Author) && !slices.ContainsFunc(bump.Commit.Paths, isSource)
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
	isStamp := releaseWord.MatchString(commit.Subject) || isOtherBot(commit.Author)
	return bump.IsAlone() && !isStamp && !slices.ContainsFunc(commit.Paths, makesImage)
}

func isOtherBot(author string) bool {
	return otherBot.MatchString(author) && !naming.ContainsAny(strings.ToLower(author), "renovate", "dependabot", "bumper")
}

func isByItself(bump history.Bump) bool {
	isOtherVersion := func(line history.NewLine) bool {
		return line.Text != line.Old.Text && !strings.Contains(line.Text, version.FirstNumber(bump.To))
	}
	return bump.IsAlone() && bump.Commit.Changed <= history.MaxFilesByHand && !slices.ContainsFunc(bump.Added, isOtherVersion)
}
