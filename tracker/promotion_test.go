package tracker

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests/history"
)

// historyOf takes the states of a tree, newest first, and how many days ago each was committed.
func historyOf(states []files, days []int) history.Reader {
	return func(_ context.Context, query history.Query) (history.Log, error) {
		log := history.Log{Files: map[string][]history.Revision{}}
		for i, state := range states {
			log.Oldest = &history.Commit{ID: fmt.Sprint("c", days[i]), Distance: i + 1, Time: now.AddDate(0, 0, -days[i])}
			for name, text := range state {
				revision := history.Revision{Commit: log.Oldest, IsNew: i+1 == len(states) || states[i+1][name] == ""}
				if !revision.IsNew {
					revision.Diff = history.Compare([]byte(states[i+1][name]), []byte(text))
				}
				if slices.Contains(query.Files, name) {
					log.Files[name] = append(log.Files[name], revision)
				}
			}
		}
		return log, nil
	}
}

func TestPromotion(t *testing.T) {
	const promote = "components:\n  - {match: app, split: {staging: staging, canary: canary, production: production}, promote: {order: [staging, canary, production], after: 2d}}\n"
	options, served := catalog{"a.io/app": "1.0.0 1.0.1 1.0.2 1.0.3 2.0.0", "a.io/other": "1.0.1"}.serve(t)
	// Any digests that the repository serves will do.
	digests := strings.NewReplacer("@A", "@"+served.Digest("a.io/app", "1.0.0"), "@B", "@"+served.Digest("a.io/app", "1.0.2"), "@C", "@"+served.Digest("a.io/app", "1.0.3"))
	for _, test := range []struct {
		name string
		// staging has each state and the days since, newest first.
		staging, production, config string
		want, says                  string
	}{
		{name: "long enough", staging: "1.0.1/5 1.0.0/30", want: "1.0.1", says: "staging has had app 1.0.1 since 2025-05-27, by commit c5"},
		{name: "other commits start no new stay", staging: "1.0.1/0 1.0.1/5 1.0.0/30", want: "1.0.1", says: "by commit c5"},
		{name: "too recent", staging: "1.0.1/1 1.0.0/30", says: "1.0.1 staging has had it for less than 2d 2025-06-02"},
		{name: "staging has gone on", staging: "1.0.2/0 1.0.1/5 1.0.0/30", want: "1.0.1", says: "from 2025-05-27 to 2025-06-01"},
		{name: "staging went on too soon", staging: "1.0.2/1 1.0.1/2 1.0.0/30"},
		{name: "rolled back", staging: "1.0.0/3 1.0.1/9 1.0.0/30"},
		{name: "rolled back, and then gone on", staging: "1.0.3/0 1.0.1/1 1.0.2/9 1.0.0/30"},
		{name: "taken again", staging: "1.0.2/0 1.0.1/1 1.0.2/9 1.0.0/30"},
		{name: "the rules still count", staging: "2.0.0/3 1.0.2/9 1.0.0/30", want: "1.0.2"},
		{name: "a hold", staging: "1.0.1/5 1.0.0/30", config: "holds: [{component: app, tag: 1.0.1}]"},
		{name: "staging's digest, not the registry's", staging: "1.0.1@B/5 1.0.0@A/30", production: "1.0.0@A", want: "1.0.1@B"},
		{name: "digests do not count for a part without them", staging: "1.0.1@C/1 1.0.1@B/2 1.0.0@A/30", want: "1.0.1"},
		{name: "a new digest of one tag", staging: "1.0.0@C/1 1.0.0@B/5 1.0.0@A/30", production: "1.0.0@A", want: "1.0.0@B"},
		{name: "a digest that was rolled back", staging: "1.0.0@B/1 1.0.0@C/5 1.0.0@B/6 1.0.0@A/30", production: "1.0.0@A"},
		{name: "no digest before staging", staging: "1.0.1@B/30", production: "1.0.1@B"},
		{name: "a tag that floats", staging: "latest@B/5 latest@A/30", production: "latest@A", want: "latest@B"},
	} {
		t.Run(test.name, func(t *testing.T) {
			file := func(state string) string {
				reference, days, _ := strings.Cut(state, "/")
				return pod("a.io/app:"+digests.Replace(reference), "a.io/other:1.0.1") + "# " + days + "\n"
			}
			states, options := strings.Fields(test.staging), options
			options.Paths = []string{"production"}
			var past []files
			var days []int
			for _, state := range states {
				ago, _ := strconv.Atoi(state[strings.Index(state, "/")+1:])
				past, days = append(past, files{"staging/a.yaml": file(state)}), append(days, ago)
			}
			options.History = historyOf(past, days)
			if test.production == "" {
				test.production = "1.0.0"
			}
			tree := files{"staging/a.yaml": file(states[0]), "canary/a.yaml": pod("a.io/other:1.0.1"), "production/a.yaml": file(test.production)}.configured(promote + test.config)
			plan := mustCheck(t, tree, options)
			c := plan.Components[0]
			if c.Status == model.Failed {
				t.Fatal(c.Reason)
			}
			if test.want == "" {
				test.want = test.production
			}
			expect(t, applied(t, tree, plan, c.Bumps)["production/a.yaml"], file(test.want))
			expectText(t, c, test.says)
		})
	}
}

