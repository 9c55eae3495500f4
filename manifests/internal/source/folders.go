package source

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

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

// IsChartTemplate tells whether a file is among a chart's templates. Those share no variable with the rest of the tree.
func (t *Tree) IsChartTemplate(file string) bool {
	if !strings.Contains(file, "templates/") {
		return false
	}
	_, isInChart := t.ChartFolder(file)
	return isInChart
}

// IsOnTheSide tells whether a file is among tests, examples or documentation.
func (t *Tree) IsOnTheSide(file string) bool {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		name := folderWord(folder)
		holdsChartTests := name == "ci" && t.Has(path.Join(path.Dir(folder), "Chart.yaml"))
		if words.Example.Has(name) || holdsChartTests || mayBeTest(folder) && !t.isOneOfSeries(folder) {
			return true
		}
	}
	return naming.IsNamedAsExample(file)
}

func mayBeTest(folder string) bool {
	name := folderWord(folder)
	return words.Example.Has(name) || words.Test.Has(name) || naming.EndsInExample(name) || naming.EndsInTests(path.Base(folder))
}

func folderWord(folder string) string { return strings.Trim(strings.ToLower(path.Base(folder)), "_.") }

// isOneOfSeries tells whether a folder is laid out as one beside it that is no test: envs/integration
// beside envs/prod, or apps/docs beside apps/shop. It is then deployed like the other. So is one
// of a collection, as roles/demo.
func (t *Tree) isOneOfSeries(folder string) bool {
	if words.Collection.Has(folderWord(path.Dir(folder))) {
		return true
	}
	if known, isKnown := t.series.Load(folder); isKnown {
		return known == true
	}
	own := slices.DeleteFunc(t.Entries(folder), func(name string) bool { return !naming.SaysWhatFolderIs(name) })
	isAlike := func(name string) bool {
		other := path.Join(path.Dir(folder), name)
		if mayBeTest(other) {
			return false
		}
		shared := 0
		for _, entry := range own {
			if t.Has(other+"/"+entry) || t.IsFolder(other+"/"+entry) {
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

// IsFolder tells whether the tree has a file below the path.
func (t *Tree) IsFolder(folder string) bool { return len(t.Below(folder)) > 0 }

// Glob returns the files and folders that a pattern matches.
func (t *Tree) Glob(pattern string) (matches []string) {
	if !strings.ContainsAny(pattern, "*?[") {
		if t.Has(pattern) || t.IsFolder(pattern) {
			return []string{pattern}
		}
		return nil
	}
	files := t.Paths
	if base, _ := doublestar.SplitPattern(pattern); base != "." {
		files = t.Below(base)
	}
	depth, ending := strings.Count(pattern, "/"), pattern[strings.LastIndexAny(pattern, "*?]}")+1:]
	previous := ""
	for _, name := range files {
		for !strings.Contains(pattern, "**") && strings.Count(name, "/") > depth {
			name = path.Dir(name)
		}
		if name != previous && strings.HasSuffix(name, ending) && doublestar.MatchUnvalidated(pattern, name) {
			matches = append(matches, name)
		}
		previous = name
	}
	return matches
}
