// Package scope reads files in their own language, and finds the definition that each
// variable refers to: in its file, in its package or module, or anywhere in the tree.
package scope

import (
	"bytes"
	"path"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/languages/dockerfile"
	"github.com/bumper/bumper/manifests/internal/languages/golang"
	"github.com/bumper/bumper/manifests/internal/languages/hcl"
	"github.com/bumper/bumper/manifests/internal/languages/makefile"
	"github.com/bumper/bumper/manifests/internal/languages/records"
	"github.com/bumper/bumper/manifests/internal/languages/settings"
	"github.com/bumper/bumper/manifests/internal/languages/shell"
	"github.com/bumper/bumper/manifests/internal/languages/starlark"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/template"
	"github.com/bumper/bumper/manifests/internal/values"
)

var readers = map[naming.Language]func(*outline.Program) error{
	naming.Settings: settings.Read,
	naming.Docker:   dockerfile.Read,
	naming.Go:       golang.Read,
	naming.HCL:      hcl.Read,
	naming.Shell:    shell.Read,
	naming.Make:     makefile.Read,
	naming.Python:   starlark.ReadPython,
	naming.Starlark: starlark.Read,
	naming.Records:  records.Read,
}

var (
	// scriptKeys hold shell in CI files, task runners, Ansible and pods.
	scriptKeys = []string{"run", "script", "before_script", "after_script", "command", "commands", "cmd", "cmds", "args", "shell", "ansible.builtin.shell",
		"ansible.builtin.command", "runcmd", "install", "build", "prepare", "override-build", "override-pull"}
	// variableKeys hold variables whose names may be as short as VERSION.
	variableKeys = []string{"env", "environment", "variables", "vars", "substitutions", "substitute", "set_fact"}
)

// Document is one file, read.
type Document struct {
	File     *source.File
	Language naming.Language
	// Manifest is the file as YAML, if it is that or has a manifest inside. Program is the
	// file in its own language or, for YAML, the scripts inside it.
	Manifest outline.Outline
	Program  outline.Program
	// Err says why the file does not parse. It is then read line by line.
	Err error

	templates     memo[*outline.Node, values.Expr]
	index         sync.Once
	byName, byKey map[string]*namesakes
	// elsewhere has, by name, what the rest of the tree defines for this file.
	elsewhere memo[string, []definition]
}

// maxMeanLine is many times the mean length of lines that people write.
const maxMeanLine = 2000

// IsMinified tells a program that a tool has pressed into a few long lines.
func IsMinified(file *source.File) bool {
	return naming.LanguageOf(file.Path, file.Text) == naming.Records && len(file.Text) > file.LineCount()*maxMeanLine
}

// Read parses a file.
func Read(file *source.File) *Document {
	d := &Document{File: file, Language: naming.LanguageOf(file.Path, file.Text), Program: outline.Program{File: file}}
	if d.Language == naming.YAML {
		d.Manifest, d.Err = outline.Parse(file)
		d.readScripts()
		return d
	}
	if file.HoldsManifests() && d.Language != naming.HCL {
		d.Manifest, _ = outline.Parse(file) // code is no manifest, so a limit of those is no fault
	}
	if d.Err = readers[d.Language](&d.Program); d.Err != nil {
		d.Program = outline.Program{File: file}
		_ = settings.Read(&d.Program) // it takes any text
	}
	d.Program.Finish()
	return d
}

func (d *Document) readScripts() {
	for _, node := range d.Manifest.Nodes {
		if node.Block == 0 && !strings.Contains(node.Value, " ") || node.Key == outline.Schema {
			continue
		}
		start, end := node.Offset, node.Offset+len(node.Value)
		if node.Block != 0 {
			start, end = blockOf(d.File, node)
		}
		script, holder := d.File.Text[start:end], node
		if node.Key == "" {
			holder = node.Parent
		}
		isScript := holder.Is(scriptKeys...) && (holder == node || holder.Block == 0) || strings.HasSuffix(node.Key, ".sh") || strings.HasPrefix(strings.TrimSpace(script), "#!")
		if !isScript || !strings.ContainsAny(script, "=/:") {
			continue
		}
		if part := d.File.UnixBetween(start, end); node.Block == '>' {
			shell.ReadPart(&d.Program, start, bytes.ReplaceAll(part, []byte("\n"), []byte(" ")))
		} else {
			shell.ReadPart(&d.Program, start, part)
		}
	}
}

