package claim

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/known"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/values"
)

// MaxURL is the length past which a word is no address.
const MaxURL = 1000

// A tag may have a prefix, as in kustomize/v5.3.0 or jq-1.7.1.
const (
	repositoryPattern = `([\w.-]+\.[a-z]+/(?:[\w.-]+/)+?[\w.-]*\w)`
	tagPattern        = `((?:[A-Za-z][\w.-]*?(?:/|%2[Ff]|[-_])|go)??)(v?\d+\.\d+(?:[\w.+-]|%2[Bb])*?)`
	archiveEnding     = `(?:\.tar(?:\.\w+)?|\.tgz|\.zip)`
)

// Each of these has three groups: the repository, the tag's prefix, and the version.
var (
	assetURL   = regexp.MustCompile(repositoryPattern + `/(?:releases/download|-/releases)/` + tagPattern + `(?:/|$)`)
	archiveURL = regexp.MustCompile(repositoryPattern + `(?:/-)?/(?:archive|raw|tarball|tar\.gz)/(?:refs/tags/|tag/)?` + tagPattern + `(?:/|` + archiveEnding + `?$)`)
	rawURL     = regexp.MustCompile(`(raw\.githubusercontent\.com/[\w.-]+/[\w.-]+)/(?:refs/tags/)?` + tagPattern + `(?:/|$)`)
	moduleURL  = regexp.MustCompile(`(github\.com[/:][\w.-]+/[\w.-]+?|[\w.-]+\.[a-z]+(?::\d+/|[/:])(?:[\w.-]+/)+?[\w.-]*\w)(?:\.git(?:/[^?]*)?|//[^?]*|)\?(?:[^#]*&)?(?:ref|version)=` + tagPattern + `(?:&|$)`)
)