func TestPromotionThatCannotBeKnownFails(t *testing.T) {
	options, _ := catalog{"a.io/app": "1.0.0 1.0.1"}.serve(t)
	options.Paths = []string{"b"}
	for config, want := range map[string]string{
		"components: [{match: app, split: {a: a, b: b}, promote: {order: [a, b]}}]":               "its promotion needs the history of a",
		"components: [{match: app, split: {a: a, b: b}}, {match: app, promote: {order: [x, b]}}]": `the part "x", which its split lacks`,
	} {
		c := mustCheck(t, files{"a/a.yaml": pod("a.io/app:1.0.1"), "b/a.yaml": pod("a.io/app:1.0.0")}.configured(config), options).Components[0]
		expect(t, c.Status, model.Failed)
		expectText(t, c.Reason, want)
	}
}

const stagingFirst = "components: [{match: app, split: {staging: env/staging, production: env/production}, promote: {order: [staging, production], after: 2d}}]"

func TestPromotionByLayout(t *testing.T) {
	options, _ := catalog{"a.io/app": "1.0.0 1.0.1 1.0.2 1.0.1-slim"}.serve(t)
	const staging, production, overlay = "env/staging/a.yaml", "env/production/a.yaml", "resources: [../../base]\n"
	old, newer, template := pod("a.io/app:1.0.0"), pod("a.io/app:1.0.1"), pod(`"a.io/app:{{ shop_version }}"`)
	for _, test := range []struct {
		name string
		// tree has been so for 5 days, after 25 days with the files of before.
		tree, before files
		config       string
		// want has each bump as PART:TAG.
		want, says string
	}{
		{name: "inventories at one version", want: "staging:1.0.2",
			tree: files{"roles/app.yml": template, "env/staging/all.yml": "shop_version: 1.0.0\n", "env/production/all.yml": "shop_version: 1.0.0\n"}},
		{name: "an inventory that is ahead", want: "production:1.0.1 staging:1.0.2", before: files{"env/staging/all.yml": "shop_version: 1.0.0\n"},
			tree: files{"roles/app.yml": template, "env/staging/all.yml": "shop_version: 1.0.1\n", "env/production/all.yml": "shop_version: 1.0.0\n"}},
		{name: "Flux moves staging", want: "production:1.0.1",
			tree: files{staging: pod(`a.io/app:1.0.1 # {"$imagepolicy": "flux-system:app"}`), production: old}},
		{name: "unresolved", tree: files{staging: pod("a.io/app:${TAG}"), production: old}, says: "production waits for staging, but the version in staging is unknown"},
		{name: "unresolved beside a known one", tree: files{staging: pod("a.io/app:${TAG}", "a.io/app:1.0.1"), production: old}, want: "staging:1.0.2", says: "is unknown"},
		{name: "a tag that floats", tree: files{staging: pod("a.io/app:latest"), production: old}, says: "no tag of the same kind"},
		{name: "another flavour", tree: files{staging: pod("a.io/app:1.0.1-slim"), production: old}, says: "no tag of the same kind"},
		{name: "not in staging", tree: files{staging: "kind: Namespace\n", production: old}, says: "staging does not pin it"},
		{name: "not in staging, and let off", tree: files{staging: "kind: Namespace\n", production: old}, want: "production:1.0.2",
			config: strings.TrimSuffix(stagingFirst, "]") + ", {match: app, promote: {order: []}}]"},
		{name: "staging's path is mistyped", tree: files{"env/stage/a.yaml": old, production: old}, want: ":1.0.2", says: "no file that bumper reads is in staging (env/staging)"},
		{name: "staging is excluded", tree: files{staging: newer, production: old}, config: stagingFirst + "\nexclude: [env/staging]", says: "no file that bumper reads"},
		{name: "production's path is mistyped", tree: files{staging: newer, "env/prod/a.yaml": old}, want: ":1.0.1 staging:1.0.2"},
		{name: "both are mistyped", tree: files{"env/stage/a.yaml": old, "env/prod/a.yaml": old}, says: "correct split"},
		{name: "staging inherits", want: ":1.0.2", says: "if it builds on base/a.yaml",
			tree: files{"base/a.yaml": old, "env/staging/kustomization.yaml": overlay, production: old}},
		{name: "production inherits", want: ":1.0.1 staging:1.0.2",
			tree: files{"base/a.yaml": old, staging: newer, "env/production/kustomization.yaml": overlay}},
		{name: "both inherit", want: ":1.0.2", says: "this is no promotion",
			tree: files{"base/a.yaml": old, "env/staging/kustomization.yaml": overlay, "env/production/kustomization.yaml": overlay}},
		{name: "one variable for both", tree: files{"all.yml": "shop_version: 1.0.0\n", staging: template, production: template}, says: "from one line"},
		{name: "one path within another", tree: files{staging: newer, production: old}, want: "canary:1.0.2 production:1.0.1",
			config: "components: [{match: app, split: {canary: env, production: env/production}, promote: {order: [canary, production]}}]"},
		{name: "the line was a comment", tree: files{staging: "image: a.io/app:1.0.1\n", production: old}, before: files{staging: "# image: a.io/app:1.0.1\n"},
			config: strings.Replace(stagingFirst, "2d", "7d", 1), want: "staging:1.0.2", says: "less than 7d"},
		{name: "the tag was another image's", config: strings.Replace(stagingFirst, "2d", "7d", 1), want: "staging:1.0.2", says: "less than 7d",
			tree:   files{staging: "image:\n  repository: a.io/app\n  tag: 1.0.1\n", production: old},
			before: files{staging: "image:\n  repository: a.io/web\n  tag: 1.0.1\n"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			options, before := options, maps.Clone(test.tree)
			maps.Copy(before, test.before)
			options.History = historyOf([]files{test.tree, before}, []int{5, 30})
			if test.config == "" {
				test.config = stagingFirst
			}
			plan := mustCheck(t, maps.Clone(test.tree).configured(test.config), options)
			var got []string
			for _, bump := range plan.Bumps() {
				got = append(got, bump.Keys[0].Part+":"+bump.To)
			}
			slices.Sort(got)
			expect(t, strings.Join(got, " "), test.want)
			expectText(t, plan.Components, test.says)
			for _, c := range plan.Components {
				if c.Promotion != nil && c.Promotion.Unknown != "" {
					expect(t, c.Status, model.Held)
				}
			}
		})
	}
}

