package inventory

import (
	"cmp"
	"context"
	"path"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/chartvalues"
)

// Installations returns a function that finds the uses of a chart's pin. It reads
// files only when it is called, each once, and is safe for concurrent use.
func (inv *Inventory) Installations() func(context.Context, manifests.Pin) []chartvalues.Installation {
	reader := chartvalues.NewReader(inv.tree)
	return func(ctx context.Context, pin manifests.Pin) []chartvalues.Installation {
		at := chartvalues.Pin{Chart: path.Base(pin.Upstream), Version: cmp.Or(pin.Range, pin.Tag), File: pin.File, Line: pin.Line}
		if pin.Variable != "" {
			at.Users = inv.scanned.Context[pin.File]
		}
		return reader.Installations(ctx, at)
	}
}
