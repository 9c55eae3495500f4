package scope

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/internal/values"
)

// maxAliases bounds a chain of variables that only name another's record.
const maxAliases = 8

// dependencyProxy is what GitLab sets to its cache of Docker Hub.
var dependencyProxy = regexp.MustCompile(`^CI_DEPENDENCY_PROXY_\w*IMAGE_PREFIX$`)

var mayBeVersion = regexp.MustCompile(`\d\.\d|^v?\d|:v?\d`)

// Resolver is the scope of one document.
type Resolver struct {
	Library  *Library
	Document *Document
	// IsSealed is set for a file that takes no variable from the rest of the tree, as a chart's template.
	IsSealed bool
	// Uses is called with each file that a variable is taken from.
	Uses func(file string)
}

type definition struct {
	outline.Definition
	in *Document
}

// LookUp implements values.Scope.
func (r Resolver) LookUp(v values.Var) []values.Binding {
	switch last := v.Path[len(v.Path)-1]; {
	case isArchitecture(last):
		return nil // a script sets it to each architecture in turn
	case dependencyProxy.MatchString(last):
		return []values.Binding{{Value: values.Literal{Text: "docker.io"}, Scope: r}}
	}
	bindings := r.bind(v, 0)
	if len(v.Path) > 1 && len(bindings) == 0 && !r.isStrict() && !slices.Contains(v.Path, values.AnyField) && len(naming.Words(v.Path[len(v.Path)-1])) > 1 {
		// What fills a template often has a name of its own for the variables: env.X, .Config.X, pillar['x'].
		v.Path = v.Path[len(v.Path)-1:]
		bindings = r.bind(v, 0)
	}
	return bindings
}

func isArchitecture(name string) bool {
	name = key(name)
	return strings.HasSuffix(name, "arch") && !strings.HasSuffix(name, "search") || name == "architecture"
}

// IsArchitecture tells whether a hole stands for an architecture.
func IsArchitecture(hole values.Part) bool { return hole.IsHole() && isArchitecture(hole.Variable) }

// isStrict is true of the languages whose variables all come from their package or module.
func (r Resolver) isStrict() bool {
	return r.Document.Language == naming.Go || r.Document.Language == naming.HCL
}

func (r Resolver) bind(v values.Var, aliases int) (bindings []values.Binding) {
	// In Terraform, var.x, local.x and TYPE.NAME are each one name.
	if r.Document.Language == naming.HCL && len(v.Path) > 1 && !strings.Contains(v.Path[0], ".") {
		v.Path = append([]string{v.Path[0] + "." + v.Path[1]}, v.Path[2:]...)
	}
	for _, d := range r.definitions(v) {
		home := r
		home.Document = d.in
		found := home.descend(d.Node, v.Path[1:], aliases)
		for i := range found {
			found[i].Name = cmp.Or(found[i].Name, strings.Join(append([]string{d.Name}, v.Path[1:]...), "."))
			found[i].InTable = found[i].InTable || d.InTable
		}
		if len(found) > 0 {
			r.Uses(d.in.File.Path)
		}
		if bindings = append(bindings, found...); len(bindings) > values.MaxAlternatives {
			break
		}
	}
	return bindings
}

// descend follows fields down from a definition's node.
func (r Resolver) descend(node *outline.Node, fields []string, aliases int) (bindings []values.Binding) {
	expr := r.Document.Expr(node)
	alias, isAlias := expr.(values.Var)
	switch {
	case node == nil:
	case len(fields) == 0 && expr != nil:
		return []values.Binding{{Value: expr, Place: r.Document.File.At(node.Offset), Scope: r}}
	case len(fields) == 0:
	case isAlias && aliases < maxAliases:
		alias.Path = slices.Concat(alias.Path, fields)
		return r.bind(alias, aliases+1)
	case fields[0] != values.AnyField:
		return r.descend(node.Get(fields[0]), fields[1:], aliases)
	default:
		for _, entry := range node.Items()[:min(len(node.Items()), values.MaxAlternatives/4)] {
			bindings = append(bindings, r.descend(entry, fields[1:], aliases)...)
		}
		for i := range bindings {
			bindings[i].InTable = true
		}
	}
	return bindings
}

// definitions looks in the nearest place that has any.
func (r Resolver) definitions(v values.Var) []definition {
	d, l, name := r.Document, r.Library, v.Path[0]
	if v.Package != "" {
		if folder, found := l.packageFolder(v.Package); found {
			return shared(l.inFolder(folder, name, naming.Go), name, true)
		}
		return nil
	}
	if d.Language == naming.HCL {
		own := shared(l.inFolder(d.folder(), name[strings.IndexByte(name, '.')+1:], naming.HCL), name, true)
		return append(own, passedAs(l.passed()[d.folder()], name)...)
	}
	own := d.visible(name, v.At, r.isStrict())
	switch {
	case d.Language == naming.Docker:
		own = append(own, l.buildArguments(d.folder(), name)...)
	case d.Language == naming.Go && len(own) == 0:
		return shared(l.inFolder(d.folder(), name, naming.Go), name, true)
	}
	if len(own) == 0 {
		if env := l.Document(path.Join(d.folder(), ".env")); env != nil {
			own = shared([]*Document{env}, name, false)
		}
	}
	if len(own) == 0 && d.Language != naming.Docker {
		own = passedAs(l.passed()[d.File.Path], name)
	}
	// A name such as IMAGE_TAG says nothing of whose it is, so it is never looked up in unrelated files.
	if len(own) > 0 || v.HasDefault || r.IsSealed || naming.IsAnonymous(key(name)) && len(v.Path) == 1 {
		return own
	}
	return r.anywhere(name)
}

