package manifests

import (
	"cmp"
	"path"
	"regexp"
	"strings"
)

var (
	// extractedPrefix is an extractVersion that only takes a fixed start off a tag.
	extractedPrefix = regexp.MustCompile(`^\^?((?:[\w/-]|\\[./-])*?)(?:v\??)?\(\?P?<version>.*\)\$?$`)
	// forgeDatasource has the name of a forge, and forgeHosts its host unless registryUrl gives another.
	forgeDatasource = regexp.MustCompile(`^(\w+)-(?:tags|release)`)
	forgeHosts      = map[string]string{"github": "github.com", "gitlab": "gitlab.com", "gitea": "gitea.com", "forgejo": "code.forgejo.org", "bitbucket": "bitbucket.org"}
)

// Datasource is how Renovate names an upstream, in a comment or in a custom manager.
type Datasource struct{ Name, Package, RegistryURL, ExtractVersion string }

// Upstream returns the kind, the name and the tags' prefix as a Pattern has them. If bumper
// cannot follow it, the kind is empty and obstacle is the setting that stands in the way.
func (d Datasource) Upstream() (found Pattern, obstacle string) {
	datasource, registry := strings.ToLower(d.Name), strings.TrimSuffix(d.RegistryURL, "/")
	host := strings.TrimPrefix(registry, "https://")
	prefix := extractedPrefix.FindStringSubmatch(cmp.Or(d.ExtractVersion, "(?<version>)"))
	release := func(name string) (Pattern, string) {
		return Pattern{Kind: Release, Upstream: name, TagPrefix: strings.ReplaceAll(prefix[1], `\`, "")}, ""
	}
	switch forge := forgeDatasource.FindStringSubmatch(datasource); {
	case datasource == "docker":
		return Pattern{Kind: Image, Upstream: path.Join(strings.TrimPrefix(host, "http://"), d.Package)}, ""
	case datasource == "helm" && registry != "":
		return Pattern{Kind: Chart, Upstream: registry + "/" + d.Package}, ""
	case prefix == nil:
		return Pattern{}, "extractVersion=" + d.ExtractVersion
	case datasource == "golang-version":
		return Pattern{Kind: Release, Upstream: "github.com/golang/go", TagPrefix: "go"}, ""
	case datasource == "git-tags":
		return release(d.Package)
	case forge != nil && forgeHosts[forge[1]] != "":
		return release(cmp.Or(host, forgeHosts[forge[1]]) + "/" + d.Package)
	}
	return Pattern{}, "datasource=" + datasource
}
