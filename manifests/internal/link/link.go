// Package link completes the claims of one file from what other files define: a base, a chart
// repository, a registry, a kustomization. It is pure.
package link

import (
	"slices"
	"strings"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/internal/claim"
	"github.com/bumper/bumper/manifests/internal/reason"
	"github.com/bumper/bumper/registry/imagename"
)

// Complete changes the claims in place.
func Complete(claims []*claim.Claim, files []claim.Findings) {
	var (
		bases          []*claim.Claim
		repositories   []claim.ChartRepository
		kustomizations []claim.Kustomization
	)
	for _, found := range files {
		for i := range found.Bases {
			bases = append(bases, &found.Bases[i])
		}
		repositories, kustomizations = append(repositories, found.ChartRepositories...), append(kustomizations, found.Kustomizations...)
	}
	findTargets(claims, kustomizations)
	inheritFromBases(claims, bases)
	findChartRepositories(claims, repositories)
	fillRegistries(claims)
	applyOverrides(claims, kustomizations)
}

// findChartRepositories completes each chart with the URL of the repository that it names.
func findChartRepositories(claims []*claim.Claim, repositories []claim.ChartRepository) {
	byName := map[string][]claim.ChartRepository{}
	for _, repository := range repositories {
		byName[repository.Name] = append(byName[repository.Name], repository)
	}
	for _, c := range claims {
		named := c.ChartSource
		if named == nil || strings.Contains(c.Upstream, "://") {
			continue
		}
		switch urls := urlsOf(*named, byName[named.Name]); {
		case len(urls) == 0 && named.IsAlias:
			c.Upstream = "@" + named.Name + "/" + c.Upstream
			c.Unresolve(reason.RepositoryAlias)
		case len(urls) == 0:
			c.Unresolve(reason.NoHelmRepository.With(named.Name))
		case len(urls) == 1:
			c.SetChart(urls[0], c.Upstream)
		default:
			c.Unresolve(reason.ManyHelmRepositories.With(named.Name))
		}
	}
}

// urlsOf returns the distinct URLs that a name may stand for. A missing namespace matches any,
// since kustomize often supplies it.
func urlsOf(named claim.ChartRepository, repositories []claim.ChartRepository) (urls []string) {
	for _, repository := range repositories {
		sharesNamespace := named.Namespace == "" || repository.Namespace == "" || named.Namespace == repository.Namespace
		if sharesNamespace && (named.IsAlias || !repository.IsAlias) {
			urls = append(urls, strings.TrimSuffix(repository.URL, "/"))
		}
	}
	slices.Sort(urls)
	return slices.Compact(urls)
}

// fillRegistries resolves REGISTRY/name by the one image of the tree that has that name.
func fillRegistries(claims []*claim.Claim) {
	byLastPart := map[string][]string{}
	for _, c := range claims {
		isSure := c.Kind == manifests.Image && !c.Unresolved.IsSet() && !c.IsGuess
		if last := imagename.LastPart(c.Upstream); isSure && !slices.Contains(byLastPart[last], c.Upstream) {
			byLastPart[last] = append(byLastPart[last], c.Upstream)
		}
	}
	for _, c := range claims {
		if c.Repository == "" || !c.HasNumberedTag() {
			continue
		}
		matching := slices.DeleteFunc(slices.Clone(byLastPart[imagename.LastPart(c.Repository)]), func(image string) bool {
			return !strings.HasSuffix(image, "/"+c.Repository)
		})
		if len(matching) == 1 {
			c.Upstream, c.Unresolved, c.NameText = matching[0], reason.Reason{}, nil
		}
	}
}
