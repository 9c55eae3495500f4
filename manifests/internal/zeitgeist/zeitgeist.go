// Package zeitgeist reads the dependencies.yaml of kubernetes-sigs/zeitgeist.
package zeitgeist

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Entry is one dependency.
type Entry struct {
	File     *source.File
	Name     string
	Version  *outline.Node
	Upstream *outline.Node
	Refs     []Ref
}

// Ref says that each line of Path that matches must hold the entry's version.
type Ref struct {
	Path  string
	Match string
	Line  int // in dependencies.yaml
}

// Entries returns the dependencies that a document lists, if it is zeitgeist's.
func Entries(file *source.File, document *outline.Node) []Entry {
	var entries []Entry
	for _, item := range document.Get("dependencies").Items() {
		entry := Entry{File: file, Name: item.Get("name").Text(), Version: item.Get("version").Scalar(), Upstream: item.Get("upstream")}
		for _, ref := range item.Get("refPaths").Items() {
			entry.Refs = append(entry.Refs, Ref{
				Path:  strings.TrimPrefix(ref.Get("path").Text(), "./"),
				Match: unescaped(file, ref.Get("match").Scalar()),
				Line:  file.LineAt(ref.Offset).Number,
			})
		}
		if entry.Version != nil && (entry.Upstream != nil || len(entry.Refs) > 0) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// unescaped undoes YAML's quoting, which changes what a pattern's \ and ' mean.
func unescaped(file *source.File, scalar *outline.Node) string {
	text := scalar.Text()
	if scalar != nil && !scalar.Plain && strings.ContainsAny(file.Text[scalar.Offset-1:scalar.Offset], `"'`) {
		// A pattern with an escape that YAML lacks stays as it is written.
		_ = yaml.Unmarshal([]byte(file.Text[scalar.Offset-1:scalar.Offset+len(text)+1]), &text)
	}
	return text
}

// Lines returns the lines that the ref matches; none is an error. A ref without
// a pattern stands for the lines that hold version.
func (r Ref) Lines(tree *source.Tree, version string) ([]source.Line, error) {
	pattern, err := regexp.Compile(cmp.Or(r.Match, regexp.QuoteMeta(version)))
	if err != nil {
		return nil, fmt.Errorf("the match for %s is no regular expression: %w", r.Path, err)
	}
	file, err := tree.Read(r.Path)
	if err != nil {
		return nil, fmt.Errorf("the refPath %s cannot be read: %w", r.Path, err)
	}
	if file == nil {
		return nil, fmt.Errorf("the refPath %s is absent", r.Path)
	}
	var lines []source.Line
	for line := range file.Lines {
		if pattern.MatchString(line.Text) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("no line of %s matches %s", r.Path, pattern)
	}
	return lines, nil
}
