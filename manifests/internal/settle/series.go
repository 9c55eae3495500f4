package settle

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/version"
)

// doubtOlderFiles reads a series of files or folders with one for each line of something else, such as v1.29.yaml.
// Only the newest four are taken to be supported. A version that differs from the newest one's keeps to its own line.
func doubtOlderFiles(claims []*claim.Claim) {
	lineOf, bySeries := map[*claim.Claim]string{}, map[string][]*claim.Claim{}
	for _, c := range claims {
		if line := lineOfPath(c); line != "" {
			series := withoutDigits(c.Home().Path)
			lineOf[c], bySeries[series] = line, append(bySeries[series], c)
		}
	}
	for _, members := range bySeries {
		slices.SortStableFunc(members, func(a, b *claim.Claim) int {
			return version.Compare(version.Parse(lineOf[b]), version.Parse(lineOf[a]))
		})
		var newer []string
		newest := map[string]*claim.Claim{} // by upstream
		for _, c := range members {
			if !slices.Contains(newer, lineOf[c]) && len(newer) <= maxLiveLines {
				newer = append(newer, lineOf[c])
			}
			if len(newer) > maxLiveLines {
				c.Doubt(claim.Name, reason.OlderLine.With(lineOf[c]))
			}
			if first := newest[c.Upstream]; first == nil {
				newest[c.Upstream] = c
			} else if lineOf[first] != lineOf[c] && isOfOlderLine(c, first) {
				holdToOwnLine(c)
			}
		}
	}
}

// lineOfPath returns the last two numbers with a dot in the path of a claim's version. Without a dot they may
// as well count machines, as in rack-1-2.yaml, so those count only against a version that is known by its name.
func lineOfPath(c *claim.Claim) (line string) {
	file := c.Home().Path
	if !strings.ContainsAny(file, "0123456789") {
		return ""
	}
	for _, match := range lineInPath.FindAllStringSubmatch(file, -1) {
		isInName := strings.Contains(path.Base(file), strings.Trim(match[0], "/"))
		if numbers := match[1] + "." + match[2]; strings.Contains(match[0], numbers) || c.ByName != "" && isInName {
			line = numbers
		}
	}
	return line
}

func isOfOlderLine(c, other *claim.Claim) bool {
	own, others := version.Parse(c.Tag), version.Parse(other.Tag)
	return c.Kind != "" && own.Versioned() && others.Versioned() && own.Line(2) != others.Line(2) && version.Compare(own, others) < 0
}

// holdToMatrix keeps the older versions of a CI matrix to their own lines. Bumped, they would all test the newest.
func holdToMatrix(claims []*claim.Claim) {
	type matrix struct{ file, upstream string }
	byMatrix := map[matrix][]*claim.Claim{}
	for _, c := range claims {
		if c.Kind != "" && c.Version().File != nil && c.Home().HasAny("matrix:") && isInMatrix(c) {
			key := matrix{c.Home().Path, c.Upstream}
			byMatrix[key] = append(byMatrix[key], c)
		}
	}
	for _, members := range byMatrix {
		newest := slices.MaxFunc(members, func(a, b *claim.Claim) int { return version.Compare(version.Parse(a.Tag), version.Parse(b.Tag)) })
		for _, c := range members {
			if isOfOlderLine(c, newest) {
				holdToOwnLine(c)
			}
		}
	}
}

func isInMatrix(c *claim.Claim) bool {
	for text := range keysAround(c) {
		if strings.TrimSpace(text) == "matrix:" {
			return true
		}
	}
	return false
}

// doubtNamedReleases speaks against a file or a folder that is named for a release which it states, such as
// mesh-v3.26.1.yaml. The next release gets one of its own.
func doubtNamedReleases(claims []*claim.Claim) {
	releases := map[string]string{} // by file or folder
	for _, c := range claims {
		for at := c.Home().Path; hasPatch(c) && strings.Contains(at, version.FirstDotted(c.Tag)); at = path.Dir(at) {
			if number := version.FirstDotted(c.Tag); version.FirstDotted(path.Base(at)) == number {
				releases[at] = number
			}
		}
	}
	for i := 0; i < len(claims) && len(releases) > 0; i++ {
		for at := claims[i].Home().Path; at != "."; at = path.Dir(at) {
			if number := releases[at]; number != "" {
				claims[i].Doubt(claim.Name, reason.NamedForRelease.With(number))
			}
		}
	}
}