// blockOf returns the bounds of a block scalar's lines.
func blockOf(file *source.File, node *outline.Node) (start, end int) {
	header, indent := file.LineAt(node.Offset), -1
	for number := header.Number + 1; number <= file.LineCount(); number++ {
		line := file.Line(number)
		if line.Indent() == len(line.Text) {
			continue
		}
		if indent < 0 {
			indent, start, end = max(line.Indent(), header.Indent()+1), line.Start, line.Start
		}
		if line.Indent() < indent {
			break
		}
		end = line.Start + len(line.Text)
	}
	return start, end
}

// key is the same for FOO_VERSION, foo-version and FooVersion.
func key(name string) string { return naming.Squash(name[strings.LastIndexByte(name, '.')+1:]) }

func (d *Document) indexDefinitions() {
	d.byName, d.byKey = map[string]*namesakes{}, map[string]*namesakes{}
	add := func(index map[string]*namesakes, name string, definition *outline.Definition) {
		if index[name] == nil {
			index[name] = &namesakes{}
		}
		index[name].all = append(index[name].all, definition)
	}
	for _, definitions := range [][]outline.Definition{d.Program.Definitions, d.yamlDefinitions()} {
		for i := range definitions {
			add(d.byName, definitions[i].Name, &definitions[i])
			add(d.byKey, key(definitions[i].Name), &definitions[i])
		}
	}
}

// yamlDefinitions takes each key for a variable, as Ansible, Salt and CI files do.
func (d *Document) yamlDefinitions() (all []outline.Definition) {
	if d.Language != naming.YAML {
		return nil
	}
	for i, node := range d.Manifest.Nodes {
		isTop, isVariable := node.Parent.Parent == nil, node.Parent.Is(variableKeys...)
		switch {
		case node.Key == "":
			if name, value, found := strings.Cut(node.Value, "="); found && !strings.ContainsAny(name, " -{") && node.Parent.Is(variableKeys...) {
				all = append(all, d.inline(name, values.Span(d.File, node.Offset+len(name)+1, node.Offset+len(name)+1+len(value)), nil))
			}
		case strings.Contains(node.Key, " "), node.Key == outline.Schema:
		case !isTop && !isVariable && !hasDigitOrSlash(node.Value):
		case isVariable && naming.IsAnonymous(key(node.Key)):
			// A job's VERSION is its own.
			from, to := d.extent(i, node.Parent.Parent)
			all = append(all, outline.Definition{Name: node.Key, Node: node, From: from, To: to})
		case naming.IsAnonymous(key(node.Key)) && (!isTop || len(node.Children) == 0):
			// A label "version: 2" does not define {{ version }}.
		case isTop || isVariable || !strings.Contains(node.Value, "{{"):
			all = append(all, outline.Definition{Name: node.Key, Node: node, IsShared: true})
		}
	}
	template.Assignments(values.Span(d.File, 0, len(d.File.Text)), func(name string, text values.Part, value values.Expr) {
		all = append(all, d.inline(name, text, value))
	})
	return all
}

func (d *Document) inline(name string, text values.Part, value values.Expr) outline.Definition {
	return outline.Definition{Name: name, Node: &outline.Node{Value: text.Text, Offset: text.Offset, Expr: value}, IsShared: true}
}

// extent returns the bounds of a node that the i-th node lies in.
func (d *Document) extent(i int, outer *outline.Node) (from, to int) {
	if outer.Parent == nil {
		return 0, 0
	}
	isInside := func(node *outline.Node) bool {
		for node != nil && node != outer {
			node = node.Parent
		}
		return node != nil
	}
	for _, node := range d.Manifest.Nodes[i:] {
		if !isInside(node) {
			return outer.Offset, node.Offset
		}
	}
	return outer.Offset, len(d.File.Text)
}

// Expr returns what a node's value stands for, or nil if it has none.
func (d *Document) Expr(node *outline.Node) values.Expr {
	scalar := node.Scalar()
	switch {
	case scalar == nil:
		return nil
	case scalar.Expr != nil:
		return scalar.Expr
	}
	part := values.Part{Text: scalar.Value, File: d.File, Offset: scalar.Offset, Plain: scalar.Plain}
	if scalar.Anchor != "" {
		part.Variable = "&" + scalar.Anchor
	}
	if !template.IsTemplated(part.Text) {
		return values.Literal(part)
	}
	return d.templates.get(scalar, func() values.Expr { return template.Parse(part) })
}

func (d *Document) folder() string { return path.Dir(d.File.Path) }
