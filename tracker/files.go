package tracker

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/inventory"
	"github.com/bumper/bumper/registry/netutil"
	"github.com/bumper/bumper/tracker/model"
)

// treeFiles answers the relations' questions about a tree. Those that take a pass over it are answered once.
type treeFiles struct {
	*inventory.Inventory
	plan *Plan
	// The plan outlives the call that made it, and each pass is short.
	ctx     context.Context
	fields  netutil.Memo[[]manifests.Field]
	objects netutil.Memo[[]manifests.Object]
	probed  netutil.Memo[[]manifests.Edit]
	// tracing is held for a trace, which uses every core.
	tracing sync.Mutex
}

func (f *treeFiles) Fields(path string) []manifests.Field {
	return f.fields.Get(path, func() []manifests.Field { return f.Inventory.Fields(f.ctx, path) })
}

func (f *treeFiles) Objects(apis []manifests.API) []manifests.Object {
	return f.objects.Get(fmt.Sprint(apis), func() []manifests.Object { return f.Inventory.Objects(f.ctx, apis) })
}

// MovesWith traces a step of the component. A library moves if its line has moved with the pin before, or is included.
func (f *treeFiles) MovesWith(c *model.Component, library manifests.Library) bool {
	edits := f.probed.Get(c.Name+" "+c.Current, func() []manifests.Edit {
		f.tracing.Lock()
		defer f.tracing.Unlock()
		changes, err := f.plan.trace(f.ctx, &inventory.Finishing{}, []model.Bump{probeOf(c)}, nil)
		if err != nil {
			return nil // the image waits
		}
		return changes[0].Edits
	})
	return slices.ContainsFunc(edits, func(edit manifests.Edit) bool {
		return edit.File == library.File && edit.Line == library.Line && strings.Contains(edit.Old, library.Version)
	})
}
