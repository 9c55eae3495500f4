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
	// Refreshes are the copies that are fetched at a version which the tree states.
	Refreshes []Refresh
}

// NewMap joins what the files say of themselves and of each other.
func NewMap(tree *source.Tree, files []claim.Findings, project Project) *Map {
	m := &Map{tree: tree, marks: map[string]claim.Mark{}}
	pinned, held := pinnedIn(files), chartFolders(files)
	var packaged []claim.Mark
	for _, found := range files {
		m.Refreshes = append(m.Refreshes, refreshesIn(found)...)
		for _, mark := range slices.Concat(found.Marks, unpackedCharts(tree, found)) {
			switch {
			case mark.Chart != "" && len(found.Copies) > 0:
				continue // upstream rendered it, and the header says at which version
			case held[mark.Chart] || len(pinned[mark.Chart]) > 0:
				mark.Strength = claim.Tree // it can be rendered again
			case mark.Reason.Is(reason.PackagedChart) || len(pinned.fetching(mark)) > 0:
				packaged = append(packaged, mark)
				continue
			}
			m.add(mark)
		}
	}
	for _, mark := range project.withoutOwnCharts(packaged) {
		for _, c := range pinned.fetching(mark) {
			mark.Role, mark.Evidence = claim.Copied, claim.Evidence{Strength: claim.Tree, Reason: reason.ChartCopy.With(mark.Release.Name)}
			m.Refreshes = append(m.Refreshes, Refresh{Path: mark.Path, Command: "helm pull --untar", Version: c.Version()})
		}
		m.add(mark)
	}
	return m
}

func (m *Map) add(mark claim.Mark) { m.marks[mark.Path] = stronger(m.marks[mark.Path], mark) }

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
		case words.Retired.Has(name), words.Migration.Has(name) && isNumbered(file[len(folder)+1:]):
			evidence := claim.Evidence{Strength: claim.Name, Reason: reason.Retired.With(path.Base(folder))}
			mark = stronger(mark, claim.Mark{Path: folder, Role: claim.Retired, Evidence: evidence})
		}
	}
	// The first word may be the name of an app.
	parts := naming.Words(strings.TrimSuffix(path.Base(file), ".dist")) // that ending marks a sample
	if len(parts) > 1 && slices.ContainsFunc(parts[1:], words.Output.Has) || path.Ext(file) == ".out" {
		mark = stronger(mark, claim.NewMark(file, claim.Generated, claim.Name, "its name"))
	}
	if mark.Role == claim.Source && m.tree.IsOnTheSide(file) {
		return claim.Mark{Path: file, Role: claim.Example, Evidence: claim.Evidence{Strength: claim.Name, Reason: reason.OnTheSide}}
	}
	return mark
}

// isNumbered tells a step of a series, such as 0042-move-keys.sh or V3__users.sql.
func isNumbered(name string) bool {
	return strings.IndexAny(strings.TrimLeft(name, "vV"), "0123456789") == 0
}
