package scope

import (
	"iter"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/registry/imagename"
)

// group is the files of one folder and one language, which share their variables.
type group struct {
	folder   string
	language naming.Language
}

type groupFiles struct {
	all []*source.File
	// byWord keeps the search for each name from reading the whole folder.
	byWord map[string][]*source.File
	found  memo[string, []*Document]
}

// inFolder returns the files of a group that may define a name.
func (l *Library) inFolder(g group, name string) []*Document {
	files := l.groups.get(g, func() *groupFiles { return l.readGroup(g) })
	return files.found.get(name, func() (found []*Document) {
		candidates := files.all
		for word := range words(name) {
			if having := files.byWord[word]; len(having) < len(candidates) {
				candidates = having
			}
		}
		mayDefine := strings.Contains
		if g.language == naming.Go {
			mayDefine = mayDeclare
		}
		for _, file := range candidates {
			if mayDefine(file.Text, name) {
				found = append(found, l.Document(file.Path))
			}
		}
		return found
	})
}

func (l *Library) readGroup(g group) *groupFiles {
	names, prefix, files := l.tree.Paths, "", &groupFiles{byWord: map[string][]*source.File{}}
	if g.folder != "." {
		names, prefix = l.tree.Below(g.folder), g.folder+"/"
	}
	for _, name := range names {
		if !strings.Contains(name[len(prefix):], "/") && naming.LanguageOf(name, "") == g.language && !naming.IsTest(name) {
			if file := l.file(name); file != nil {
				files.all = append(files.all, file)
			}
		}
	}
	for _, file := range files.all {
		for word := range words(file.Text) {
			if having := files.byWord[word]; len(having) == 0 || having[len(having)-1] != file {
				files.byWord[word] = append(having, file)
			}
		}
	}
	return files
}

func isWordByte(c byte) bool { return c == '_' || imagename.IsAlphanumeric(c) }

func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) })
}

// mayDeclare spares the parser the Go files that only use a name.
func mayDeclare(text, name string) bool {
	for end := 0; name != ""; {
		start := end + strings.Index(text[end:], name)
		if start < end {
			break
		}
		end = start + len(name)
		if end == len(text) || isWordByte(text[end]) || strings.IndexByte(`.:()"`, text[end]) >= 0 || strings.HasPrefix(text[end:], " :=") {
			continue
		}
		// Only a keyword, a bracket or other names stand before one that is declared.
		before := strings.TrimRight(text[:start], " \t")
		if before == "" || len(before) < start && (strings.HasSuffix(before, "var") || strings.HasSuffix(before, "const")) || strings.IndexByte("\r\n(,;/", before[len(before)-1]) >= 0 && !strings.HasSuffix(before, "//") {
			return true
		}
	}
	return false
}