// visible returns the document's definitions that reach an offset.
func (d *Document) visible(name string, at int, exact bool) (found []definition) {
	var later []definition
	narrowest := 0
	for _, candidate := range slices.Backward(spelled(d.defining(name), name, exact)) {
		width := cmp.Or(candidate.To, len(d.File.Text)+1) - candidate.From
		switch {
		case candidate.For != "" || at < candidate.From || at > candidate.From+width || narrowest > 0 && width > narrowest:
			continue
		case candidate.IsOrdered && candidate.Node.Offset+len(candidate.Node.Value) > at:
			if candidate.Node.Offset > at { // a function may run after it
				later = append(later, definition{candidate, d})
			}
			continue
		case width < narrowest:
			found = nil
		}
		if narrowest = width; len(found) == 0 || !found[len(found)-1].IsOrdered || found[len(found)-1].IsConditional {
			found = append(found, definition{candidate, d})
		}
		if len(found) > values.MaxAlternatives {
			break
		}
	}
	slices.Reverse(found)
	if len(found) == 0 && d.Language != naming.Docker {
		return later
	}
	return found
}

// spelled prefers the definitions that are spelled as the name is.
func spelled(definitions []outline.Definition, name string, exact bool) []outline.Definition {
	differs := func(d outline.Definition) bool { return d.Name != name }
	if !slices.ContainsFunc(definitions, differs) {
		return definitions
	}
	if same := slices.DeleteFunc(slices.Clone(definitions), differs); exact || len(same) > 0 {
		return same
	}
	return definitions
}

func shared(documents []*Document, name string, exact bool) (found []definition) {
	for _, d := range documents {
		for _, candidate := range spelled(d.defining(name), name, exact) {
			isRepeated := len(found) > 0 && found[len(found)-1].Node == candidate.Node
			if candidate.IsShared && candidate.For == "" && !isRepeated {
				found = append(found, definition{candidate, d})
			}
		}
	}
	return found
}

func passedAs(passed []definition, name string) []definition {
	return slices.DeleteFunc(slices.Clone(passed), func(d definition) bool { return d.Name != name })
}

// anywhere serves scripts and templates, whose variables are set by whatever runs them.
func (r Resolver) anywhere(name string) []definition {
	isPython := func(l naming.Language) bool { return l == naming.Python || l == naming.Starlark }
	files := slices.DeleteFunc(slices.Clone(r.Library.definers()[key(name)]), func(file string) bool {
		return file == r.Document.File.Path || isPython(naming.LanguageOf(file, "")) != isPython(r.Document.Language) ||
			naming.IsOnTheSide(file) && !naming.IsOnTheSide(r.Document.File.Path)
	})
	slices.SortStableFunc(files, func(a, b string) int {
		return source.Closeness(b, r.Document.File.Path) - source.Closeness(a, r.Document.File.Path)
	})
	var documents []*Document
	for _, file := range files[:min(len(files), values.MaxAlternatives/2)] {
		if d := r.Library.Document(file); d != nil {
			documents = append(documents, d)
		}
	}
	found := shared(documents, name, isPython(r.Document.Language))
	isSpelled := func(d definition) bool { return d.Name == name }
	if !slices.ContainsFunc(found, func(d definition) bool { return mayBeVersion.MatchString(d.Node.Value) }) {
		// Each definition of a version is a pin, but a name is only read: the nearest will do.
		if found = slices.DeleteFunc(found, func(d definition) bool { return !isSpelled(d) }); len(found) > 0 && !naming.SaysVersion(name) {
			return found[:1]
		}
	}
	return found
}

// buildArguments returns what the files beside a Dockerfile pass for one of its arguments.
func (l *Library) buildArguments(folder, name string) (found []definition) {
	for _, d := range l.inFolder(folder, name, naming.Make, naming.Shell, naming.HCL, naming.YAML) {
		for _, node := range slices.Concat(d.Manifest.Nodes, d.Program.Nodes) {
			argument := node
			if _, rest, isFlag := strings.Cut(node.Value, "build-arg="); isFlag || node.Previous().Text() == "--build-arg" {
				if !strings.HasPrefix(strings.TrimLeft(cmp.Or(rest, node.Value), `"'`), name+"=") || strings.Contains(node.Value, " ") {
					continue
				}
				value := values.TrimPrefix(values.TrimPrefix(d.Expr(node), "--build-arg="), name+"=")
				argument = &outline.Node{Value: node.Value, Offset: node.Offset, Expr: value}
			} else if node.Key != name || !node.Parent.Is("args") {
				continue
			}
			found = append(found, definition{outline.Definition{Name: name, Node: argument}, d})
		}
	}
	return found
}
