package settle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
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
			if numbers := ownNumbers.FindStringSubmatch(c.Tag); numbers != nil && !servesNewestClusters(c, entries) {
				c.Constraint = strings.TrimSuffix(numbers[1]+"."+numbers[2], ".") + ".x"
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
