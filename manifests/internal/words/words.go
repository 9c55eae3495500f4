// Package words is the one table of words that speak against a version being a pin. A word is the
// weakest evidence there is: a claim that it doubts is listed, and the user or history overrules it.
package words

import "slices"

// Meaning is what a word suggests.
type Meaning int

// The meanings, each with the kind of name in which its words count.
const (
	// Example is a folder that shows a project, or stands in for a part of it.
	Example Meaning = iota
	// Test is a folder that tests or documents a project. It may as well be an environment or an app.
	Test
	// Collection is a folder of things that people name freely, so that a word of Test below it is only a name.
	Collection
	// Fixture is a folder of test data, and TestData one that is so only below a folder of tests.
	Fixture
	TestData
	// Sample, after the word test or mock in a folder's name, makes it one of test data.
	Sample
	// Retired is a folder of what is no longer in use, and Migration one of numbered steps that each run once.
	Retired
	Migration
	// Copy is a folder of other projects' files.
	Copy
	// Output is a folder, or a word in the name of a file, that a program writes.
	Output
	// Bound, in a variable, makes a version a limit or a memory.
	Bound
	// Earlier, in a variable that is put to use, names a version that is old on purpose, as for a test of upgrades.
	Earlier
	// Specification, at the end of a variable, makes a version that of a format and of no program.
	Specification
	// Metadata is a key below which versions describe something else.
	Metadata
	// Prose is a key of text for people, or of a copy of past state.
	Prose
	// Link is a key of an address that nothing downloads.
	Link
	// PackageList is a glob of the files that list a program's libraries.
	PackageList
)

var table = [...][]string{
	Example:    {"example", "examples", "sample", "samples", "demos", "tutorial", "tutorials", "fake", "fakes", "mock", "mocks", "testutil", "testutils"},
	Test:       {"test", "tests", "testing", "e2e", "integration", "inttest", "molecule", "demo", "doc", "docs", "versioned_docs", "smoke", "website", "benchmark", "benchmarks"},
	Collection: {"roles", "apps", "applications", "services", "charts", "clusters", "overlays", "envs", "environments", "namespaces", "tenants"},
	Fixture:    {"fixtures", "fixture", "__fixtures__", "__snapshots__", "__snapshot__", "golden"},
	TestData:   {"data", "expected", "snapshots"},
	Sample:     {"data", "files", "fixtures", "assets", "charts"},
	Retired:    {"archive", "archived", "attic", "deprecated", "disabled", "graveyard", "obsolete", "retired", "unused"},
	Migration:  {"migration", "migrations"},
	Copy:       {"upstream", "upstreams", "vendored", "vendors", "third-party", "thirdparty", "3rdparty"},
	Output:     {"generated", "rendered", "compiled", "dist"},
	Bound: {"min", "minimum", "minimal", "max", "maximum", "maximal", "oldest", "newest", "lowest", "highest", "supported", "unsupported", "required", "requires",
		"compatible", "compat", "previous", "prev", "old", "older", "legacy", "deprecated", "removed", "since", "from", "until", "before", "after", "first", "initial",
		"expected", "next", "constraint", "recommended", "fixed", "added", "introduced", "affected", "broken", "last", "no", "fake", "mock", "dummy"},
	Earlier:       {"previous", "prev", "old", "older", "oldest", "min", "minimum", "minimal", "lowest"},
	Specification: {"api", "schema", "protocol", "spec", "format", "tls", "ssl", "http"},
	Metadata:      {"labels", "annotations", "matchLabels", "matrix", "dependencies", "properties", "status", "panels", "rows", "__requires"},
	Prose:         {"description", "examples", "kubectl.kubernetes.io/last-applied-configuration", "artifacthub.io/changes", "error_message"},
	Link:          {"$schema", "$id", "$ref", "icon", "home", "documentation", "docs"},
	PackageList: {"package.json", "npm-shrinkwrap.json", "deno.json", "bower.json", "pyproject.toml", "setup.py", "setup.cfg", "pipfile", "pixi.toml", "environment.yml",
		"cargo.toml", "gemfile", "*.gemspec", "composer.json", "pom.xml", "*.gradle", "*.gradle.kts", "libs.versions.toml", "build.sbt",
		"*.csproj", "*.props", "packages.config", "mix.exs", "pubspec.yaml", "package.swift", "vcpkg.json", "conanfile.py"},
}

// Words returns those that have the meaning. The caller must not change them.
func (m Meaning) Words() []string { return table[m] }

// Has tells whether a word has the meaning.
func (m Meaning) Has(word string) bool { return slices.Contains(table[m], word) }
