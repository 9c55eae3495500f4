package manifests

import (
	"context"
	"path"

	"github.com/bumper/bumper/manifests/internal/chartvalues"
	"github.com/bumper/bumper/manifests/internal/imageref"
	"github.com/bumper/bumper/manifests/internal/reason"
)

// Installation is one use of a chart, with the values that the tree gives it.
type Installation = chartvalues.Installation

// Setting is the place of one of an Installation's values.
type Setting = chartvalues.Setting

// Installations returns a function that finds the uses of a chart's pin. It reads
// files only when it is called, each once, and is safe for concurrent use.
func (inv *Inventory) Installations() func(context.Context, Pin) []Installation {
	reader := chartvalues.NewReader(inv.tree)
	return func(ctx context.Context, pin Pin) []Installation {
		at := chartvalues.Pin{Chart: path.Base(pin.Image), Version: pin.Tag, File: pin.File, Line: pin.Line}
		if pin.Variable != "" {
			at.Users = inv.scanned.Context[pin.File]
		}
		return reader.Installations(ctx, at)
	}
}

// LacksOnlyName tells whether the pin is the tag of an image whose name a chart supplies.
func (p Pin) LacksOnlyName() bool {
	return p.Cause == reason.NameFromChart.Cause() && p.Tag != "" && p.Skip == ""
}

// Named returns such a pin as it would be if the image's name stood beside it.
func (p Pin) Named(image string) (_ Pin, isValid bool) {
	p.Image, isValid = imageref.Full(image)
	p.Unresolved, p.Cause = "", ""
	return p, isValid
}
