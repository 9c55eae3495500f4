package role

import (
	"cmp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Refresh is a copy that a command fetches at a version which the tree states.
type Refresh struct {
	Path, Command string
	Version       values.Part
}

// refreshesIn finds the releases and charts that stand in a file's commands which fetch copies.
func refreshesIn(found claim.Findings) (refreshes []Refresh) {
	for _, mark := range found.Marks {
		if mark.Role != claim.Copied || mark.To == 0 {
			continue
		}
		for i := range found.Claims {
			c := &found.Claims[i]
			at := cmp.Or(c.From[0].Offset, c.Offset)
			isFetched := (c.Kind == manifests.Release || c.Kind == manifests.Chart) && c.ByName == ""
			isInCommand := mark.From <= at && at <= mark.To
			if isFetched && isInCommand {
				refreshes = append(refreshes, Refresh{mark.Path, mark.Command, c.Version()})
			}
		}
	}
	return refreshes
}
