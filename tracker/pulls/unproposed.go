package pulls

import (
	"github.com/bumper/bumper/tracker/lists"
	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// unproposed says why the components that --only names get no pull request.
func (b *base) unproposed() []reconcile.Result {
	return lists.Map(b.plan.Unproposed(), func(c model.Component) reconcile.Result {
		return reconcile.Result{Outcome: reconcile.Skipped, Base: b.Base, Steps: []reconcile.Step{{Name: c.Name, From: c.Current}}, Reason: c.Reason}
	})
}
