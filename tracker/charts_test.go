package tracker

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
)

const shop = "https://charts.example/shop"

func shopAt(version, about, defaults string) registrytest.Tag {
	return registrytest.Tag{Name: version, Files: map[string]string{"Chart.yaml": "name: shop\n" + about, "values.yaml": defaults}}
}

func installs(repository, values string) files {
	return files{"kustomization.yaml": "helmCharts:\n- {name: shop, repo: '" + repository + "', version: 1.0.0, valuesInline: " + values + "}\n"}
}

func TestOnlyABumpThatIsMadeCostsArchives(t *testing.T) {
	for chart, repository := range map[string]string{shop: "https://charts.example", "ghcr.io/acme/shop": "oci://ghcr.io/acme"} {
		for opens, want := range map[bool]int{false: 0, true: 2} {
			options, served := catalog{"example.com/shop": "1.0.0"}.serve(t)
			served.Push(chart, shopAt("1.0.0", "", ""), shopAt("1.0.1", "", ""), shopAt("1.0.2", "", ""))
			options.OpenCharts = opens
			plan := mustCheck(t, installs(repository, "{image: 'example.com/shop:1.0.0'}"), options)
			if _, err := plan.Decide(t.Context(), nil, nil); err != nil {
				t.Fatal(err)
			}
			expect(t, len(slices.DeleteFunc(served.Requests(), func(request string) bool {
				return !strings.HasSuffix(request, ".tgz") && !strings.Contains(request, "/blobs/")
			})), want)
		}
	}
}

func TestAnIndexRulesOutAnyNumberOfVersions(t *testing.T) {
	options, served := catalog{}.serve(t)
	served.Push(shop, shopAt("1.0.0", "", ""), shopAt("1.1.0", "kubeVersion: '>=1.30.2'", ""))
	for minor := 2; minor < 20; minor++ {
		served.Push(shop, shopAt(fmt.Sprintf("1.%d.0", minor), "kubeVersion: '>= 1.31.0-0'", ""))
	}
	plan := mustCheck(t, installs("https://charts.example", "{}").configured(`kubernetes: "1.30"`), options)
	expect(t, outline(plan), []string{"shop 1.0.0 outdated +1.1.0 ->1.1.0 -1.19.0"})
}

// unreachableArchives is a source whose index answers, and whose downloads do not.
type unreachableArchives struct{ model.Source }

func (unreachableArchives) Archive(context.Context, string, string) ([]byte, error) {
	return nil, registry.ErrUnreachable
}

func TestArchivesThatCannotBeHad(t *testing.T) {
	tree := installs("https://charts.example", "{}")
	options, served := catalog{}.serve(t)
	options.OpenCharts = true
	absent := shopAt("v1.0.2", "", "")
	absent.Missing = true
	served.Push(shop, shopAt("v1.0.0", "", ""), shopAt("v1.0.1", "", ""), absent)
	expect(t, outline(mustCheck(t, tree, options)), []string{"shop 1.0.0 outdated +1.0.1 ->1.0.1 -1.0.2"})

	options.Sources[manifests.Chart] = unreachableArchives{options.Sources[manifests.Chart]}
	expectText(t, mustCheck(t, tree, options).Bumps()[0].Chart.Missing, "could not be read")
	options.Helm = "helm"
	expect(t, mustCheck(t, tree, options).Components[0].Status, model.Failed)
}

func TestWhichImagesFollowTheirChart(t *testing.T) {
	const own = "image: {repository: example.com/app, tag: ''}"
	for name, c := range map[string]struct{ from, to, defaults, image, want string }{
		"its application":        {"2.0.0", "2.1.0", own, "app:2.0.0", "2.1.0"},
		"a stated default":       {"2.0.0", "2.1.0", "image: {repository: example.com/app, tag: v2.0.0}", "app:2.0.0", "2.1.0"},
		"a fork":                 {"2.0.0", "2.1.0", own, "fork:2.0.0", "2.1.0"},
		"a flavour":              {"2.0.0", "2.1.0", own, "app:2.0.0-alpine", "2.1.0-alpine"},
		"a short appVersion":     {"2.0", "2.1", own, "app:2.0.0", "2.1.5"},
		"ahead already":          {"1.0.0", "1.0.0", own, "app:1.1.0", "1.1.0"},
		"a major ahead":          {"1.0.0", "1.1.0", own, "app:2.0.0", "2.2.0"},
		"an appVersion of none":  {"2.0.7", "2.0.7", own, "app:2.0.0", "2.2.0"},
		"a generic chart":        {"2.1.0", "2.1.0", "image: {repository: nginx, tag: ''}", "app:2.0.0", "2.2.0"},
		"a version of its own":   {"2.0.0", "2.1.0", "image: {repository: example.com/app, tag: 1.1.0}", "app:2.0.0", "2.2.0"},
		"a major beyond a level": {"1.0.0", "2.0.0", own, "app:1.0.0", "1.2.0"},
	} {
		const tags = "1.0.0 1.1.0 1.2.0 2.0.0 2.1.0 2.1.5 2.2.0 2.0.0-alpine 2.1.0-alpine 2.2.0-alpine"
		options, served := catalog{"example.com/app": tags, "example.com/fork": tags}.serve(t)
		options.OpenCharts = true
		served.Push(shop, shopAt("1.0.0", "appVersion: "+c.from, c.defaults), shopAt("1.1.0", "appVersion: "+c.to, c.defaults))
		repository, tag, _ := strings.Cut(c.image, ":")
		tree := installs("https://charts.example", "{image: {repository: example.com/"+repository+", tag: "+tag+"}}")
		plan := mustCheck(t, tree, options)
		if got := applied(t, tree, plan, plan.Bumps())["kustomization.yaml"]; !strings.Contains(got, "tag: "+c.want+"}") || !strings.Contains(got, "version: 1.1.0") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAnImageOfTwoReleasesKeepsToTheOlderChart(t *testing.T) {
	const values = "{image: {repository: example.com/shop, tag: 2.0.0}}"
	options, served := catalog{"example.com/shop": "2.0.0 2.1.0"}.serve(t)
	served.Push(shop, shopAt("1.0.0", "appVersion: 2.0.0", ""), shopAt("1.1.0", "appVersion: 2.1.0", ""))
	served.Push("https://other.example/shop", shopAt("1.0.0", "appVersion: 2.0.0", ""))
	tree := installs("https://charts.example", values)
	tree["b/kustomization.yaml"] = installs("https://other.example", values)["kustomization.yaml"]
	bumps := mustCheck(t, tree, options).Bumps()
	expect(t, len(bumps), 1)
	expectText(t, bumps[0].Cautions, "keeps the image at 2.0.0, but the chart is made for 2.1.0")
}
