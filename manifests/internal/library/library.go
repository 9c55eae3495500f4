// Package library reads the dependencies in the manifests and locks of programming languages.
package library

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/source"
	"github.com/bumper/bumper/manifests/version"
)

// manifest is a kind of file that lists dependencies. Its pattern has the groups name and versions.
type manifest struct {
	files   string
	pattern *regexp.Regexp
	locks   []lock
}

// lock is a kind of file that fixes them. Its pattern has NAME for the library, and a group for the version.
type lock struct{ file, pattern string }

const tomlPackage = `(?m)^name = "NAME"\nversion = "([^"]+)"`

var (
	nodeLocks = []lock{
		{"package-lock.json", `"(?:node_modules/)?NAME": \{\s*"version": "([^"]+)"`},
		{"yarn.lock", `(?m)^"?NAME@.*\n +version:? "?([^"\s]+)`},
		{"pnpm-lock.yaml", `(?m)^ +['"]?/?NAME[@/](\d[^:('"_]*)`},
		{"bun.lock", `\["NAME@([^"]+)"`},
	}
	pythonLocks = []lock{
		{"uv.lock", tomlPackage}, {"poetry.lock", tomlPackage}, {"pdm.lock", tomlPackage},
		{"Pipfile.lock", `"NAME": \{[^{}]*?"version": "==([^"]+)"`},
	}
	kinds = []manifest{
		{"package.json", regexp.MustCompile(`"([@\w][\w./-]*)"\s*:\s*"([\^~=<>v ]*\d[^"]*)"`), nodeLocks},
		{"{requirements*,*-requirements,constraints*}.txt", regexp.MustCompile(`(?m)^([\w.-]+)(?:\[.*\])? *([=~<>!][^;#\\\n]*)`), nil},
		{"{pyproject.toml,setup.py}", regexp.MustCompile(`["']([\w.-]+)(?:\[[^\]]*\])? *\(?([=~<>!]=?[^"';)\n]*)?\)?["';]`), pythonLocks},
		{"{pyproject.toml,Pipfile}", regexp.MustCompile(`(?m)^([\w.-]+) *= *(?:\{.*version *= *)?"([\^~=<>*\d][^"]*)"`), pythonLocks},
		{"Gemfile", regexp.MustCompile(`(?m)^\s*gem +["']([\w.-]+)["'](?:, *["']([^"']+)["'])?`), []lock{{"Gemfile.lock", `(?m)^    NAME \((\d[\d.]*)`}}},
		{"pom.xml", regexp.MustCompile(`<artifactId>([\w.-]+)</artifactId>\s*<version>([^<]+)<`), nil},
		{"build.gradle{,.kts}", regexp.MustCompile(`["'][\w.-]+:([\w.-]+):(\d[^"']*)["']`), nil},
		{"{*.csproj,Directory.Packages.props}", regexp.MustCompile(`<Package\w+ Include="([\w.-]+)" +Version="([^"]+)"`), nil},
	}
	// endings are those of the kinds, and spare most files the globs.
	endings      = []string{"", ".json", ".txt", ".toml", ".py", ".xml", ".gradle", ".kts", ".csproj", ".props"}
	exactVersion = regexp.MustCompile(`^\s*=*\s*v?(\d+\.\d+\.\d+(?:\.\d+)?)(?:\+\w+)?\s*$`)
	// mavenProperty is a version that the same file defines.
	mavenProperty = regexp.MustCompile(`^\$\{([\w.-]+)\}$`)
	separators    = strings.NewReplacer("_", "-", ".", "-")
)

// Index has the dependencies of a tree by name. It is safe for concurrent use.
type Index struct {
	tree   *source.Tree
	mu     sync.Mutex
	byName map[string][]*dependency
	// installed has what installedIn found, by file.
	installed map[string]map[string][]manifests.Library
}

type dependency struct {
	manifests.Library
	// locks is nil once they have been read.
	locks []lock
}

func key(name string) string { return separators.Replace(strings.ToLower(name)) }

