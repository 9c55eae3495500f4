// Package tool reads the files that name a program's repository as OWNER/NAME: those of mise, aqua
// and vendir, and the inputs of workflows' actions.
package tool

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/manifests/internal/values"
)

var (
	// backendKey is a tool of mise, perhaps with a program of the repository or with options.
	backendKey = regexp.MustCompile(`^(aqua:|github:|ubi:|gitlab:|go:github\.com/)([\w-]+/[\w.-]+)(?:/([\w./-]+))?(?:\[.*\])?$`)
	// slug is a repository on GitHub, perhaps with a program and a tag, as aqua lists them.
	slug = regexp.MustCompile(`^([\w-]+/[\w.-]+)(?:/([\w./-]+))?(@.*)?$`)
	// installerWords are what an action's name has beside that of the program which it installs.
	installerWords = []string{"setup", "install", "installer", "action", "actions", "gha", "ghaction", "github"}
)

// Extractor reads lists of tools, and the steps of workflows.
func Extractor() extract.Extractor {
	wants := func(file *extract.Candidate) bool {
		return file.HasAny("[tools") || isToolVersions(file.Path) || file.IsYAML() && file.HasAny("uses:", "packages:", "slug:")
	}
	return extract.Extractor{Name: "tool", Basis: claim.ByFormat, Wants: wants, InNodes: find}
}

func find(f *extract.File) {
	listsOnlyTools := isToolVersions(f.Source.Path)
	for _, node := range f.Nodes {
		switch record := node.Parent; {
		case (record.Is("tools") || listsOnlyTools) && backendKey.MatchString(node.Key):
			addBackend(f, node)
		case node.Is("name") && record.Parent.Is("packages") && strings.Contains(f.Source.Path, "aqua"):
			addPackage(f, node)
		case node.Is("slug") && record.Is("githubRelease"):
			addTag(f, node.Text(), record.Get("tag"))
		case !record.Is("with") || record.Parent.Get("uses") == nil:
		case node.Is("ref") && strings.HasPrefix(record.Parent.Get("uses").Text(), "actions/checkout@"):
			addTag(f, record.Get("repository").Text(), node)
		case naming.SaysVersion(node.Key):
			addInstalled(f, node, record.Parent.Get("uses").Text())
		}
	}
}

func isToolVersions(file string) bool { return path.Base(file) == ".tool-versions" }

func addBackend(f *extract.File, tool *outline.Node) {
	match, host := backendKey.FindStringSubmatch(tool.Key), "github.com/"
	if match[1] == "gitlab:" {
		host = "gitlab.com/"
	}
	if version := extract.FirstSet(tool.Get("version"), tool); version != nil {
		addVersion(f, programIn(host+match[2], match[3]), version, f.Value(version))
	}
}

func addPackage(f *extract.File, name *outline.Node) {
	switch match := slug.FindStringSubmatch(name.Text()); {
	case match == nil:
	case match[3] == "":
		addTag(f, match[1], name.Parent.Get("version"))
	default:
		value := f.Value(name)
		if c, ok := claim.GitTag("github.com/"+match[1], value.Slice(len(match[0])-len(match[3])+len("@"), len(match[0]))); ok {
			f.Reads(name)
			f.AddDerived(c, name)
		}
	}
}

func addTag(f *extract.File, repository string, tag *outline.Node) {
	if match := slug.FindStringSubmatch(repository); match != nil && tag != nil {
		f.Reads(tag)
		f.AddGitTags("github.com/"+match[1], tag)
	}
}

// addInstalled takes the program to be a well-known one, or else one of the action's owner.
func addInstalled(f *extract.File, version *outline.Node, uses string) {
	match := slug.FindStringSubmatch(strings.TrimPrefix(uses, "https://github.com/"))
	if match == nil || strings.HasPrefix(match[2], ".github/") {
		return
	}
	owner, action, _ := strings.Cut(match[1], "/")
	words := strings.Split(strings.ToLower(action), "-")
	name := strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(installerWords, word) }), "-")
	// A repository that has the action in a folder is the program's own.
	isInstaller := name != strings.ToLower(action) || slices.Contains(installerWords, match[2])
	name = cmp.Or(name, owner)
	// A well-known component's name in the key says enough by itself.
	subject := naming.Subject(version.Key)
	isOfProgram := version.Is("version", "release") || naming.Squash(subject) == naming.Squash(name) && known.Named(subject) == nil
	if !isInstaller || !isOfProgram {
		return
	}
	c := programIn("github.com/"+owner+"/"+name, "")
	if component := known.Named(name); component != nil && component.Git != "" && match[2] == "" {
		c = programIn(component.Git, name)
	}
	for _, value := range f.Values(version) {
		addVersion(f, c, version, value)
	}
}

// programIn starts the claim of a repository, or of one of several programs that it releases.
func programIn(repository, program string) (c claim.Claim) {
	component := known.Named(path.Base(cmp.Or(program, repository)))
	if component == nil || !strings.EqualFold(component.Git, repository) {
		c.SetRelease(repository, "")
		return c
	}
	c.SetRelease(component.Git, component.TagPrefix)
	c.Name, c.IsApart = component.Names[0], component.IsApart
	return c
}

// addVersion takes a version, which unlike a git reference need not have its tag's v or prefix.
func addVersion(f *extract.File, c claim.Claim, node *outline.Node, version values.Text) {
	if !claim.IsPlainVersion(version.String()) {
		return
	}
	c.IsGuess = true
	c.SetTag(version)
	if known.IsLine(c.Upstream, c.TagPrefix, c.Tag) {
		c.Doubt(claim.Name, reason.ReleaseLine)
	}
	f.Reads(node)
	f.AddDerived(c, node)
}
