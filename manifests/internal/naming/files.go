package naming

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests/internal/reason"
)

// Role is what a file is for, going by its path.
type Role int

// The roles.
const (
	Code       Role = iota // scripts, build files, programs and whatever else
	Manifest               // YAML, JSON and templates of them
	Dockerfile             // also Containerfile
	Prose                  // documentation
	ReadOnly               // changelogs, tables of data, lock files and backups: never edited
)

var (
	manifestEndings = []string{"yaml", "yml", "json", "manifest"}
	templateEndings = []string{"tmpl", "tpl", "gotmpl", "template", "j2", "jinja", "jinja2"}
	proseEndings    = []string{"md", "mdx", "markdown", "rst", "txt", "adoc", "html", "htm", "svg"}
	readOnlyEndings = []string{"lock", "sum", "mod", "orig", "bak", "rej", "patch", "diff", "log", "csv", "tsv", "jsonl", "ndjson"}
	programEndings  = []string{"go", "py", "js", "ts", "rb", "sh"}
	readOnlyNames   = []string{"changelog", "change-log", "change_log", "releasenotes", "release-notes", "release_notes"}
	lockFiles       = []string{"package-lock.json", "pnpm-lock.yaml", "packages-lock.json", "conda-lock.yml"}
	// sideFolders hold what shows or tests a project, and is no part of what it ships.
	sideFolders = []string{"test", "tests", "testing", "e2e", "integration", "inttest", "molecule", "example", "examples", "sample", "samples", "demo", "demos", "doc", "docs", "website", "tutorial", "tutorials",
		"fake", "fakes", "mock", "mocks", "testutil", "testutils", "benchmark", "benchmarks"}
	fixtureFolders = []string{"testdata", "test-data", "test_data", "testfiles", "fixtures", "fixture", "__fixtures__", "test-fixtures", "testfixtures", "__snapshots__", "__snapshot__", "golden"}
	// packageLists name a program's libraries, whose versions may be those of a server by chance.
	packageLists = []string{
		"package.json", "npm-shrinkwrap.json", "deno.json", "bower.json", "pyproject.toml", "setup.py", "setup.cfg", "pipfile", "pixi.toml", "environment.yml",
		"cargo.toml", "gemfile", "*.gemspec", "composer.json", "pom.xml", "*.gradle", "*.gradle.kts", "libs.versions.toml", "build.sbt",
		"*.csproj", "*.props", "packages.config", "mix.exs", "pubspec.yaml", "package.swift", "vcpkg.json", "conanfile.py",
	}
	// testDataFolders hold test data only below a folder of tests.
	testDataFolders = []string{"data", "expected", "snapshots"}

	releaseFolder = regexp.MustCompile(`^v?\d+\.\d+\.\d+$`)
)

// RoleOf returns the role of the file at a path.
func RoleOf(file string) Role {
	file = strings.ToLower(file)
	parts := strings.Split(path.Base(file), ".")
	stem, endings := parts[0], parts[1:]
	last := strings.TrimPrefix(path.Ext(file), ".")
	switch {
	case slices.Contains(readOnlyEndings, last), strings.HasSuffix(file, "~"),
		isHistory(file, last):
		return ReadOnly
	case last == "txt" && (strings.Contains(stem, "image") || stem == "version"):
		return Code // a list that programs read
	case len(endings) > 1 && slices.Contains(templateEndings, last) && slices.Contains(proseEndings, endings[len(endings)-2]):
		return Prose
	case slices.Contains(proseEndings, last):
		if stem == "history" || stem == "news" || stem == "changes" || strings.Contains("/"+file, "/releases/") {
			return ReadOnly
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

// isHistory tells a changelog, or one entry of it, and a lock file. A service may be
// called changelog-api or redis-lock, so only whole names count for a manifest.
func isHistory(file, ending string) bool {
	name := path.Base(file)
	if slices.Contains(lockFiles, name) || strings.Contains(name, ".lock.") {
		return true
	}
	if !strings.Contains(file, "change") && !strings.Contains(file, "release") {
		return false // each of readOnlyNames has one of these
	}
	for part := range strings.SplitSeq(file, "/") {
		stem, _, _ := strings.Cut(strings.TrimPrefix(part, "."), ".")
		if slices.ContainsFunc(readOnlyNames, func(word string) bool {
			return strings.TrimSuffix(stem, "s") == strings.TrimSuffix(word, "s") || strings.Contains(part, word) && (ending == "" || slices.Contains(proseEndings, ending))
		}) {
			return true
		}
	}
	return false
}

// IsOnTheSide tells whether the file is among tests, examples or documentation.
func IsOnTheSide(file string) bool {
	for part := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if slices.Contains(sideFolders, strings.Trim(part, "_.")) {
			return true
		}
	}
	name := strings.ToLower(path.Base(file))
	return strings.HasPrefix(name, "test_") && strings.HasSuffix(name, ".py") || strings.Contains(name, ".spec.") || strings.HasSuffix(name, ".bats") ||
		strings.Contains(name, ".example") || strings.Contains(name, ".sample") || strings.Contains(name, ".tftest.")
}

// IsKustomization tells whether kustomize reads the file.
func IsKustomization(file string) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(file)), "kustomization")
}

// IsPackageList tells whether the file lists the libraries of a program.
func IsPackageList(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.ContainsFunc(packageLists, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

// IsEditable tells whether a bump may change the file or mention it.
func IsEditable(file string) bool { return RoleOf(file) != ReadOnly }

// IsLive tells whether a program may read the file, and not only people.
func IsLive(file string) bool {
	role := RoleOf(file)
	return role != Prose && role != ReadOnly
}

// IsMaintained tells whether the file is live, and its versions may move.
func IsMaintained(file string) bool { return IsLive(file) && !Frozen(file).IsSet() }

// IsTest tells whether the file is named as a test or its expected output.
func IsTest(file string) bool {
	name := path.Base(file)
	return strings.Contains(name, "_test.") || strings.Contains(name, ".test.") || strings.HasSuffix(name, ".golden")
}

// Frozen says why a file's versions must stay as they are, if they must.
func Frozen(file string) reason.Reason {
	// values.test.yaml is the test environment's, not a test.
	if IsTest(file) && (RoleOf(file) != Manifest || !strings.Contains(file, ".test.")) {
		return reason.TestData
	}
	inTests := false
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if slices.Contains(fixtureFolders, folder) || inTests && slices.Contains(testDataFolders, folder) {
			return reason.TestData
		}
		inTests = inTests || folder == "test" || folder == "tests"
		if strings.Count(folder, ".") == 2 && releaseFolder.MatchString(folder) {
			return reason.ReleaseCopy.With(folder)
		}
	}
	if inTests && strings.HasPrefix(path.Base(file), "expected") {
		return reason.TestData
	}
	return reason.Reason{}
}
