package evidence

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/proposal/notes"
)

var (
	gitHubSource = regexp.MustCompile(`(?i)^(?:(?:git\+)?(?:https?|git|ssh)://)?(?:git@|www\.)?github\.com[/:](\w[\w-]*/[\w.-]*\w)`)
	ofCharts     = regexp.MustCompile(`(?i)\b(charts?|helm)\b`)
	ghcrImage    = regexp.MustCompile(`^ghcr\.io/(\w[\w-]*/[\w.-]*\w)`)
)

const gitHub = "https://github.com/"

// gitLabLister is a notes.Lister that reads some GitLab servers too.
type gitLabLister interface {
	// Project returns the name to ask for and the web page of the project at
	// address, or nothing for one on another server.
	Project(address string) (repository, page string)
}

// findUpstream also returns the source's address, which is all that is known of
// one whose releases lister cannot read.
func findUpstream(bump model.Bump, lister notes.Lister) (upstream config.ReleaseNotes, sourceURL string) {
	locate := func(address string) (repository, page string) {
		if match := gitHubSource.FindStringSubmatch(address); match != nil {
			repository = strings.TrimSuffix(match[1], ".git")
			return repository, gitHub + repository
		}
		if gitLab, ok := lister.(gitLabLister); ok {
			return gitLab.Project(address)
		}
		return "", ""
	}
	upstream = bump.Rule.ReleaseNotes
	if upstream.Repository == "" {
		upstream.Repository, sourceURL = declaredSource(bump, locate)
		return upstream, sourceURL
	}
	_, page := locate(upstream.Repository)
	return upstream, cmp.Or(page, gitHub+upstream.Repository)
}

func declaredSource(bump model.Bump, locate func(address string) (repository, page string)) (repository, page string) {
	var elsewhere string
	for _, image := range bump.Upstreams {
		addresses := []string{
			image.To.Labels["org.opencontainers.image.source"],
			image.To.Labels["org.label-schema.vcs-url"],
			image.To.Labels["org.opencontainers.image.url"],
		}
		if bump.Kind == manifests.Release || bump.Kind == manifests.Action {
			addresses = []string{image.Name}
		}
		for _, address := range addresses {
			if repository, page = locate(address); repository != "" {
				return repository, page
			}
			if elsewhere == "" && strings.HasPrefix(address, "https://") {
				elsewhere = address
			}
		}
	}
	for _, image := range bump.Upstreams {
		// Packages there are named after their repository more often than not.
		if match := ghcrImage.FindStringSubmatch(image.Name); match != nil && elsewhere == "" && bump.Kind != manifests.Chart {
			return match[1], gitHub + match[1]
		}
	}
	return "", elsewhere
}

// mayNumberChart tells whether a repository's plain tags can be a chart's versions. A chart
// names its application's repository as a source too, whose releases may have the same numbers.
func mayNumberChart(bump model.Bump, repository string) bool {
	return bump.Rule.ReleaseNotes.Repository != "" || ofCharts.MatchString(repository) ||
		slices.ContainsFunc(bump.Upstreams, func(image model.BumpedUpstream) bool {
			app := strings.TrimPrefix(image.To.Chart.AppVersion, "v")
			return app == "" || app == strings.TrimPrefix(bump.To, "v")
		})
}