var (
	// port is no part of a repository's name.
	port              = regexp.MustCompile(`^([^/:]+):\d+/`)
	githubFolder      = regexp.MustCompile(`^(github\.com/[^/]+/[^/]+)/.*`)
	wholeTag          = regexp.MustCompile(`^(?:refs/tags/|tags/)?` + tagPattern + `$`)
	gitURL            = regexp.MustCompile(`^(?:git::|git\+)?(?:(?:https|ssh|git)://(?:\w+@)?|git@)([\w.-]+)(?::\d+/|[/:])((?:[\w.-]+/)*?[\w.-]*?\w)(\.git|/releases(?:/download)?|/archive)?/?$`)
	downloadedVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+(?:-(?:alpha|beta|rc)\.?\d+)?`)

	publicForges        = []string{"github.com", "gitlab.com", "codeberg.org", "bitbucket.org", "gitea.com"}
	repositorySpellings = strings.NewReplacer(":", "/", "raw.githubusercontent.com", "github.com", "codeload.github.com", "github.com", "www.github.com", "github.com")
	encodedSlashes      = strings.NewReplacer("%2F", "/", "%2f", "/")
)

// Remote is the address of what may be a git repository.
type Remote struct {
	Host, Path string
	// EndsInGit is set for an address that ends in .git.
	EndsInGit bool
}

// ParseRemote reads an address in any of git's spellings.
func ParseRemote(url string) (Remote, bool) {
	match := gitURL.FindStringSubmatch(url)
	if match == nil {
		return Remote{}, false
	}
	return Remote{Host: match[1], Path: match[2], EndsInGit: match[3] == ".git"}, true
}

func (r Remote) String() string { return r.Host + "/" + r.Path }

// IsPublicForge tells whether anyone may keep a repository on a host.
func IsPublicForge(host string) bool { return slices.Contains(publicForges, host) }

// IsForge tells whether a host's name says that it serves git repositories.
func IsForge(host string) bool {
	return IsPublicForge(host) || strings.HasSuffix(host, ".github.com") || strings.HasPrefix(host, "git")
}

// SetRelease makes the claim one of a git repository's tags, given as HOST/PATH.
func (c *Claim) SetRelease(repository, tagPrefix string) {
	if strings.Contains(repository, ":") {
		repository = port.ReplaceAllString(repository, "$1/")
	}
	if repository = repositorySpellings.Replace(repository); strings.Count(repository, "/") > 2 {
		repository = githubFolder.ReplaceAllString(repository, "$1")
	}
	c.Kind, c.Upstream = manifests.Release, strings.TrimSuffix(repository, ".git")
	c.TagPrefix = encodedSlashes.Replace(tagPrefix)
	c.Name = strings.TrimRight(c.TagPrefix, "/-_")
	if component := known.At(c.Upstream, c.TagPrefix); component != nil {
		c.Name = component.Names[0]
	}
}

// GitTag reads a revision of a repository. It reports false for a branch or a commit.
func GitTag(repository string, revision values.Text) (Claim, bool) {
	text := revision.String()
	match := wholeTag.FindStringSubmatchIndex(text)
	if match == nil || isReleaseBranch(text[match[2]:]) {
		return Claim{}, false
	}
	c := Claim{IsGuess: true, BeforeTag: revision.Slice(0, match[4])}
	c.SetRelease(repository, text[match[2]:match[3]])
	c.SetTag(revision.Slice(match[4], match[5]))
	return c, true
}

func isReleaseBranch(revision string) bool { return strings.HasPrefix(revision, "release") }

// releaseURLs are tried in this order. The patterns are slow, so each has words of which a match has one.
var releaseURLs = []struct {
	pattern *regexp.Regexp
	words   []string
}{
	{assetURL, []string{"/releases/"}},
	{archiveURL, []string{"/archive/", "/raw/", "/tarball/", "/tar.gz/"}},
	{rawURL, []string{"raw.githubusercontent.com/"}},
	{moduleURL, []string{"ref=", "version="}},
}

// ReleaseIn reads a URL that has a tag in it.
func ReleaseIn(url values.Text) (c Claim, ok bool) {
	// A mirror or a proxy has the original address after its own.
	if at := strings.LastIndex(url.String(), "/github.com/"); at > len("https:/") {
		url = url.Slice(at+1, len(url.String()))
	}
	if c, ok = knownDownload(url); ok {
		return c, true
	}
	text := url.String()
	for _, form := range releaseURLs {
		if !naming.ContainsAny(text, form.words...) {
			continue
		}
		pattern := form.pattern
		match := pattern.FindStringSubmatchIndex(text)
		if match == nil {
			continue
		}
		repository, tagPrefix := text[match[2]:match[3]], text[match[4]:match[5]]
		host, _, _ := strings.Cut(repository, "/")
		startsInWord := match[0] > 0 && !strings.ContainsAny(text[match[0]-1:match[0]], "/@:= ")
		isBranch := pattern != assetURL && isReleaseBranch(tagPrefix)
		isPlainFolder := pattern == archiveURL && !IsForge(host)
		if startsInWord || isBranch || isPlainFolder {
			continue
		}
		c.SetRelease(repository, tagPrefix)
		c.SetTag(decodedPlus(url.Slice(match[6], match[7])))
		c.BeforeTag = url.Slice(0, match[6])
		// Anything but an asset may as well be at a branch, or in a private repository.
		c.IsGuess = pattern != assetURL || !strings.HasPrefix(c.Upstream, "github.com/")
		return c, true
	}
	return Claim{}, false
}

// UnknownReleaseIn reads the URL of a release's file whose tag comes from a variable with no value.
func UnknownReleaseIn(url values.Text) (Claim, bool) {
	const standIn = "0.0.0"
	if !strings.Contains(url.String(), values.HoleMark) {
		return Claim{}, false
	}
	filled := slices.Clone(url)
	for i := range filled {
		if filled[i].IsHole() {
			filled[i].Text = standIn
		}
	}
	found, ok := ReleaseIn(filled)
	hole := slices.IndexFunc(found.TagText, func(part values.Part) bool { return part.File == nil && part.Text == standIn })
	if !ok || hole < 0 || found.IsGuess || strings.Contains(found.Upstream, standIn) {
		return Claim{}, false
	}
	c := Claim{Kind: found.Kind, Upstream: found.Upstream, Name: found.Name}
	c.SetTag(values.Text{{Text: values.HoleMark, Variable: found.TagText[hole].Variable}})
	return c, true
}

// knownDownload reads a URL of a well-known project's own server.
func knownDownload(url values.Text) (c Claim, ok bool) {
	text := url.String()
	_, address, _ := strings.Cut(text, "://")
	component, start := known.Download(address)
	if component == nil {
		return c, false
	}
	start += len(text) - len(address)
	version := downloadedVersion.FindString(text[start:])
	if version == "" {
		return c, false
	}
	c.SetRelease(component.Git, component.TagPrefix)
	c.SetTag(url.Slice(start, start+len(version)))
	// A program's checksum, and its file for Windows, are the program's too.
	file, _, _ := strings.Cut(path.Base(text), ".")
	if program := known.Named(file); program != nil && program.IsApart {
		c.Name, c.IsApart = program.Names[0], true
	}
	return c, true
}

// decodedPlus reads a URL's %2B, which then stays as it is.
func decodedPlus(tag values.Text) values.Text {
	text := tag.String()
	if at := strings.Index(strings.ToUpper(text), "%2B"); at >= 0 {
		return slices.Concat(tag.Slice(0, at), values.Implied("+"), tag.Slice(at+len("%2B"), len(text)))
	}
	return tag
}