func TestPromotionCountsFromTheMerge(t *testing.T) {
	options, _ := catalog{"a.io/app": "1.0.0 1.0.1"}.serve(t)
	options.Paths = []string{"env/production"}
	tree := files{"env/staging/a.yaml": pod("a.io/app:1.0.1"), "env/production/a.yaml": pod("a.io/app:1.0.0")}
	options.History = historyOf([]files{tree, {"env/staging/a.yaml": pod("a.io/app:1.0.0")}}, []int{5, 30})
	for merged, want := range map[time.Time]string{{}: "with a caution", now.AddDate(0, 0, -1): "waits", now.AddDate(0, 0, -3): "proposed"} {
		options.MergedAt = func(context.Context, string) (time.Time, error) { return merged, nil }
		got := "waits"
		for _, bump := range mustCheck(t, maps.Clone(tree).configured(stagingFirst), options).Bumps() {
			got = map[bool]string{false: "proposed", true: "with a caution"}[len(bump.Cautions) > 0]
		}
		expect(t, got, want)
	}
}

func TestAnImageThatFollowsItsChartStillWaitsForStaging(t *testing.T) {
	const defaults = "image: {repository: example.com/app, tag: ''}"
	options, served := catalog{"example.com/app": "2.0.0 2.1.0"}.serve(t)
	served.Push(shop, shopAt("1.0.0", "appVersion: 2.0.0", defaults), shopAt("1.1.0", "appVersion: 2.1.0", defaults))
	options.OpenCharts, options.Paths = true, []string{"env/production"}
	release := installs("https://charts.example", "{image: {repository: example.com/app, tag: 2.0.0}}")["kustomization.yaml"]
	tree := files{"env/staging/kustomization.yaml": release, "env/production/kustomization.yaml": release}
	bumps := mustCheck(t, tree.configured(stagingFirst), options).Bumps()
	expect(t, len(bumps), 1)
	expectText(t, bumps[0].Cautions, "keeps the image at 2.0.0")
}
