package pulls

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

// warnOfUnfixed names the fixes that exist, and that no pull request of a base is about to carry.
func (r *run) warnOfUnfixed(b *base, actions []reconcile.Action) {
	for _, c := range b.Scope.Components {
		if left := slices.DeleteFunc(model.Unfixed(&c), func(a model.Advisory) bool { return len(a.FixedBy) == 0 }); len(left) > 0 {
			r.warnf("%s: %s %s: no bump fixes %s; bumper check says which version does", b.Base, c.Name, c.Current, strings.Join(model.NamesOf(left), ", "))
		}
	}
	for _, s := range b.Steps {
		isCarried := func(a reconcile.Action) bool {
			isSame := func(step reconcile.Step) bool { return step.Name == s.Name && step.To == s.To }
			return slices.ContainsFunc(resultOf(b, a).Steps, isSame)
		}
		if s.Fix && !slices.ContainsFunc(actions, isCarried) {
			r.warnf("%s: %s %s fixes %s, but waits for a pull request that is left alone: merge or close that one",
				b.Base, s.Name, s.To, strings.Join(model.NamesOf(s.Bump().Fixes), ", "))
		}
	}
}
