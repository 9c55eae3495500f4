package scope

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

// maxAliases bounds the variables that one lookup follows which only name another's record. It counts
// them all, since each may have several definitions.
const maxAliases = 32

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
	*outline.Definition
	in *Document
}

// LookUp implements values.Scope.
func (r Resolver) LookUp(v values.Var) []values.Binding {
	switch last := v.Path[len(v.Path)-1]; {
	case isArchitecture(last):
		return nil // a script sets it to each architecture in turn
	case last == "PATH":
		return nil // it holds no pin, and a script may extend it hundreds of times, each in terms of all the others
	case strings.HasPrefix(last, "CI_") && dependencyProxy.MatchString(last):
		return []values.Binding{{Value: values.Literal{Text: "docker.io"}, Scope: r}}
	}
	bindings := r.bind(v, new(int))
	if len(v.Path) > 1 && len(bindings) == 0 && !r.isStrict() && !slices.Contains(v.Path, values.AnyField) && len(naming.Words(v.Path[len(v.Path)-1])) > 1 {
		// What fills a template often has a name of its own for the variables: env.X, .Config.X, pillar['x'].
		v.Path = v.Path[len(v.Path)-1:]
		bindings = r.bind(v, new(int))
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

func (r Resolver) bind(v values.Var, aliases *int) (bindings []values.Binding) {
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
			found[i].IsConditional, found[i].IsPassed = d.IsConditional, d.For != ""
		}
		if len(found) > 0 {
			r.Uses(d.in.File.Path)
		}
		limit := values.MaxAlternatives
		if d.For != "" {
			limit += values.MaxCallers
		}
		if bindings = append(bindings, found...); len(bindings) > limit {
			break
		}
	}
	return bindings
}

// descend follows fields down from a definition's node.
func (r Resolver) descend(node *outline.Node, fields []string, aliases *int) (bindings []values.Binding) {
	expr := r.Document.Expr(node)
	alias, isAlias := expr.(values.Var)
	switch {
	case node == nil:
	case len(fields) == 0 && expr != nil:
		return []values.Binding{{Value: expr, Place: r.Document.File.At(node.Offset), Scope: r}}
	case len(fields) == 0:
	case isAlias && *aliases < maxAliases:
		*aliases++
		alias.Path = slices.Concat(alias.Path, fields)
		return r.bind(alias, aliases)
	case fields[0] == values.FirstKey && len(node.Items()) > 0:
		return r.firstOf(node.Items()[0])
	case fields[0] != values.AnyField:
		return r.descend(node.Get(fields[0]), fields[1:], aliases)
	default:
		for _, entry := range node.Items()[:min(len(node.Items()), values.MaxAlternatives/4)] {
			bindings = append(bindings, r.descend(entry, fields[1:], aliases)...)
		}
		for i := range bindings {
			bindings[i].InTable = !slices.Contains(fields, values.FirstKey) // the tables for each architecture start alike
		}
	}
	return bindings
}

// firstOf binds the key of a table's first row, or a list's first item.
func (r Resolver) firstOf(row *outline.Node) []values.Binding {
	if row.Key == "" {
		return r.descend(row, nil, nil)
	}
	file := r.Document.File
	line := file.LineAt(row.Offset)
	start := strings.LastIndex(file.Text[line.Start:max(line.Start, row.Offset)], row.Key)
	if start < 0 {
		return nil
	}
	start += line.Start
	return []values.Binding{{Value: values.Literal(values.Span(file, start, start+len(row.Key))), Place: file.At(start), Scope: r}}
}

// definitions looks in the nearest place that has any.
func (r Resolver) definitions(v values.Var) []definition {
	d, l, name := r.Document, r.Library, v.Path[0]
	if v.Package != "" {
		if folder, found := l.packageFolder(v.Package); found {
			return shared(l.inFolder(group{folder, naming.Go}, name), name, true)
		}
		return nil
	}
	if d.Language == naming.HCL {
		own := shared(l.inFolder(group{d.folder(), naming.HCL}, name[strings.IndexByte(name, '.')+1:]), name, true)
		return append(own, l.passed()[input{d.folder(), name}]...)
	}
	own := d.visible(name, v.At, r.isStrict())
	switch {
	case d.Language == naming.Docker:
		own = append(own, l.buildArguments(d.File.Path, name)...)
	case d.Language == naming.Go && len(own) == 0:
		return shared(l.inFolder(group{d.folder(), naming.Go}, name), name, true)
	}
	if len(own) == 0 {
		if env := path.Join(d.folder(), ".env"); l.tree.Has(env) && l.Document(env) != nil {
			own = shared([]*Document{l.Document(env)}, name, false)
		}
	}
	if len(own) == 0 && d.Language != naming.Docker {
		own = l.passed()[input{d.File.Path, name}]
	}
	// A name such as IMAGE_TAG says nothing of whose it is, so it is never looked up in unrelated files.
	if len(own) > 0 || v.HasDefault || r.IsSealed || naming.IsAnonymous(key(name)) && len(v.Path) == 1 {
		return own
	}
	return d.elsewhere.get(name, func() []definition { return r.anywhere(name) })
}

func shared(documents []*Document, name string, exact bool) (found []definition) {
	for _, d := range documents {
		candidates := d.spelled(name, exact)
		if candidates == nil {
			continue
		}
		for _, candidate := range candidates.all {
			isRepeated := len(found) > 0 && found[len(found)-1].Node == candidate.Node
			if candidate.IsShared && candidate.For == "" && !isRepeated {
				found = append(found, definition{candidate, d})
			}
		}
	}
	return found
}

// anywhere serves scripts and templates, whose variables are set by whatever runs them.
func (r Resolver) anywhere(name string) []definition {
	var documents []*Document
	for _, file := range r.Library.nearestDefiners(r.Document, name, values.MaxAlternatives/2) {
		if d := r.Library.Document(file); d != nil {
			documents = append(documents, d)
		}
	}
	found := shared(documents, name, familyOf(r.Document.Language) != naming.Shell)
	isSpelled := func(d definition) bool { return d.Name == name }
	if !slices.ContainsFunc(found, func(d definition) bool { return mayBeVersion.MatchString(d.Node.Value) }) {
		// Each definition of a version is a pin, but a name is only read: the nearest will do.
		if found = slices.DeleteFunc(found, func(d definition) bool { return !isSpelled(d) }); len(found) > 0 && !naming.SaysVersion(name) {
			return found[:1]
		}
	}
	return found
}
