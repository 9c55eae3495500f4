package scope

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/source"
)

// definerEndings are those of the files whose variables any script or template may use.
var definerEndings = []string{"", ".sh", ".bash", ".env", ".mk", ".make", ".yaml", ".yml", ".sls", ".properties", ".tfvars", ".conf", ".py", ".bzl", ".star",
	".ts", ".js", ".mjs", ".rb", ".cue"}

// Library reads the files that others take their variables from, each once and only when
// one is asked for. It is safe for concurrent use.
type Library struct {
	tree *source.Tree
	// definers has, by key, the files that may define it.
	definers func() map[string][]string
	// definersFor has those that one kind of file may take it from.
	definersFor memo[asker, []string]
	// passed has the inputs of modules and templates.
	passed func() map[input][]definition
	// arguments has what builds pass to Dockerfiles.
	arguments func() map[input][]argument
	groups    memo[group, *groupFiles]
	documents memo[string, *Document]
	files     sync.Map // path → *source.File
}

// input is a name that is passed to a file or a folder.
type input struct{ to, name string }

// NewLibrary reads nothing yet.
func NewLibrary(ctx context.Context, tree *source.Tree) *Library {
	l := &Library{tree: tree}
	l.definers = sync.OnceValue(func() map[string][]string { return l.indexDefiners(ctx) })
	l.passed = sync.OnceValue(func() map[input][]definition { return l.indexPassed(ctx) })
	l.arguments = sync.OnceValue(func() map[input][]argument { return l.indexArguments(ctx) })
	return l
}

type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	once, known := m.values.Load(key)
	if !known {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return once.(func() V)() //nolint:forcetypeassert // the map holds nothing else
}

// File returns a file that the library has kept, or else reads it.
func (l *Library) File(name string, how source.Reading) (*source.File, error) {
	if file, isKept := l.files.Load(name); isKept {
		return file.(*source.File), nil //nolint:forcetypeassert // the map holds nothing else
	}
	return l.tree.ReadAs(name, how)
}

// Keep is File for one that will be needed again. It is nil for one that cannot be read, which the
// scan reports when its own turn comes.
func (l *Library) Keep(name string, how source.Reading) *source.File {
	file, _ := l.File(name, how)
	if file != nil && !file.IsCut {
		l.files.LoadOrStore(name, file)
	}
	return file
}

func (l *Library) file(name string) *source.File { return l.Keep(name, source.Whole) }

// Document returns a file of the tree as it is read, or nil.
func (l *Library) Document(name string) *Document {
	return l.documents.get(name, func() *Document {
		if file := l.file(name); file != nil {
			return Read(file)
		}
		return nil
	})
}

// Read is Document for a file that is in memory already. It keeps only the kinds of file that others
// mostly take their variables from. Keeping all YAML costs memory, and saves no time.
func (l *Library) Read(file *source.File) *Document {
	name := path.Base(file.Path)
	if isKept := file.Role != naming.Manifest || name == "values.yaml" || name == "Chart.yaml"; !isKept || file.IsCut {
		if _, isRead := l.documents.values.Load(file.Path); isRead {
			return l.Document(file.Path)
		}
		return Read(file)
	}
	l.files.LoadOrStore(file.Path, file)
	return l.Document(file.Path)
}

// Outline returns a file as YAML. It parses only one that the library has not kept, and does not keep it.
func (l *Library) Outline(file *source.File) outline.Outline {
	if _, isKept := l.documents.values.Load(file.Path); isKept {
		if d := l.Document(file.Path); d != nil && len(d.Manifest.Documents) > 0 {
			return d.Manifest
		}
	}
	parsed, _ := outline.Parse(file) // the scan has reported a file that is past a limit
	return parsed
}

// isPlainObject tells a Kubernetes object that holds no variables. Only a ConfigMap or a template does.
func isPlainObject(file *source.File) bool {
	head := file.Text[:min(len(file.Text), objectHead)]
	isObject := file.Role == naming.Manifest && strings.Contains(head, "apiVersion: ") && strings.Contains(head, "\nkind: ")
	return isObject && !file.HasAny("kind: ConfigMap", "{% set", "{%- set")
}

// packageFolder returns the folder that an import path ends in, if it is in the tree.
func (l *Library) packageFolder(importPath string) (string, bool) {
	for rest, found := importPath, true; found; {
		if _, rest, found = strings.Cut(rest, "/"); found && len(l.tree.Below(rest)) > 0 {
			return rest, true
		}
	}
	return "", false
}

// parseAll returns the documents of the files that both tests accept. It uses every core, since the scan's other workers soon wait for them too.
func (l *Library) parseAll(ctx context.Context, wantsPath func(string) bool, wantsText func(*source.File) bool) []*Document {
	read := func(name string) (*source.File, error) { return l.file(name), nil }
	documents, _, _ := source.CollectWith(ctx, l.tree, read, wantsPath, func(file *source.File) ([]*Document, error) {
		if !wantsText(file) {
			return nil, nil
		}
		return []*Document{l.Document(file.Path)}, nil
	})
	return documents
}

