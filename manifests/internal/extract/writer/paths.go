package writer

import (
	"path"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/command"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

// elsewhere is the folder after a cd out of the tree.
const elsewhere = "/"

// scratch is in the name of a variable for a folder outside the tree.
var scratch = regexp.MustCompile(`(?i)te?mp|cache|artifact|^home$|gopath|bin|out|build|dist|stag`)

// startsInScratch spares the many such words of a script their evaluation.
var startsInScratch = regexp.MustCompile(`(?i)^"?(?:/|\$[{(]?\w*te?mp)`)

// place is a file or a folder of the tree that a word of a script names.
type place struct {
	path string
	// isSure is not set where the word may as well stand for something else.
	isSure bool
	// isOneOfMany is set where a variable with no value stands for a part of the path.
	isOneOfMany bool
}

func (r *recipe) changeFolder(operands command.Command) {
	if len(operands) == 0 {
		r.folder = ""
		return
	}
	written := r.file.Value(operands[0])
	found := r.resolve(operands[0])
	switch goesToAncestor := strings.Trim(written.String(), "./"+values.HoleMark) == "" && !isScratch(written); {
	case goesToAncestor:
		r.folder = ""
	case len(found) == 1:
		r.folder = found[0].path
	default:
		r.folder = elsewhere
	}
}

func isScratch(text values.Text) bool {
	return len(text) > 0 && text[0].IsHole() && scratch.MatchString(text[0].Variable)
}

// resolve returns what some words stand for in the tree. A variable may stand for a part of a file's
// name, and then for folders too, but never for a whole name or for folders alone.
func (r *recipe) resolve(words ...*outline.Node) (found []place) {
	for _, word := range words {
		switch {
		case word == nil || startsInScratch.MatchString(word.Value):
		case strings.Trim(word.Value, `"`) == "$@" && r.target != "":
			found = append(found, r.locate(values.Implied(r.target))...)
		default:
			for _, value := range r.file.Values(word) {
				if isNarrow(value.String()) {
					found = append(found, r.locate(value)...)
				}
			}
		}
	}
	return found
}

func isNarrow(written string) bool {
	written = strings.TrimSuffix(strings.TrimPrefix(written, values.HoleMark+"/"), "/*")
	const open = "*" + values.HoleMark
	name := path.Base(written)
	return !strings.ContainsAny(written, open) || strings.ContainsAny(name, open) && strings.Trim(name, open) != ""
}

// locate tries a path from the script's folder, and then from each above it. A variable at its
// start is taken for one of those folders, and any other matches any name.
func (r *recipe) locate(text values.Text) (found []place) {
	written := text.String()
	rest, startsOpen := strings.CutPrefix(written, values.HoleMark+"/")
	isAbsolute := strings.HasPrefix(written, "/") || strings.HasPrefix(written, "~")
	isOutside := isAbsolute || isScratch(text) || r.folder == elsewhere && !startsOpen
	if isOutside || strings.ContainsAny(written, " :=?[{\n") {
		return nil
	}
	glob := path.Clean(strings.ReplaceAll(strings.TrimSuffix(rest, "/*"), values.HoleMark, "*"))
	if first, _, _ := strings.Cut(strings.TrimLeft(glob, "./"), "/"); first == "" || strings.HasPrefix(first, "*") {
		return nil
	}
	script := r.file.Source.Path
	// Make runs in its file's folder, and any other script wherever it is called from.
	runsInOwnFolder := r.file.Document.Language == naming.Make && path.Ext(script) != ".mk"
	knowsFolder := !startsOpen && (r.folder != "" || runsInOwnFolder)
	isSure := !strings.Contains(glob, "*") && (knowsFolder || strings.Contains(glob, "/"))
	folder := path.Dir(script)
	if knowsFolder && r.folder != "" {
		folder = r.folder
	}
	for ; ; folder = path.Dir(folder) {
		for _, match := range r.file.Tree().Glob(path.Join(folder, glob)) {
			found = append(found, place{match, isSure, strings.Contains(glob, "*")})
		}
		if len(found) > 0 || knowsFolder || folder == "." {
			return found
		}
	}
}
