package settle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
)

// ownNumbers are a tag's first that belong to no word: 16.3 in ubi8-16.3-1.
var ownNumbers = regexp.MustCompile(`(?:^|[-_])v?0*(\d+)(?:\.0*(\d+))?`)

// holdToDeclaredLines constrains the claims of one file whose entries say which release line they are for.
func holdToDeclaredLines(claims []*claim.Claim) {
	forClusters := map[string][]*claim.Claim{}
	for _, c := range claims {
		switch {
		case c.Serves == nil || c.Constraint != "":
		case c.Serves.Major == "":
			forClusters[c.Upstream] = append(forClusters[c.Upstream], c)
		default:
			if numbers := ownNumbers.FindStringSubmatch(c.Tag); numbers != nil && numbers[1] == c.Serves.Major {
				c.Constraint = c.Serves.Major + ".x"
			}
		}
	}
	for _, entries := range forClusters {
		for _, c := range entries {
			if !servesNewestClusters(c, entries) {
				holdToOwnLine(c)
			}
		}
	}
}

// servesNewestClusters tells the one entry of a list that goes on to new lines.
func servesNewestClusters(c *claim.Claim, entries []*claim.Claim) bool {
	return !c.Serves.IsBounded && !slices.ContainsFunc(entries, func(other *claim.Claim) bool {
		isForNewer, isForOlder := other.Serves.Minor > c.Serves.Minor, other.Serves.Minor < c.Serves.Minor
		return other.Tag != c.Tag && (isForNewer || isForOlder && !c.Serves.IsOpen)
	})
}

// lineInPath is two numbers in the name of a file or a folder, with no third.
var lineInPath = regexp.MustCompile(`(?:^|[^\d.])(\d+)[._-](\d+)(?:\.x)?(?:$|[^\d.]|\.\D)`)

// holdToNamedLines keeps each version to the release line that its file or its folder is named for.
// Where there is a file for each line, the older ones seem to be kept as they were.
func holdToNamedLines(claims []*claim.Claim) {
	type series struct{ path, upstream string }
	seriesOf := func(c *claim.Claim) series { return series{withoutDigits(c.Home().Path), c.Upstream} }
	var held []*claim.Claim
	newest := map[series]version.Tag{}
	for _, c := range claims {
		if line := namedLine(c); line != "" && c.Constraint == "" {
			c.Constraint, held = line+".x", append(held, c)
			if known, has := newest[seriesOf(c)]; !has || version.Compare(version.Parse(line), known) > 0 {
				newest[seriesOf(c)] = version.Parse(line)
			}
		}
	}
	for _, c := range held {
		if line := strings.TrimSuffix(c.Constraint, ".x"); line != newest[seriesOf(c)].String() {
			c.Doubt(claim.Name, reason.OlderLine.With(line))
		}
	}
}

// namedLine returns the first two numbers of a version if its path has them, or "".
func namedLine(c *claim.Claim) string {
	if !strings.ContainsAny(c.Home().Path, "0123456789") {
		return ""
	}
	for _, line := range lineInPath.FindAllStringSubmatch(c.Home().Path, -1) {
		if numbers := ownNumbers.FindStringSubmatch(c.Tag); numbers != nil && numbers[1] == line[1] && numbers[2] == line[2] {
			return line[1] + "." + line[2]
		}
	}
	return ""
}
