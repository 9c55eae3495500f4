package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/registry/registrytest"
)

// installing is a repository with the chart shop at 1.0.0.
func installing(configuration, values string) map[string]string {
	return map[string]string{
		".bumper.yaml":       configuration,
		"kustomization.yaml": "helmCharts:\n- name: shop\n  repo: https://charts.example\n  version: 1.0.0\n  valuesInline:\n    " + values + "\n",
	}
}

// publishChart takes a version that ends in one digit.
func (s *scene) publishChart(version, appVersion, defaults string) {
	s.registry.Push("https://charts.example/shop", registrytest.Tag{
		Name: version, Created: time.Date(2024, time.March, int(version[len(version)-1]-'0'), 0, 0, 0, 0, time.UTC),
		Files: map[string]string{"Chart.yaml": "name: shop\nappVersion: " + appVersion, "values.yaml": defaults},
	})
}

func TestPRMergesNoChartUnreadThatNeedsAction(t *testing.T) {
	const configuration = "pullRequests: {autoMerge: patch}"
	onBoth(t, installing(configuration, "threads: 8"), func(s *scene) {
		s.RequireChecks()
		s.publishChart("1.0.0", "2.0.0", "threads: 1")
		s.publishChart("1.0.1", "2.0.0", "workers: 1")
		s.breakRegistry(".tgz")
		s.sync("opened shop:1.0.1")
		s.contains(s.pull(1).Body, "could not be compared")

		s.breakRegistry("")
		s.sync("updated shop:1.0.1")
		s.contains(s.pull(1).Body, "`threads` (kustomization.yaml:6) is gone")
		s.equal("auto-merge", fmt.Sprint(s.AutoMerge(1)), "false")

		s.Commit("main", "Move a line", installing(configuration, "\n    threads: 8"))
		s.idle("unchanged shop:1.0.1")

		s.Commit("main", "Mend the values", installing(configuration, "workers: 8"))
		s.sync("updated shop:1.0.1")
		s.equal("a caution, and auto-merge", fmt.Sprint(strings.Contains(s.pull(1).Body, "Before you merge"), s.AutoMerge(1)), "false true")
	})
}

func TestPRShowsNoPasswordOfAChartRepository(t *testing.T) {
	files := installing("", "threads: 8")
	files["kustomization.yaml"] = strings.Replace(files["kustomization.yaml"], "https://", "https://me:hush@", 1)
	onBoth(t, files, func(s *scene) {
		s.publishChart("1.0.0", "2.0.0", "threads: 1")
		s.publishChart("1.0.1", "2.0.0", "threads: 1")
		s.sync("opened shop:1.0.1")
		s.equal("the password", fmt.Sprint(strings.Contains(s.pull(1).Body, "hush")), "false")
		s.idle("unchanged shop:1.0.1")

		s.publishChart("1.0.2", "2.0.0", "threads: 1")
		s.sync("updated shop:1.0.2")
	})
}

func TestPRKeepsAnImageWithItsChart(t *testing.T) {
	const defaults = "image: {repository: example.com/app, tag: ''}"
	onBoth(t, installing("", "image: {repository: example.com/app, tag: 1.0.0}"), func(s *scene) {
		s.publish("app:1.0.1", "app:1.0.2")
		s.publishChart("1.0.0", "1.0.0", defaults)
		s.idle("")

		s.publishChart("1.0.1", "1.0.1", defaults)
		s.sync("opened app:1.0.1 shop:1.0.1")
		s.Close(1)
		s.idle("declined app:1.0.1, declined shop:1.0.1")

		// The refusal was of the chart's version, and its next one still needs the image.
		s.publishChart("1.0.2", "1.0.1", defaults)
		s.sync("opened app:1.0.1 shop:1.0.2")
	})
}
