package source

import (
	"path"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/words"
)

// ChartFolder returns the folder of the Helm chart that a file belongs to.
func (t *Tree) ChartFolder(file string) (string, bool) {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		if t.Has(path.Join(folder, "Chart.yaml")) {
			return folder, true
		}
		if folder == "." {
			return "", false
		}
	}
}

// IsOnTheSide tells whether a file is among tests, examples or documentation.
func (t *Tree) IsOnTheSide(file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		name := folderWord(folder)
		if words.Example.Has(name) || words.Test.Has(name) && !t.isOneOfSeries(folder) {
			return true
		}
	}
	return naming.IsNamedAsExample(file)
}

func folderWord(folder string) string { return strings.Trim(strings.ToLower(path.Base(folder)), "_.") }

// isOneOfSeries tells whether a folder is laid out as one beside it that is no test: envs/integration
// beside envs/prod, or apps/docs beside apps/shop. It is then deployed like the other.
func (t *Tree) isOneOfSeries(folder string) bool {
	if known, isKnown := t.series.Load(folder); isKnown {
		return known == true
	}
	own := slices.DeleteFunc(t.Entries(folder), func(name string) bool { return !naming.SaysWhatFolderIs(name) })
	isAlike := func(name string) bool {
		other := path.Join(path.Dir(folder), name)
		if words.Example.Has(folderWord(other)) || words.Test.Has(folderWord(other)) {
			return false
		}
		shared := 0
		for _, entry := range own {
			if t.Has(other+"/"+entry) || len(t.Below(other+"/"+entry)) > 0 {
				shared++
			}
		}
		return 2*shared > len(own)
	}
	found := slices.ContainsFunc(t.Entries(path.Dir(folder)), isAlike)
	t.series.Store(folder, found)
	return found
}

// Entries returns the names of the files and folders that are directly in a folder.
func (t *Tree) Entries(folder string) (names []string) {
	files, prefix := t.Paths, ""
	if folder != "." {
		files, prefix = t.Below(folder), folder+"/"
	}
	for len(files) > 0 {
		name, _, isFolder := strings.Cut(files[0][len(prefix):], "/")
		names = append(names, name)
		if isFolder {
			files = files[len(t.Below(prefix+name)):]
		} else {
			files = files[1:]
		}
	}
	return names
}
