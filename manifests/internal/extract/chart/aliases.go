package chart

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/extract"
	"github.com/bumper/bumper/manifests/internal/naming"
	"github.com/bumper/bumper/manifests/internal/outline"
)

// tiltRepository is a call of Tilt's helm_repo.
var tiltRepository = regexp.MustCompile(`\bhelm_repo\(\s*["']([\w.-]+)["']\s*,\s*["']([^"'\s]+)["']`)

// addAlias reads the name that some tool gives a chart repository: in a record beside its URL, as
// NAME=URL in a list, or as the key of a map.
func addAlias(f *extract.File, node *outline.Node) {
	record, alias := node.Parent, claim.ChartRepository{IsAlias: true}
	switch name, url, isPair := strings.Cut(node.Value, "="); {
	case node.Is("url", "repo_url") && (record.Parent.Is("repositories") || isAboutCharts(record) || record.Get("type").Text() == "helm"):
		alias.Name, alias.URL = cmp.Or(f.Text(record.Get("name")), record.Key), f.Text(node)
		if record.First("oci", "enableOCI").Text() == "true" {
			alias.URL = "oci://" + strings.TrimPrefix(alias.URL, "oci://")
		}
	case !strings.Contains(node.Value, "://") || !listsRepositories(node.Up()):
	case isPair && node.Key == "":
		alias.Name, alias.URL = name, strings.Fields(url + " /")[0]
	case node.Key != "":
		alias.Name, alias.URL = node.Key, f.Text(node)
	}
	if alias.Name != "" && record.Get("type").Text() != "git" {
		f.Found().ChartRepositories = append(f.Found().ChartRepositories, alias)
	}
}

func isAboutCharts(record *outline.Node) bool {
	return listsRepositories(record) || listsRepositories(record.Up())
}

// listsRepositories is true of keys such as chart-repos, helm_repositories and Renovate's registryAliases.
func listsRepositories(node *outline.Node) bool {
	key := strings.ToLower(node.Label())
	return strings.HasSuffix(key, "aliases") || strings.Contains(key, "repo") && naming.ContainsAny(key+strings.ToLower(node.Up().Label()), "helm", "chart")
}

func addTiltAliases(f *extract.File) {
	if f.Document.Language != naming.Starlark {
		return
	}
	for _, call := range tiltRepository.FindAllStringSubmatch(f.Source.Text, -1) {
		f.Found().ChartRepositories = append(f.Found().ChartRepositories, claim.ChartRepository{Name: call[1], URL: call[2], IsAlias: true})
	}
}
