package counterpart

import (
	"path"
	"regexp"
	"slices"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
)

var (
	// pathInContainer ends at a spelling. What stands before the colon of a volume is the host's.
	pathInContainer = regexp.MustCompile(`(?:^|[:=\s"'])(/[^\s:="']*)$`)
	hostSide        = regexp.MustCompile(`^[^\s:]*:/`)
	imageFolder     = regexp.MustCompile(`^/(?:usr|etc|opt|lib)/`)
)

// addMounts finds the paths in a container's mounts, variables and command that spell its image's line.
func (x *Index) addMounts(file *source.File, pins []*claim.Claim) {
	if file.Role != naming.Manifest {
		return
	}
	var parsed outline.Outline
	for _, pin := range pins {
		r := runtimeIn(surroundings(pin), pin)
		if r == nil || r.IsSystem {
			continue
		}
		line := leading(pin.Tag, r.Parts)
		if !slices.ContainsFunc(r.spellingsIn(surroundings(pin), pin.Tag), func(s spelling) bool { return s.line == line }) {
			continue
		}
		if parsed.Nodes == nil {
			parsed, _ = outline.Parse(file) // the scan has reported a file that is past a limit
		}
		if image := parsed.At(pin.Offset); image.Is("image") {
			for _, key := range []string{"volumes", "volumeMounts", "environment", "env", "command", "entrypoint", "args"} {
				x.addPaths(pin, r, image.Parent.Get(key))
			}
		}
	}
}

// addPaths moves the folders that the image has. Any other may hold data, which a new name would leave behind.
func (x *Index) addPaths(pin *claim.Claim, r *runtime, node *outline.Node) {
	if node == nil || node.Is("source", "name", "subPath") {
		return
	}
	for _, child := range node.Children {
		x.addPaths(pin, r, child)
	}
	for _, found := range r.spellingsIn(node.Value, pin.Tag) {
		start, offset := pathInContainer.FindStringSubmatch(node.Value[:found.start]), node.Offset+found.start
		isOnHost := node.Under("volumes") != nil && hostSide.MatchString(node.Value[found.end:])
		switch {
		case start == nil || isOnHost || found.line != leading(pin.Tag, r.Parts) || found.form == inPackage:
		case pin.File.Ignored(pin.File.LineAt(offset)):
		case found.form != opaque && !r.IsTarget && imageFolder.MatchString(start[1]):
			old := node.Value[found.start:found.end]
			x.restate(pin, Restatement{File: pin.File, Offset: offset, Old: old, Parts: partsOf(old), Reason: reason.SameLineInMount.With(path.Base(pin.Upstream))})
		case found.form != whole && !r.isUnlisted:
			x.limit(pin, pin.File, offset, start[1]+node.Value[found.start:found.end], asRange(found.line))
		}
	}
}
