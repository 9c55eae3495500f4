// Package settings reads files line by line: INI, systemd and Quadlet units, .env files, lists,
// files that hold one version, and the plain assignments of a program that does not parse.
package settings

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	key     = `^\s*(?:[A-Za-z]+\s+){0,4}["'$]?([A-Za-z_][\w.-]*)["']?\s*(?::\s*&?[\w<>]+\s*)?(?:[:?+]?=>?|\+?::?)\s*`
	quoted  = regexp.MustCompile(key + "(?:[\\w.]+\\()?(?:\"([^\"]*)\"|'([^']*)'|`([^`]*)`)\\s*([+%]?)")
	bare    = regexp.MustCompile(key + `([^\s"'#;{\[]\S*)\s*(?:#.*)?$`)
	section = regexp.MustCompile(`^\s*\[+(?:.*\.)?["']?([\w-]+)["']?\]+\s*$`)
	item    = regexp.MustCompile(`^\s*["']?([^\s"',=]+)["']?,?\s*(?:#.*)?$`)
	// toolVersion is a line of asdf's .tool-versions.
	toolVersion = regexp.MustCompile(`^([\w:/.-]+)\s+(\S+)`)
)

// Read adds the file to the program.
func Read(p *outline.Program) error {
	root := p.NewRoot()
	if text := strings.TrimSpace(strings.TrimPrefix(p.File.Text, "\ufeff")); !strings.ContainsAny(text, " \t\r\n=/") {
		start := strings.Index(p.File.Text, text)
		p.Value(root, nameOfFile(p.File.Path), start, start+len(text), p.Literal(start, start+len(text)))
		return nil
	}
	parent := root
	for line := range p.File.Lines {
		switch text := strings.TrimSpace(line.Text); {
		case text == "" || line.IsComment() || text[0] == ';' || len(text) > source.MaxLineLength:
		case text[0] == '[' && section.MatchString(text):
			parent = p.Record(root, section.FindStringSubmatch(text)[1], line.Start)
		case strings.ContainsAny(text, `0123456789/$`):
			readLine(p, parent, line)
		}
	}
	return nil
}

// nameOfFile is go-version for .go-version, and etcd-version for etcd/VERSION.
func nameOfFile(file string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(path.Base(file), "."), ".txt")
	switch name = strings.ToLower(name); {
	case name == "version":
		return strings.TrimPrefix(path.Base(path.Dir(file))+"-version", ".-")
	case name == "nvmrc", name == "node-version":
		return "nodejs-version"
	case strings.HasSuffix(name, "version"):
		return strings.TrimRight(strings.TrimSuffix(name, "version"), "-_") + "-version"
	}
	return name
}

func readLine(p *outline.Program, parent *outline.Node, line source.Line) {
	var patterns []*regexp.Regexp
	switch {
	case path.Base(p.File.Path) == ".tool-versions":
		patterns = []*regexp.Regexp{toolVersion}
	case !mayAssign(line.Text):
	case strings.ContainsAny(line.Text, "\"'`"):
		patterns = []*regexp.Regexp{quoted, bare}
	default:
		patterns = []*regexp.Regexp{bare}
	}
	// In a list, name:tag is no key with a value.
	if match := itemIn(line.Text); match != nil {
		start, end := line.Start+match[2], line.Start+match[3]
		p.Value(parent, "", start, end, template.Parse(values.Span(p.File, start, end)))
		return
	}
	for _, pattern := range patterns {
		match := pattern.FindStringSubmatchIndex(line.Text)
		if match == nil {
			continue
		}
		at := 4 + slices.IndexFunc(match[4:], func(offset int) bool { return offset >= 0 })
		start, end := line.Start+match[at], line.Start+match[at+1]
		value := template.Parse(values.Span(p.File, start, end))
		if pattern == quoted && match[10] < match[11] {
			value = values.Concat{value, values.Unknown("an expression")}
		}
		name := line.Text[match[2]:match[3]]
		switch {
		case pattern != toolVersion:
			name = name[strings.LastIndexByte(name, '.')+1:]
		case !strings.Contains(name, ":"): // a backend of mise names its repository
			name += "-version"
		}
		node := p.Value(parent, name, start, end, value)
		p.Define(outline.Definition{Name: node.Key, Node: node, IsShared: true})
		return
	}
}

// mayAssign spares the patterns, which are slow, the lines that do not start with a few words and a sign.
func mayAssign(line string) bool {
	head := strings.IndexAny(line, "=:")
	return head > 0 && !strings.ContainsAny(line[:head], "/([{|&<>")
}

func itemIn(line string) []int {
	if hasMore := strings.ContainsAny(strings.TrimSpace(line), " =") && !strings.Contains(line, "#"); hasMore {
		return nil
	}
	return item.FindStringSubmatchIndex(line)
}
