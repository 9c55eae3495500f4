package charts

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/bumper/bumper/tracker/lists"
)

// reads is what a chart's templates do with its values, by dotted key. Many charts read
// values that have no default, and pass others on whatever their keys.
type reads struct {
	// keys has each key that is read, and those above it.
	keys map[string][]string
	// whole has those that are printed, looped over or handed to a function.
	whole map[string]bool
	// fields has the name of each field that a template takes of what could not be followed.
	fields map[string]bool
	// lines has, for a key, the lines that print it after a field's name, without the key.
	lines map[string][]string
	// apis are what the templates ask the cluster for.
	apis map[string]bool
	// text is all the templates and defaults.
	text string
}

func readsOf(c *Chart) reads {
	t := tracer{
		reads: reads{keys: map[string][]string{}, whole: map[string]bool{}, fields: map[string]bool{}, lines: map[string][]string{}, apis: map[string]bool{}},
		named: map[string]*parse.Tree{}, included: map[string]bool{}, source: &strings.Builder{},
	}
	// A subchart's helpers serve all, so all are parsed first.
	trees := lists.Map(c.parts, t.parsePart)
	for i, p := range c.parts {
		for _, tree := range trees[i] {
			scope{tracer: t, prefix: p.key, variables: map[string]reference{}}.walk(tree.Root)
		}
	}
	t.text = t.source.String()
	return t.reads
}

var (
	// checksOnly matches the templates that name values only to warn of them.
	checksOnly = regexp.MustCompile(`(?i)NOTES\.txt$|deprecat|requirements|validat(?:e|ions?)\.`)
	// guard matches a test that only leads to a failure, as for a value that was removed.
	guard     = regexp.MustCompile(`\{\{-?\s*(if|with)\s[^}]*\}\}\s*\{\{-?\s*fail\s[^}]*\}\}`)
	fieldLine = regexp.MustCompile(`(?m)^[ \t-]*([\w./-]+[:=][^\n{]*\{\{[^\n.]*)\.Values\.([\w.]+)([^\n]*?)\s*$`)
	apiQuery  = regexp.MustCompile(`APIVersions\.Has\s+"([\w./-]+)"`)
)

func (t tracer) parsePart(p part) (trees []*parse.Tree) {
	for _, key := range p.conditions {
		t.add(key, true)
	}
	if schema, err := decodeSchema(p.files); err == nil && !p.isLibrary {
		t.addSchema(p.key, schema)
	}
	// Other files and the defaults may pass through tpl.
	for _, name := range slices.Concat(p.files.in("templates"), p.files.in("files")) {
		for _, match := range apiQuery.FindAllSubmatch(p.files[name], -1) {
			t.apis[string(match[1])] = true
		}
		if !checksOnly.MatchString(name) {
			text := guard.ReplaceAllString(string(p.files[name]), "{{ $1 1 }}")
			t.source.WriteString(text)
			trees = append(trees, t.parse(p.key, text)...)
		}
	}
	t.source.Write(p.files["values.yaml"])
	visit(p.defaults, nil, func(_ []string, value any) { trees = append(trees, t.parse(p.key, textOf(value))...) })
	return trees
}

func (r reads) add(key []string, isWhole bool) {
	for i := range min(len(key), maxDepth) {
		r.keys[dotted(key[:i+1])] = key[:i+1]
	}
	if isWhole {
		r.whole[dotted(key)] = true
	}
}

func (r reads) addSchema(key []string, schema any) {
	for name, inner := range mappingOf(at(schema, "properties")) {
		if inner != false && len(key) < maxDepth {
			r.add(child(key, name), false)
			r.addSchema(child(key, name), inner)
		}
	}
}

func (t tracer) parse(prefix []string, text string) []*parse.Tree {
	if !strings.Contains(text, "{{") {
		return nil
	}
	for _, match := range fieldLine.FindAllStringSubmatch(text, -1) {
		key := dotted(child(prefix, match[2]))
		t.lines[key] = append(t.lines[key], match[1]+match[3])
	}
	trees := map[string]*parse.Tree{}
	// What does not parse reads nothing: Helm would refuse it too.
	_, _ = (&parse.Tree{Mode: parse.SkipFuncCheck}).Parse(text, "", "", trees)
	maps.Copy(t.named, trees)
	return lists.Map(keysOf(trees), func(name string) *parse.Tree { return trees[name] })
}

// APIs returns the API versions that a chart's templates ask the cluster for.
func (c *Chart) APIs() []string { return keysOf(c.apis) }
