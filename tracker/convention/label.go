package convention

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/lists"
)

// labelling is where a label comes from. The zero value is no label.
type labelling struct {
	source labelSource
	word   string
}

type labelSource int

const (
	noLabel    labelSource = iota
	fromFolder             // a folder that holds the pin
	fromName               // the component
	fixedWord              // always the same, such as deps
	unknown
)

var (
	// scopeWord is all the text that a title takes from a commit. It has no room for a ticket, a mention or a command.
	scopeWord = regexp.MustCompile(`^[a-z]{2,15}(?:-[a-z]{2,15})?$`)
	// stopsChecks are the words by which a title holds a pull request back.
	stopsChecks = regexp.MustCompile(`\b(?:wip|draft|skip|hold|no)\b`)
	// labelText is what a folder or a name may consist of to stand in a title.
	labelText = regexp.MustCompile(`^\w[\w./-]*$`)
)

func (c commit) labelling() labelling {
	isScopeWord := c.style == conventional && scopeWord.MatchString(c.label) && !stopsChecks.MatchString(c.label)
	switch {
	case c.label == "":
		return labelling{}
	case c.folder != "":
		return labelling{source: fromFolder}
	case slices.ContainsFunc(c.names, func(name string) bool { return strings.EqualFold(name, c.label) }):
		return labelling{source: fromName}
	case isScopeWord, c.style == bracketed && slices.Contains(types, c.label):
		return labelling{fixedWord, c.label}
	}
	return labelling{source: unknown}
}

// labelledFolder returns the outermost folder of a changed pin whose path ends in the label, or "".
func labelledFolder(label string, files []string) string {
	first, _, _ := strings.Cut(label, ",")
	for i := 0; i < len(files) && first != ""; i++ {
		for _, folder := range foldersOf(files[i]) {
			if strings.HasSuffix(strings.ToLower("/"+folder), strings.ToLower("/"+first)) {
				return folder
			}
		}
	}
	return ""
}

// foldersOf returns those that hold a file, the outermost first.
func foldersOf(file string) (folders []string) {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	slices.Reverse(folders)
	return folders
}

// folderLabels names each file's folder as the commits named theirs. A file that has no such folder adds none.
func folderLabels(commits []commit, files []string) []string {
	seen := map[string]bool{"": true}
	commits = where(commits, func(c commit) (isFirst bool) {
		isFirst, seen[c.folder] = !seen[c.folder], true
		return isFirst
	})
	labels := lists.Map(files, func(file string) string { return folderLabel(commits, file) })
	return slices.DeleteFunc(lists.Union(labels), isUnfit)
}

func isUnfit(label string) bool { return !labelText.MatchString(label) }

// folderLabel goes by the labelled folder that is nearest to the file: one that holds it, or else one in the same branch of the tree.
func folderLabel(commits []commit, file string) (label string) {
	own, nearest := foldersOf(file), 0
	for _, c := range commits {
		theirs := append(foldersOf(c.folder), c.folder)
		if len(theirs) > len(own) {
			continue
		}
		shared := 0
		for shared < len(theirs) && theirs[shared] == own[shared] {
			shared++
		}
		if isSibling := shared == len(theirs)-1; (shared > 0 || isSibling) && shared+1 > nearest {
			first, _, _ := strings.Cut(c.label, ",")
			parts := strings.Split(own[len(theirs)-1], "/")
			label, nearest = path.Join(parts[len(parts)-1-strings.Count(first, "/"):]...), shared+1
		}
	}
	return label
}

// labelFor returns "" where the labelling gives the bump none.
func labelFor(how labelling, commits []commit, bump change, separator string) string {
	const maxLabels = 3
	var labels []string
	switch how.source {
	case fromFolder:
		labels = folderLabels(commits, bump.Files)
	case fromName:
		labels = slices.DeleteFunc(lists.Union(bump.Names), isUnfit)
	case noLabel, fixedWord, unknown:
	}
	if len(labels) > maxLabels {
		return ""
	}
	return cmp.Or(how.word, strings.Join(labels, separator))
}
