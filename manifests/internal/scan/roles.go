package scan

import (
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/role"
	"github.com/bumper/bumper/manifests/internal/source"
)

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
