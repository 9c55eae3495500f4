// Package counterpart finds what the tree shows must match a pin: its release line spelled elsewhere in
// the same build, and a toolchain that is stated twice. A place that is sure to follow the pin is a
// [Restatement], and one that cannot be edited is a limit.
package counterpart

import (
	"slices"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// Index has the counterparts of the pins of one scan.
type Index struct {
	Restatements map[*claim.Claim][]Restatement
	Limits       map[*claim.Claim][]manifests.Limit
	Pairs        []Pair

	tree *source.Tree
	// firstAt has the first pin that each place restates.
	firstAt map[source.Place]*claim.Claim
}

// Pair is manifests.Pair for claims.
type Pair struct {
	A, B  *claim.Claim
	Parts int
}

// Restatement is a place that spells a pin's leading numbers, or their code name, and moves with it.
type Restatement struct {
	File   *source.File
	Offset int
	Old    string
	Parts  int
	Reason reason.Reason
	// IsOthers is set for a package or a repository, which someone else may not have published for the new line.
	IsOthers bool

	codeNames map[string]string
}

// At returns what the place reads at another tag of the pin, or "" if that is not known.
func (r Restatement) At(tag string) string {
	if r.codeNames != nil {
		return r.codeNames[leading(tag, r.Parts)]
	}
	if r.Parts > 2 && version.Parse(tag).Prerelease() {
		return "" // each tool spells those in its own way
	}
	return leading(tag, r.Parts)
}

// Find reads only the files of the pins, and those that may state a pinned toolchain.
func Find(tree *source.Tree, scanned *scan.Result) *Index {
	x := &Index{tree: tree, Restatements: map[*claim.Claim][]Restatement{}, Limits: map[*claim.Claim][]manifests.Limit{}, firstAt: map[source.Place]*claim.Claim{}}
	var files []*source.File
	var pinned []*runtime
	byFile, byRuntime := map[string][]*claim.Claim{}, map[*runtime][]*claim.Claim{}
	for i := range scanned.Pins {
		pin := &scanned.Pins[i]
		if r := runtimeOf(pin); r != nil && version.Parse(pin.Tag).Versioned() {
			if byRuntime[r] = append(byRuntime[r], pin); pin.IsActive() && !slices.Contains(pinned, r) {
				pinned = append(pinned, r)
			}
		}
		if pin.Kind == manifests.Image {
			if byFile[pin.File.Path] = append(byFile[pin.File.Path], pin); len(byFile[pin.File.Path]) == 1 {
				files = append(files, pin.File)
			}
		}
	}
	for _, file := range files {
		x.addBuild(file, byFile[file.Path])
		x.addMounts(file, byFile[file.Path])
	}
	for _, stated := range statementsOf(pinned, tree, scanned) {
		x.addStatement(stated, byRuntime[stated.runtime])
	}
	return x
}

// isMovable is true of a pin that may be proposed.
func isMovable(pin *claim.Claim) bool { return pin.IsActive() && version.Parse(pin.Tag).Versioned() }

// restate also pairs the pins that one place restates, since it cannot follow them two ways.
func (x *Index) restate(pin *claim.Claim, r Restatement) {
	if r.File.Ignored(r.File.LineAt(r.Offset)) {
		return
	}
	x.Restatements[pin] = append(x.Restatements[pin], r)
	if first := x.firstAt[r.File.At(r.Offset)]; first == nil {
		x.firstAt[r.File.At(r.Offset)] = pin
	} else if first != pin {
		x.Pairs = append(x.Pairs, Pair{first, pin, r.Parts})
	}
}

func (x *Index) limit(pin *claim.Claim, file *source.File, offset int, text, allowed string) {
	x.Limits[pin] = append(x.Limits[pin], manifests.Limit{File: file.Path, Line: file.LineAt(offset).Number, Text: text, Range: allowed})
}

// asRange drops the zero of 22.04, which a range does not take.
func asRange(line string) string { return version.Parse(line).Core() }