// Read reads the manifests. A lock is read only for a library that is asked for.
func Read(tree *source.Tree) *Index {
	x := &Index{tree: tree, byName: map[string][]*dependency{}, installed: map[string]map[string][]manifests.Library{}}
	for _, name := range tree.Paths {
		if !slices.Contains(endings, path.Ext(name)) {
			continue
		}
		for _, kind := range kinds {
			if !doublestar.MatchUnvalidated(kind.files, path.Base(name)) || tree.Frozen(name).IsSet() {
				continue
			}
			if file, _ := tree.Read(name); file != nil {
				x.add(file, kind)
			}
		}
	}
	return x
}

func (x *Index) add(file *source.File, kind manifest) {
	text := string(file.Unix())
	hasHashes := file.HasAny("--hash=")
	for _, at := range kind.pattern.FindAllStringSubmatchIndex(text, -1) {
		line, versions := file.LineAt(at[2]), ""
		if at[4] >= 0 {
			versions = text[at[4]:at[5]]
		}
		if property := mavenProperty.FindStringSubmatch(versions); property != nil {
			_, rest, _ := strings.Cut(text, "<"+property[1]+">")
			versions, _, _ = strings.Cut(rest, "<")
		}
		found := &dependency{manifests.Library{Name: text[at[2]:at[3]], IsLocked: hasHashes, File: file.Path, Line: line.Number}, kind.locks}
		if exact := exactVersion.FindStringSubmatch(versions); exact != nil {
			found.Version = exact[1]
		} else {
			found.Range = version.UpperBounded(strings.TrimSpace(versions), false)
		}
		if !line.IsComment() {
			x.byName[key(found.Name)] = append(x.byName[key(found.Name)], found)
		}
	}
}

// Nearest returns the libraries of these names that stand closest to a file.
func (x *Index) Nearest(file *source.File, names []string) (found []manifests.Library) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.installed[file.Path] == nil {
		x.installed[file.Path] = installedIn(file)
	}
	var all []*dependency
	for _, name := range names {
		found, all = append(found, x.installed[file.Path][name]...), append(all, x.byName[key(name)]...)
	}
	if found != nil {
		return found
	}
	nearest, _ := source.Nearest(file.Path, all, func(d *dependency) string { return d.File })
	for _, d := range nearest {
		if locked := x.locked(d); locked != "" {
			d.Version, d.IsLocked = cmp.Or(d.Version, locked), true
		}
		d.locks = nil
		if d.Version+d.Range != "" && !slices.Contains(found, d.Library) {
			found = append(found, d.Library)
		}
	}
	return found
}

var installed = regexp.MustCompile(`[\s"']([@\w][\w./-]*)(?:\[[^\]]*\])?(?:==|@)(\d+\.\d+\.\d+)\b`)

// installedIn finds the libraries that a file's own commands install at one version, as pip's and npm's do.
func installedIn(file *source.File) map[string][]manifests.Library {
	found := map[string][]manifests.Library{}
	for line := range file.LinesWith("==", "@") {
		for _, match := range installed.FindAllStringSubmatch(line.Text, -1) {
			if !line.IsComment() {
				found[match[1]] = append(found[match[1]], manifests.Library{Name: match[1], Version: match[2], File: file.Path, Line: line.Number})
			}
		}
	}
	return found
}

// locked looks beside the manifest, and then above it, where a workspace has its lock.
func (x *Index) locked(d *dependency) string {
	for folder := path.Dir(d.File); ; folder = path.Dir(folder) {
		for _, kind := range d.locks {
			file, _ := x.tree.Read(path.Join(folder, kind.file))
			if file == nil {
				continue
			}
			pattern := regexp.MustCompile("(?i)" + strings.Replace(kind.pattern, "NAME", regexp.QuoteMeta(d.Name), 1))
			if match := pattern.FindStringSubmatch(source.Normalize(file.Text)); match != nil {
				return match[1]
			}
		}
		if folder == "." {
			return ""
		}
	}
}
