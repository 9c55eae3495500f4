package scan

import (
	"cmp"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// Refresh is a copy that a command fetches at a version which the tree states.
type Refresh struct {
	claim.Mark
	Version values.Part
}

// refreshesIn finds the releases and charts that stand in the commands which fetch copies.
func refreshesIn(files []claim.Findings) (refreshes []Refresh) {
	for _, found := range files {
		for _, mark := range found.Marks {
			if mark.Role != claim.Copied || mark.To == 0 {
				continue
			}
			for i := range found.Claims {
				c := &found.Claims[i]
				at := cmp.Or(c.From[0].Offset, c.Offset)
				isFetched := (c.Kind == manifests.Release || c.Kind == manifests.Chart) && c.ByName == ""
				isInCommand := mark.From <= at && at <= mark.To
				if isFetched && isInCommand && c.Version().File != nil {
					refreshes = append(refreshes, Refresh{mark, c.Version()})
				}
			}
		}
	}
	return refreshes
}

// RoleOf returns a file's role as the decision left it. A file in which the user or history has
// permitted a pin is source, whatever spoke against that.
func (r *Result) RoleOf(file string) claim.Mark {
	if r.permitted[file] {
		return claim.Mark{}
	}
	return r.roles.Of(file)
}

// settleRoles makes the later steps see the roles as the decision left them.
func (r *Result) settleRoles(tree *source.Tree, roles *role.Map) {
	r.roles, r.permitted = roles, map[string]bool{}
	for i := range r.Pins {
		if pin := &r.Pins[i]; pin.IsActive() && pin.Permission.Strength != claim.Tree {
			r.permitted[pin.Home().Path] = true
		}
	}
	tree.SetFrozen(func(file string) reason.Reason {
		if r.permitted[file] {
			return reason.Reason{}
		}
		if mark := roles.Of(file); !mark.Role.IsEditable() {
			return mark.Reason
		}
		return naming.Frozen(file)
	})
}
