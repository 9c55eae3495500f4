package naming

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/words"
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

	releaseFolder = regexp.MustCompile(`^v?\d+\.\d+\.\d+(?:\+.+|-(?:alpha|beta|rc)[.\d]*)?$`)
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

// IsNamedAsExample tells whether the file's own name says that it is a test or an example.
func IsNamedAsExample(file string) bool {
	name := strings.ToLower(path.Base(file))
	isPythonTest := strings.HasPrefix(name, "test_") && strings.HasSuffix(name, ".py")
	return isPythonTest || strings.HasSuffix(name, ".bats") || ContainsAny(name, ".spec.", ".example", ".sample", ".tftest.") ||
		EndsInExample(strings.TrimSuffix(name, path.Ext(name)))
}

// EndsInTests tells a folder such as unittests, e2e-test or .policy-test. With another word before it, test may be an environment.
func EndsInTests(folder string) bool {
	kind, isTest := strings.CutSuffix(strings.ToLower(folder), "test")
	isKindOfTest := isTest && (strings.HasPrefix(kind, ".") || words.Test.Has(strings.TrimRight(kind, "-_")))
	return isKindOfTest || strings.HasSuffix(folder, "tests")
}

// EndsInExample tells a name such as cluster-example. One that only starts so may be an app's, or a domain.
func EndsInExample(name string) bool {
	return ContainsAny(name, "example", "sample") && words.Example.Has(name[strings.LastIndexAny(name, "-_.")+1:])
}

// SaysWhatFolderIs is false of the names that a folder of any kind may hold: a README, OWNERS, a Makefile, a dot file.
func SaysWhatFolderIs(name string) bool {
	return IsLive(name) && !strings.HasPrefix(name, ".") && strings.ToLower(name[:1]) == name[:1]
}

// IsKustomization tells whether kustomize reads the file.
func IsKustomization(file string) bool {
	return strings.HasPrefix(strings.ToLower(path.Base(file)), "kustomization")
}

// IsPackageList tells whether the file lists the libraries of a program.
func IsPackageList(file string) bool {
	name := strings.ToLower(path.Base(file))
	return slices.ContainsFunc(words.PackageList.Words(), func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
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
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		folder := strings.ToLower(name)
		if words.Fixture.Has(folder) || ContainsAny(folder, "test", "mock") && isTestInput(name) || inTests && words.TestData.Has(folder) {
			return reason.TestData
		}
		inTests = inTests || folder == "test" || folder == "tests"
		if strings.Count(folder, ".") >= 2 && releaseFolder.MatchString(folder) {
			return reason.ReleaseCopy.With(folder)
		}
	}
	if inTests && strings.HasPrefix(path.Base(file), "expected") {
		return reason.TestData
	}
	return reason.Reason{}
}

// isTestInput tells a folder such as testdata, test_assets or httpMockData.
func isTestInput(folder string) bool {
	parts := Words(folder)
	last := parts[len(parts)-1]
	return slices.ContainsFunc(words.Sample.Words(), func(sample string) bool {
		return strings.HasSuffix(last, "test"+sample) || last == sample && (parts[0] == "test" || slices.Contains(parts, "mock"))
	})
}

// HasTemplateEnding tells whether the file's name ends as those of templates do.
func HasTemplateEnding(file string) bool {
	return slices.Contains(templateEndings, strings.TrimPrefix(strings.ToLower(path.Ext(file)), "."))
}
