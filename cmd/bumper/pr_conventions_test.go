package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestPRFollowsTheRepositorysHabits(t *testing.T) {
	s := onStandIn(t, cluster("", "db", "web"))
	bumpByHand := func(message string, times int) {
		for i := range times {
			s.Commit("main", message, map[string]string{"web.yaml": pod("web:1.0.0") + fmt.Sprintf("# %.4s %d\n", message, i)})
		}
	}
	bumpByHand("chore(deps): update web\n\nSigned-off-by: A <a@example.com>", 4)
	s.publish("db:1.0.1", "web:1.0.0")
	s.sync("opened db:1.0.1")
	s.equal("the title", s.pull(1).Title, "chore(deps): bump db from 1.0.0 to 1.0.1")
	s.contains(s.Git("log", "-1", "--format=%B", s.pull(1).Head), "chore(deps): bump db", "\nSigned-off-by: ")

	bumpByHand("Update web", 4)
	s.idle("unchanged db:1.0.1")
}

func TestPRsForOneChartMergeInTurn(t *testing.T) {
	s := onStandIn(t, map[string]string{
		".github/workflows/lint.yaml": "jobs: {lint: {steps: [{run: ct lint}]}}\n",
		"charts/shop/Chart.yaml":      "apiVersion: v2\nname: shop\nversion: 2.3.0\n",
		"charts/shop/values.yaml":     "db:\n  image: example.com/db:1.0.0\n" + strings.Repeat("#\n", 8) + "web:\n  image: example.com/web:1.0.0\n",
	})
	s.publish("db:1.0.0", "web:1.0.0", "db:1.0.1", "web:1.0.1")
	s.sync("opened db:1.0.1, opened web:1.0.1")
	s.contains(s.File(s.pull(2).Head, "charts/shop/Chart.yaml"), "version: 2.3.1\n")
	s.Merge(1)
	s.sync("updated web:1.0.1")
	s.idle("unchanged web:1.0.1")
	s.Merge(2)
	s.contains(s.File("main", "charts/shop/Chart.yaml"), "version: 2.3.2\n")
}
