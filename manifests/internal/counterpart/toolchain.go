package counterpart

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/scan"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// statement is a version of a runtime, or a range of them, in one of the files that tools read it from.
type statement struct {
	versionFile
	runtime *runtime
	file    *source.File
	offset  int
	text    string
}

func statementsOf(runtimes []*runtime, tree *source.Tree, scanned *scan.Result) (found []statement) {
	if len(runtimes) == 0 {
		return nil
	}
	byName := map[string][]string{}
	for _, file := range tree.Paths {
		if name := path.Base(file); naming.RoleOf(name) != naming.Manifest || strings.HasSuffix(name, ".json") {
			byName[name] = append(byName[name], file)
		}
	}
	isForeign := func(file string) bool {
		return tree.Frozen(file).IsSet() || tree.IsOnTheSide(file) || scanned.RoleOf(file).Role != claim.Source
	}
	for _, r := range runtimes {
		for _, kind := range r.StatedIn {
			var files []string
			for name, paths := range byName {
				if doublestar.MatchUnvalidated(kind.Files, name) {
					files = append(files, paths...)
				}
			}
			slices.Sort(files)
			found = append(found, kind.statementsIn(r, tree, slices.DeleteFunc(files, isForeign))...)
		}
	}
	return found
}

func (kind versionFile) statementsIn(r *runtime, tree *source.Tree, files []string) (found []statement) {
	if len(files) == 0 {
		return nil
	}
	pattern := regexp.MustCompile(`(?m)` + kind.Pattern)
	// A pattern that starts at a boundary is tried at each byte, so files without its first word are passed over.
	word, _ := regexp.MustCompile(strings.TrimPrefix(strings.TrimPrefix(kind.Pattern, "^"), `\b`)).LiteralPrefix()
	for _, name := range files {
		file, _ := tree.Read(name) // the scan has reported the files that cannot be read
		if file == nil || !file.HasAny(word) {
			continue
		}
		for _, at := range pattern.FindAllSubmatchIndex(file.Unix(), -1) {
			if line := file.LineAt(at[2]); !line.InComment(at[2]) && !file.Ignored(line) {
				found = append(found, statement{kind, r, file, at[2], file.Text[at[2]:at[3]]})
			}
		}
	}
	return found
}

var exactVersion = regexp.MustCompile(`^\s*=*\s*v?(\d+(?:\.\d+)*)\s*$`)

// addStatement relates a statement to the nearest of its runtime's pins.
func (x *Index) addStatement(s statement, pins []*claim.Claim) {
	var own *claim.Claim
	others := slices.DeleteFunc(slices.Clone(pins), func(pin *claim.Claim) bool {
		written := pin.Version()
		isOwn := written.File != nil && written.File.Path == s.file.Path && s.offset <= written.Offset+1 && written.Offset < s.offset+len(s.text)
		if isOwn && pin.IsActive() {
			own = pin
		}
		return isOwn || pin.Skip.Is(reason.ReleaseLine)
	})
	nearest, _ := source.Nearest(s.file.Path, others, func(pin *claim.Claim) string { return pin.File.Path })
	for _, pin := range nearest {
		switch exact := exactVersion.FindStringSubmatchIndex(s.text); {
		case !pin.IsActive():
		case exact != nil:
			x.addVersion(s, pin, own, exact[2], exact[3])
		case s.governs(pin):
			if allowed := version.UpperBounded(s.text, s.TildeIsPessimistic); allowed != "" {
				x.limit(pin, s.file, s.offset, s.text, allowed)
			}
		}
	}
}

// addVersion takes the bounds of the number in the statement's text. own is the pin that the statement is, or nil.
func (x *Index) addVersion(s statement, pin, own *claim.Claim, start, end int) {
	stated, pinned := s.text[start:end], version.FirstNumber(pin.Tag)
	parts := min(partsOf(stated), partsOf(pinned))
	// Three equal numbers are no chance, wherever they stand.
	agrees := leading(stated, parts) == leading(pinned, parts) && parts >= s.runtime.Parts && (parts > 2 || s.governs(pin))
	isMorePrecise := partsOf(stated) > parts
	switch {
	case !agrees, isMorePrecise && s.AllowsNewer:
	case own != nil:
		x.Pairs = append(x.Pairs, Pair{own, pin, s.runtime.Parts})
	case isMorePrecise || s.IsLocked:
		x.limit(pin, s.file, s.offset, s.text, asRange(leading(stated, parts)))
	default:
		x.restate(pin, Restatement{File: s.file, Offset: s.offset + start, Old: stated, Parts: parts, Reason: reason.SameToolchain.With(s.runtime.Names[0])})
	}
}

// governs tells whether the statement is for the place of a pin: it stands above the pin, or below a
// version manager's file, or in a folder that the pin's file names.
func (s statement) governs(pin *claim.Claim) bool {
	folder, pinFolder := path.Dir(s.file.Path), path.Dir(pin.File.Path)
	isWithin := func(file, folder string) bool { return folder == "." || strings.HasPrefix(file, folder+"/") }
	isVersionManagers := slices.ContainsFunc(s.runtime.StatedIn, func(kind versionFile) bool {
		return doublestar.MatchUnvalidated(kind.Files, path.Base(pin.File.Path))
	})
	return isWithin(pin.File.Path, folder) || isVersionManagers && isWithin(s.file.Path, pinFolder) ||
		pin.File.HasAny(path.Base(folder)) && slices.Contains(pathPart.FindAllString(pin.File.Text, -1), path.Base(folder))
}

var pathPart = regexp.MustCompile(`[\w.-]+`)
