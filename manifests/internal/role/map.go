package role

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/words"
)

// Map has the role of each file of a tree.
type Map struct {
	tree *source.Tree
	// marks are keyed by file or folder.
	marks map[string]claim.Mark
}

// NewMap joins what the files say of themselves and of each other.
func NewMap(tree *source.Tree, files []claim.Findings) *Map {
	m := &Map{tree: tree, marks: map[string]claim.Mark{}}
	charts := chartsIn(files)
	for _, found := range files {
		for _, mark := range slices.Concat(found.Marks, unpackedCharts(tree, found)) {
			if mark.Chart != "" && len(found.Copies) > 0 {
				continue // upstream rendered it, and the header says at which version
			}
			if charts[mark.Chart] {
				mark.Strength = claim.Tree // it can be rendered again
			}
			m.marks[mark.Path] = stronger(m.marks[mark.Path], mark)
		}
	}
	return m
}

// stronger prefers the first of two equals, unless only the second knows its command.
func stronger(a, b claim.Mark) claim.Mark {
	if cmp.Or(cmp.Compare(b.Strength, a.Strength), cmp.Compare(b.Role, a.Role), cmp.Compare(min(len(b.Command), 1), min(len(a.Command), 1))) > 0 {
		return b
	}
	return a
}

// Of returns the strongest evidence of a file's role. For source it is the zero Mark.
func (m *Map) Of(file string) claim.Mark {
	mark := m.marks[file]
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		mark = stronger(mark, m.marks[folder])
		switch name := strings.Trim(strings.ToLower(path.Base(folder)), "_."); {
		case words.Copy.Has(name):
			mark = stronger(mark, claim.NewMark(folder, claim.Copied, claim.Name, "the folder's name"))
		case words.Output.Has(name):
			mark = stronger(mark, claim.NewMark(folder, claim.Generated, claim.Name, "the folder's name"))
		}
	}
	// The first word may be the name of an app.
	if parts := naming.Words(path.Base(file)); len(parts) > 1 && slices.ContainsFunc(parts[1:], words.Output.Has) || path.Ext(file) == ".out" {
		mark = stronger(mark, claim.NewMark(file, claim.Generated, claim.Name, "its name"))
	}
	if mark.Role == claim.Source && m.tree.IsOnTheSide(file) {
		return claim.Mark{Path: file, Role: claim.Example, Evidence: claim.Evidence{Strength: claim.Name, Reason: reason.OnTheSide}}
	}
	return mark
}
