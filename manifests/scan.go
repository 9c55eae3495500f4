package manifests

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/bumper/bumper/manifests/internal/formats"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Options adjust a Scan.
type Options struct {
	// Exclude has globs of files and folders to leave out.
	Exclude []string
	// Found is called, concurrently, with pins as the scan meets them. It is a
	// hint for starting lookups early: other files may yet change a pin.
	Found func(Pin)
}

// Inventory is the pins of one tree.
type Inventory struct {
	// Pins is sorted by file and line.
	Pins     []Pin
	Problems []Problem
	// Unread are the files past the limit of size that are most likely data.
	Unread []Problem

	fsys    fs.FS
	tree    *source.Tree
	scanned formats.Result
	// written leads from a Pin to its bytes. One Pin has several entries when
	// more than one file defines its variable.
	written map[pinKey][]*formats.Pin
}

type pinKey struct {
	image, tag, digest, file string
	line                     int
}

func keyOf(pin Pin) pinKey { return pinKey{pin.Image, pin.Tag, pin.Digest, pin.File, pin.Line} }

// Scan finds the pins in fsys. A file that cannot be read is a Problem, not an
// error.
func Scan(ctx context.Context, fsys fs.FS, opts Options) (*Inventory, error) {
	tree, failures, err := source.List(ctx, fsys, opts.Exclude)
	if err != nil {
		return nil, err
	}
	scanned, err := formats.Find(ctx, tree, func(pin *formats.Pin) {
		if opts.Found != nil {
			opts.Found(publicPin(tree, pin))
		}
	})
	if err != nil {
		return nil, err
	}
	inv := &Inventory{fsys: fsys, tree: tree, scanned: scanned, written: map[pinKey][]*formats.Pin{}}
	for i := range scanned.Pins {
		pin := publicPin(tree, &scanned.Pins[i])
		key := keyOf(pin)
		if inv.written[key] == nil {
			inv.Pins = append(inv.Pins, pin)
		}
		inv.written[key] = append(inv.written[key], &scanned.Pins[i])
	}
	slices.SortStableFunc(inv.Pins, func(a, b Pin) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	for _, failure := range append(failures, scanned.Failures...) {
		problem := Problem{File: failure.Path, Err: failure.Err}
		if at, ok := errors.AsType[*source.LineError](failure.Err); ok {
			problem.Line = at.Line
		}
		if errors.Is(failure.Err, source.ErrTooLarge) && naming.RoleOf(failure.Path) == naming.Code {
			inv.Unread = append(inv.Unread, problem)
		} else {
			inv.Problems = append(inv.Problems, problem)
		}
	}
	return inv, nil
}

func publicPin(tree *source.Tree, pin *formats.Pin) Pin {
	return Pin{
		Kind: Kind(pin.Kind), Image: pin.Image, Tag: pin.Tag, Digest: pin.Digest, File: pin.File.Path, Line: pin.Line().Number,
		Variable: pin.Variable(), Constraint: pin.Constraint, Unresolved: pin.Unresolved.String(), Skip: pin.Skip.String(),
		Unused: pin.IsOverridden() || tree.Frozen(pin.File.Path).IsSet(), TakesDigest: pin.TakesDigest(),
	}
}