func (l *Library) indexPassed(ctx context.Context) map[input][]definition {
	isTerraform := func(name string) bool {
		return (strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tofu")) && naming.IsMaintained(name) && !l.tree.IsOnTheSide(name)
	}
	mayPass := func(file *source.File) bool { return file.HasAny("module ", "templatefile") }
	passed := map[input][]definition{}
	for _, document := range l.parseAll(ctx, isTerraform, mayPass) {
		for i := range document.Program.Definitions {
			if d := &document.Program.Definitions[i]; d.For != "" {
				in := input{d.For, d.Name}
				passed[in] = append(passed[in], definition{d, document})
			}
		}
	}
	return passed
}

type asker struct {
	key         string
	family      naming.Language
	isOnTheSide bool
}

// familyOf is the same for languages that may take each other's variables. Scripts and templates are one family.
func familyOf(language naming.Language) naming.Language {
	switch language {
	case naming.Python, naming.Starlark:
		return naming.Python
	case naming.Records:
		return language
	default:
		return naming.Shell
	}
}

// nearestDefiners returns other files that may define a name for a document, the closest first.
func (l *Library) nearestDefiners(d *Document, name string, limit int) (nearest []string) {
	a := asker{key(name), familyOf(d.Language), l.tree.IsOnTheSide(d.File.Path)}
	files := l.definersFor.get(a, func() []string {
		return slices.DeleteFunc(slices.Clone(l.definers()[a.key]), func(file string) bool {
			return familyOf(naming.LanguageOf(file, "")) != a.family || !a.isOnTheSide && l.tree.IsOnTheSide(file)
		})
	})
	// The paths are sorted, so each folder further up widens one range of them.
	start, isListed := slices.BinarySearch(files, d.File.Path)
	end := start
	if isListed {
		end++
	}
	for folder := d.File.Path; folder != "." && len(nearest) < limit; {
		from, to := 0, len(files)
		if folder = path.Dir(folder); folder != "." {
			from, _ = slices.BinarySearch(files, folder+"/")
			to, _ = slices.BinarySearch(files, folder+"0") // '0' follows '/'
		}
		for _, more := range [][]string{files[from:start], files[end:to]} {
			nearest = append(nearest, more[:min(len(more), limit-len(nearest))]...)
		}
		start, end = from, to
	}
	return nearest
}

const objectHead = 2 << 10

// indexDefiners goes by the look of lines, since parsing every file would cost too much.
func (l *Library) indexDefiners(ctx context.Context) map[string][]string {
	type entry struct{ key, file string }
	mayDefine := func(file string) bool {
		name := strings.ToLower(path.Base(file))
		return (slices.Contains(definerEndings, path.Ext(name)) || strings.HasPrefix(name, "makefile")) && naming.IsMaintained(file)
	}
	isBuildFile := func(file string) bool {
		return naming.ContainsAny(file, "bake", "devcontainer.json") || path.Base(file) == "Tiltfile"
	}
	wants := func(file string) bool {
		return (mayDefine(file) || isBuildFile(file) && naming.IsMaintained(file)) && !l.tree.IsChartTemplate(file)
	}
	read := func(file string) (*source.File, error) { return l.Keep(file, source.WithoutCRDs), nil }
	entries, _, _ := source.CollectWith(ctx, l.tree, read, wants, func(file *source.File) (found []entry, _ error) {
		if mayPassArguments(file) {
			found = append(found, entry{passesArguments, file.Path})
		}
		if isPlainObject(file) || !mayDefine(file.Path) {
			return found, nil
		}
		for line := range file.Lines {
			if name := assignedIn(line); name != "" {
				found = append(found, entry{key(name), file.Path})
			}
		}
		return found, nil
	})
	definers := map[string][]string{}
	for _, e := range entries {
		if files := definers[e.key]; len(files) == 0 || files[len(files)-1] != e.file {
			definers[e.key] = append(files, e.file)
		}
	}
	return definers
}

// hasDigitOrSlash is true of any version, and of most parts of a reference.
func hasDigitOrSlash(text string) bool {
	for i := range len(text) {
		if '/' <= text[i] && text[i] <= '9' { // '0' follows '/'
			return true
		}
	}
	return false
}

// assignedIn returns the name that a line may give a version, or a part of a reference.
func assignedIn(line source.Line) string {
	end := strings.IndexByte(line.Text, ':')
	if equals := strings.IndexByte(line.Text, '='); end < 0 || 0 <= equals && equals < end {
		end = equals
	}
	if end < 0 {
		if rest, isEnv := strings.CutPrefix(line.Text, "ENV "); isEnv {
			name, _, _ := strings.Cut(rest, " ")
			return name
		}
		return ""
	}
	if line.Indent() > 0 && !hasDigitOrSlash(line.Text[end:]) {
		return ""
	}
	head := strings.TrimRight(line.Text[:end], " \t?+\"")
	return head[strings.LastIndexAny(head, " \t$\"{")+1:]
}
