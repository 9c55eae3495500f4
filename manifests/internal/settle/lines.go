package settle

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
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

// doubtOlderFiles speaks against the older of a series of files with one for each line of something else,
// such as v1.29.yaml. Only the newest four are taken to be supported.
func doubtOlderFiles(claims []*claim.Claim) {
	lines := map[string][]string{}
	lineOf := func(c *claim.Claim) string {
		name := path.Base(c.Home().Path)
		if !strings.ContainsAny(name, "0123456789") {
			return ""
		}
		// Without a dot the numbers may as well count machines, as in rack-1-2.yaml.
		if line := lineInPath.FindStringSubmatch(name); line != nil && (c.ByName != "" || strings.Contains(name, line[1]+"."+line[2])) {
			return line[1] + "." + line[2]
		}
		return ""
	}
	for _, c := range claims {
		if series, line := withoutDigits(c.Home().Path), lineOf(c); line != "" && !slices.Contains(lines[series], line) {
			lines[series] = append(lines[series], line)
		}
	}
	for _, c := range claims {
		if line := lineOf(c); line != "" && isPastLine(line, lines[withoutDigits(c.Home().Path)]) {
			c.Doubt(claim.Name, reason.OlderLine.With(line))
		}
	}
}

// doubtNamedReleases speaks against a file that is named for a release which it states, such as mesh-v3.26.1.yaml.
// The next release gets a file of its own.
func doubtNamedReleases(claims []*claim.Claim) {
	releases := map[*source.File]string{}
	for _, c := range claims {
		if number := version.FirstDotted(c.Tag); hasPatch(c) && version.FirstDotted(path.Base(c.Home().Path)) == number {
			releases[c.Home()] = number
		}
	}
	for _, c := range claims {
		if number := releases[c.Home()]; number != "" {
			c.Doubt(claim.Name, reason.NamedForRelease.With(number))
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
