package formats

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"

	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/outline"
	"github.com/bumper/bumper/manifests/internal/values"
)

// A tag may have a prefix, as in kustomize/v5.3.0 or jq-1.7.1.
const (
	repositoryPattern = `([\w.-]+\.[a-z]+/(?:[\w.-]+/)+?[\w.-]*\w)`
	tagPattern        = `((?:[A-Za-z][\w.-]*?(?:/|%2[Ff]|[-_])|go)??)(v?\d+\.\d+(?:[\w.+-]|%2[Bb])*?)`
	archiveEnding     = `(?:\.tar(?:\.\w+)?|\.tgz|\.zip)`
)

var (
	// releaseURLs match a release's asset, an archive or a file at a tag, and a remote base or module.
	releaseURLs = []*regexp.Regexp{
		regexp.MustCompile(repositoryPattern + `/(?:releases/download|-/releases)/` + tagPattern + `(?:/|$)`),
		regexp.MustCompile(repositoryPattern + `(?:/-)?/(?:archive|raw|tarball|tar\.gz)/(?:refs/tags/|tag/)?` + tagPattern + `(?:/|` + archiveEnding + `?$)`),
		regexp.MustCompile(`(raw\.githubusercontent\.com/[\w.-]+/[\w.-]+)/(?:refs/tags/)?` + tagPattern + `(?:/|$)`),
		regexp.MustCompile(`(github\.com[/:][\w.-]+/[\w.-]+?|[\w.-]+\.[a-z]+[/:](?:[\w.-]+/)+?[\w.-]*\w)(?:\.git(?:/[^?]*)?|//[^?]*|)\?(?:[^#]*&)?(?:ref|version)=` + tagPattern + `(?:&|$)`),
	}
	githubFolder   = regexp.MustCompile(`^(github\.com/[^/]+/[^/]+)/.*`)
	wholeTag       = regexp.MustCompile(`^(?:refs/tags/|tags/)?` + tagPattern + `$`)
	gitURL         = regexp.MustCompile(`^(?:git::)?(?:(?:https|ssh|git)://(?:\w+@)?|git@)([\w.-]+)[/:]((?:[\w.-]+/)*?[\w.-]*?\w)(\.git|/releases(?:/download)?|/archive)?/?$`)
	registryModule = regexp.MustCompile(`^([\w-]+)/([\w-]+)/(\w+)(?://.*)?$`)
	publicForges   = []string{"github.com", "gitlab.com", "codeberg.org", "bitbucket.org", "gitea.com"}
)

var (
	repositorySpellings = strings.NewReplacer(":", "/", "raw.githubusercontent.com", "github.com", "codeload.github.com", "github.com", "www.github.com", "github.com")
	encodedSlashes      = strings.NewReplacer("%2F", "/", "%2f", "/")
)

// setRelease makes the pin one of a git repository's tags, given as HOST/PATH.
func (p *Pin) setRelease(repository, tagPrefix string) {
	repository = repositorySpellings.Replace(repository)
	p.Kind, p.Upstream = manifests.Release, strings.TrimSuffix(githubFolder.ReplaceAllString(repository, "$1"), ".git")
	p.TagPrefix = encodedSlashes.Replace(tagPrefix)
	p.Name = strings.TrimRight(p.TagPrefix, "/-_")
	if component := known.At(p.Upstream, p.TagPrefix); component != nil {
		p.Name = component.Names[0]
	}
}

// releaseIn reads a URL that has a tag in it.
func releaseIn(url values.Text) (pin Pin, ok bool) {
	// A mirror or a proxy has the original address after its own.
	if at := strings.LastIndex(url.String(), "/github.com/"); at > len("https:/") {
		url = url.Slice(at+1, len(url.String()))
	}
	text := url.String()
	_, address, _ := strings.Cut(text, "://")
	if component, start := known.Download(address); component != nil {
		start += len(text) - len(address)
		if version := downloadedVersion.FindString(text[start:]); version != "" {
			pin.setRelease(component.Git, component.TagPrefix)
			pin.setTag(url.Slice(start, start+len(version)))

			if program := known.Named(path.Base(text)); program != nil && program.IsApart {
				pin.Name, pin.IsApart = program.Names[0], true
			}
			return pin, true
		}
	}
	for i, pattern := range releaseURLs {
		match := pattern.FindStringSubmatchIndex(text)
		if match == nil || match[0] > 0 && !strings.ContainsAny(text[match[0]-1:match[0]], "/@:= ") || strings.HasPrefix(text[match[4]:match[5]], "release") && i > 0 {
			continue
		}
		repository := text[match[2]:match[3]]
		if host, _, _ := strings.Cut(repository, "/"); i == 1 && !isForge(host) {
			continue
		}
		pin.setRelease(repository, text[match[4]:match[5]])
		pin.setTag(decodedPlus(url.Slice(match[6], match[7])))
		pin.beforeTag = url.Slice(0, match[6])
		// Anything but an asset may as well be at a branch, or in a private repository.
		pin.IsGuess = i > 0 || !strings.HasPrefix(pin.Upstream, "github.com/")
		return pin, true
	}
	return Pin{}, false
}

var downloadedVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)\.?\d+)?`)

func isForge(host string) bool {
	return slices.Contains(publicForges, host) || strings.HasSuffix(host, ".github.com") || strings.HasPrefix(host, "git")
}

// decodedPlus reads a URL's %2B, which then stays as it is.
func decodedPlus(tag values.Text) values.Text {
	text := tag.String()
	if at := strings.Index(strings.ToUpper(text), "%2B"); at >= 0 {
		return slices.Concat(tag.Slice(0, at), values.Implied("+"), tag.Slice(at+len("%2B"), len(text)))
	}
	return tag
}

// findDownloads reads the URLs that pin a project's release.
func findDownloads(f *fileScan) {
	for _, node := range f.nodes {
		if f.claimed[node] || !mayBeVersionedURL(node) || IsProse(node) || node.Is("$schema", "$id", "$ref", "icon", "home", "documentation", "docs") || f.isMessage(node) {
			continue
		}
		for _, value := range f.values(node) {
			text, at := value.String(), 0
			for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'(),<>", r) }) {
				at += strings.Index(text[at:], word)
				if strings.Contains(word, "/") && len(word) < maxURL && hasDottedNumber(word) && containsAny(word, urlClues...) {
					url := value.Slice(at, at+len(word))
					pin, ok := releaseIn(url)
					if f.addUse(url, pin, node.Offset); ok {
						f.addDerived(pin)
					}
				}
				at += len(word)
			}
		}
	}
}

const maxURL = 1000

// urlClues spare most words the patterns of releaseIn.
var urlClues = []string{"://", "ref=", "github"}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// mayBeVersionedURL keeps the many paths in scripts from being evaluated.
func mayBeVersionedURL(node *outline.Node) bool {
	text := node.Value
	if !strings.Contains(text, "/") && !containsAny(text, "$(call", "ref=") {
		return false
	}
	return containsAny(text, "ersion", "ERSION", "_ver", "_VER", "tag", "TAG", "Tag", "elease", "ELEASE") || containsAny(text, urlClues...) && hasDottedNumber(text) ||
		containsAny(text, "github", "ref=")
}

// isMessage tells text for people in a program: a sentence, or what is printed.
func (f *fileScan) isMessage(node *outline.Node) bool {
	if node.Parent.IsCommand {
		return containsAny(strings.ToLower(node.Parent.Children[0].Value), "echo", "printf", "log", "warn", "info", "error") && strings.Contains(node.Value, " ")
	}
	return node.Expr != nil && !f.isScript() && slices.ContainsFunc(f.value(node), func(part values.Part) bool { return strings.Contains(part.Text, " ") })
}

var (
	// The ends of the keys for a git repository, and for a tag of it.
	repositoryKeys = []string{"repoURL", "repo_url", "git_url", "clone_url", "url", "repository", "repo", "git", "remote", "source", "src", "site", "uri"}
	revisionKeys   = []string{"targetRevision", "revision", "git_tag", "tag", "git_ref", "ref", "rev", "version"}
)

// findGitSources reads a git repository beside a tag: in Flux, Argo CD, Ansible and Bazel, or
// in two variables whose names start alike.
func findGitSources(f *fileScan) {
	for _, node := range f.nodes {
		ending := slices.IndexFunc(revisionKeys, func(key string) bool { return hasSuffixFold(node.Key, key) })
		if ending < 0 || node.Scalar() == nil || f.claimed[node] || IsProse(node) {
			continue
		}
		record, stem := node.Parent, node.Key[:len(node.Key)-len(revisionKeys[ending])]
		if record.Is("ref", "reference") {
			record = record.Parent
		}
		if stem == "" && (record.Parent == nil && !f.inProgram || record.First("chart", "chart_ref") != nil) {
			continue // a package's own version, or a chart's
		}
		for _, key := range repositoryKeys {
			if url := record.Get(stem + key); url.Scalar() != nil && f.addGitSource(f.text(url), node, !node.Is("version") || key != "url") {
				f.claim(node, url)
				break
			}
		}
		if module := registryModule.FindStringSubmatch(record.Get("source").Text()); module != nil && node.Is("version") && record.Parent.Is("module") {
			// Terraform's registry publishes a module from the repository of this name.
			f.addGitSource(fmt.Sprintf("https://github.com/%s/terraform-%s-%s", module[1], module[3], module[2]), node, true)
			f.claim(node)
		}
	}
}

// addGitSource reports whether url is a repository's. anyHost takes one that does not look it.
func (f *fileScan) addGitSource(url string, revision *outline.Node, anyHost bool) bool {
	match := gitURL.FindStringSubmatch(url)
	if _, isDownload := releaseIn(values.Implied(url)); isDownload {
		return false
	}
	isExplicit := anyHost && (revision.Is("targetRevision") || revision.Parent.Is("ref"))
	if match == nil || match[3] != ".git" && (!isForge(match[1]) && !isExplicit || !strings.Contains(match[2], "/")) {
		return false
	}
	for _, tag := range f.values(revision) {
		f.addTagOf(match[1]+"/"+match[2], tag)
	}
	return true
}

func (f *fileScan) addTagOf(repository string, tag values.Text) {
	text := tag.String()
	if match := wholeTag.FindStringSubmatchIndex(text); match != nil && !strings.HasPrefix(text[match[2]:], "release") {
		pin := Pin{IsGuess: true}
		pin.setRelease(repository, text[match[2]:match[3]])
		pin.setTag(tag.Slice(match[4], match[5]))
		pin.beforeTag = tag.Slice(0, match[4])
		f.addUse(nil, pin, 0)
		f.addDerived(pin)
	}
}
