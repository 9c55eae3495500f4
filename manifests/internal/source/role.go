package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Role is what a file is for, judged by its name.
type Role int

// The roles.
const (
	Code       Role = iota // scripts, build files, programs and whatever else
	Manifest               // YAML, JSON and templates of them
	Dockerfile             // also Containerfile
	Prose                  // documentation
	Record                 // changelogs, tables of data, lock files and backups: never edited
)

var (
	manifestEndings = []string{"yaml", "yml", "json", "manifest"}
	templateEndings = []string{"tmpl", "tpl", "gotmpl", "template", "j2", "jinja", "jinja2"}
	proseEndings    = []string{"md", "mdx", "markdown", "rst", "txt", "adoc", "html", "htm", "svg"}
	recordEndings   = []string{"lock", "sum", "mod", "orig", "bak", "rej", "patch", "diff", "log", "csv", "tsv", "jsonl", "ndjson"}
	programEndings  = []string{"go", "py", "js", "ts", "rb", "sh"}
	recordNames     = []string{"changelog", "change-log", "change_log", "releasenotes", "release-notes", "release_notes", "-lock.", ".lock."}
	fixtureFolders  = []string{"testdata", "test-data", "test_data", "fixtures", "fixture", "__fixtures__", "test-fixtures", "testfixtures", "__snapshots__", "__snapshot__", "golden"}
	// packageLists name a program's libraries, whose versions may be those of a server by chance.
	packageLists = []string{
		"package.json", "npm-shrinkwrap.json", "deno.json", "bower.json", "pyproject.toml", "setup.py", "setup.cfg", "pipfile", "pixi.toml", "environment.yml",
		"cargo.toml", "gemfile", "*.gemspec", "composer.json", "pom.xml", "*.gradle", "*.gradle.kts", "libs.versions.toml", "build.sbt",
		"*.csproj", "*.props", "packages.config", "mix.exs", "pubspec.yaml", "package.swift", "vcpkg.json", "conanfile.py",
	}
	// testDataFolders hold test data only below a folder of tests.
	testDataFolders = []string{"data", "expected", "snapshots"}

	// apiVersionLine is YAML, and not a field of an object in code.
	apiVersionLine = regexp.MustCompile(`apiVersion: [\w./-]+[ \t]*[\r\n]`)
	releaseFolder  = regexp.MustCompile(`^v?\d+\.\d+\.\d+$`)
)

// RoleOf judges a file by its path.
func RoleOf(file string) Role {
	file = strings.ToLower(file)
	parts := strings.Split(path.Base(file), ".")
	stem, endings := parts[0], parts[1:]
	last := strings.TrimPrefix(path.Ext(file), ".")
	switch {
	case slices.Contains(recordEndings, last), strings.HasSuffix(file, "~"),
		slices.ContainsFunc(recordNames, func(name string) bool { return strings.Contains(file, name) }):
		return Record
	case slices.Contains(proseEndings, last):
		if stem == "history" || stem == "news" || stem == "changes" || strings.Contains("/"+file, "/releases/") {
			return Record
		}
		return Prose
	case slices.Contains(programEndings, last):
		return Code
	case slices.ContainsFunc(endings, func(ending string) bool { return slices.Contains(manifestEndings, ending) }):
		return Manifest
	case strings.HasPrefix(stem, "dockerfile"), stem == "containerfile", last == "dockerfile", last == "containerfile":
		return Dockerfile
	case len(endings) == 1 && slices.Contains(templateEndings, last):
		return Manifest
	}
	return Code
}

// IsPackageList tells whether the file lists the libraries of a program.
func IsPackageList(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.ContainsFunc(packageLists, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

// IsLive tells whether something may run the file, and not only people read it.
func IsLive(file string) bool {
	role := RoleOf(file)
	return role != Prose && role != Record
}

// IsMaintained tells whether the file is live, and its versions may move.
func IsMaintained(file string) bool { return IsLive(file) && Frozen(file) == "" }

// HoldsManifests tells whether the file is a manifest, or code with one inside.
func (f *File) HoldsManifests() bool {
	if f.Role != Code {
		return f.Role == Manifest
	}
	return strings.Contains(f.Text, "apiVersion: ") && !isTest(f.Path) && apiVersionLine.MatchString(f.Text)
}

func isTest(file string) bool {
	name := path.Base(file)
	return strings.Contains(name, "_test.") || strings.Contains(name, ".test.") || strings.HasSuffix(name, ".golden")
}

// Frozen says why a file's versions must stay as they are, or returns "".
func Frozen(file string) string {
	// values.test.yaml is the test environment's, not a test.
	if isTest(file) && (RoleOf(file) != Manifest || !strings.Contains(file, ".test.")) {
		return "test data"
	}
	inTests := false
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if slices.Contains(fixtureFolders, folder) || inTests && slices.Contains(testDataFolders, folder) {
			return "test data"
		}
		inTests = inTests || folder == "test" || folder == "tests"
		if strings.Count(folder, ".") == 2 && releaseFolder.MatchString(folder) {
			return "a copy of release " + folder
		}
	}
	if inTests && strings.HasPrefix(path.Base(file), "expected") {
		return "test data"
	}
	return ""
}
