package role

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/history"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/source"
)

// Project is what a repository says of itself. Any field may be empty.
type Project struct {
	// Module is the path of the Go module at the root.
	Module string
	// Libraries has the versions that the module requires, by repository in lower case.
	Libraries map[string]string
	// Owner and Name are in lower case and without their signs.
	Owner, Name string
	// Version is the project's last release, without a v.
	Version string
	// Commits lists the history without its changes.
	Commits func() []*history.Commit
}

var (
	moduleLine = regexp.MustCompile(`(?m)^module\s+(\S+?)(?:/v\d+)?(?:\s|$)`)
	// requiredLine has the repository of a library, and its version.
	requiredLine = regexp.MustCompile(`(?m)^(?:require)?\s+(github\.com/[^/\s]+/[^/\s]+)\S* v(\d[\w.-]*)`)

	// ownAddress is a badge of the repository's own CI, or the label that tells where an image comes from.
	ownAddress = regexp.MustCompile(`https://github\.com/([\w-]+/[\w.-]+)/(?:actions/)?workflows/[^/\s]+/badge\.svg|image\.source[=" ]+https://[\w.]+/([\w-]+/[\w.-]+)`)
	// The first name and version of a package's manifest are its own.
	packageName    = regexp.MustCompile(`(?m)(?:^|[{,])\s*"?name"?\s*[:=]\s*"(?:@[\w-]+/)?([\w.-]+)"`)
	packageVersion = regexp.MustCompile(`(?m)(?:^|[{,])\s*"?(?:version|\.)"?\s*[:=]\s*"v?(\d+\.\d+\.\d+)"`)
	// releaseHeading is a line that starts with a version, as in a file of its own or a changelog.
	releaseHeading = regexp.MustCompile(`(?m)^(?:#+ )?\[?v?(\d+\.\d+\.\d+)(?:$|[\s\]])`)
)

// ReadProject reads the files at the root in which a project states its name and its version.
func ReadProject(tree *source.Tree) Project {
	packages := []string{"package.json", "Cargo.toml", "pyproject.toml", ".release-please-manifest.json"}
	p := Project{
		Module:    firstMatch(tree, moduleLine, "go.mod"),
		Libraries: map[string]string{},
		Version:   cmp.Or(firstMatch(tree, releaseHeading, "VERSION", "version.txt"), firstMatch(tree, packageVersion, packages...), firstMatch(tree, releaseHeading, "CHANGELOG.md")),
	}
	for _, match := range requiredLine.FindAllStringSubmatch(textOf(tree, "go.mod"), -1) {
		p.Libraries[strings.ToLower(match[1])] = match[2]
	}
	var owner, name string
	switch parts := strings.Split(p.Module, "/"); {
	case len(parts) > 2:
		owner, name = parts[1], parts[2]
	case len(parts) == 2: // a domain of its own, as in go.acme.dev/shop
		labels := strings.Split(parts[0], ".")
		owner, name = labels[max(0, len(labels)-2)], parts[1]
	default:
		owner, name, _ = strings.Cut(firstMatch(tree, ownAddress, "Dockerfile", "README.md"), "/")
	}
	p.Owner, p.Name = naming.Squash(owner), naming.Squash(cmp.Or(name, firstMatch(tree, packageName, packages...)))
	return p
}

// firstMatch returns the group that a pattern finds in the first file that has one. Only a file's start is searched.
func firstMatch(tree *source.Tree, pattern *regexp.Regexp, files ...string) string {
	for _, file := range files {
		text := textOf(tree, file)
		if match := pattern.FindStringSubmatch(text[:min(len(text), 2*headerSize)]); match != nil {
			return cmp.Or(match[1:]...)
		}
	}
	return ""
}

func textOf(tree *source.Tree, name string) string {
	if !tree.Has(name) {
		return ""
	}
	file, _ := tree.Read(name) // the scan reports a file that cannot be read
	if file == nil {
		return ""
	}
	return source.Normalize(file.Text)
}
