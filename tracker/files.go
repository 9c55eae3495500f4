package tracker

import (
	"context"
	"fmt"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/inventory"
	"github.com/bumper/bumper/registry/netutil"
)

// treeFiles answers the relations' questions about a tree. Those that take a pass over it are answered once.
type treeFiles struct {
	*inventory.Inventory
	// The plan outlives the call that made it, and each pass is short.
	ctx     context.Context
	fields  netutil.Memo[[]manifests.Field]
	objects netutil.Memo[[]manifests.Object]
}

func (f *treeFiles) Fields(path string) []manifests.Field {
	return f.fields.Get(path, func() []manifests.Field { return f.Inventory.Fields(f.ctx, path) })
}

func (f *treeFiles) Objects(apis []manifests.API) []manifests.Object {
	return f.objects.Get(fmt.Sprint(apis), func() []manifests.Object { return f.Inventory.Objects(f.ctx, apis) })
}
