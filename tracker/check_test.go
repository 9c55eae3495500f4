package tracker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/registry"
	"github.com/bumper/bumper/registry/registrytest"
)

func TestOnlyTheProposedTagIsInspected(t *testing.T) {
	options, _ := catalog{"a.io/x/stays": "1.0.0", "a.io/y/moves": "1.0.0 1.0.1 1.1.0 2.0.0"}.serve(t)
	source := spyOn(&options)
	var progress []int
	options.Progress = func(done, total int) { progress = append(progress, done, total) }
	plan := mustCheck(t, files{"a.yaml": pod("a.io/x/stays:1.0.0", "a.io/y/moves:1.0.0"), "b.yaml": pod("a.io/y/moves:1.0.0")}, options)

	expect(t, source.asked, []string{"a.io/x/stays", "a.io/y/moves", "a.io/y/moves:1.0.0", "a.io/y/moves:1.1.0"})
	expect(t, plan.Components[0].Updates, []model.Update{{Tag: "1.0.1", Level: version.Patch}, {Tag: "1.1.0", Level: version.Minor, Checked: true}, {Tag: "2.0.0", Level: version.Major}})
	expect(t, plan.Components[0].Behind.Releases, 3)
	expect(t, progress, []int{0, 2, 1, 2, 2, 2})
}

func TestAnErrorIsNoFailedGate(t *testing.T) {
	for _, failing := range []string{"1.0.0", "1.0.2"} {
		options, _ := catalog{"a.io/x/app": "1.0.0 1.0.1 1.0.2", "a.io/x/other": "3.0 3.1"}.serve(t)
		spyOn(&options).failing = failing
		plan := mustCheck(t, files{"a.yaml": pod("a.io/x/app:1.0.0", "a.io/x/other:3.0", "a.io/x/unknown:1")}, options)
		expect(t, outline(plan), []string{"app 1.0.0 error +1.0.2", "other 3.0 outdated +3.1 ->3.1", "unknown 1 error"})
		expectText(t, plan.Components[0].Reason, "rate limited")
	}
}

func TestUploadTimeBeatsBuildTime(t *testing.T) {
	options, served := catalog{"gcr.io/x/app": "1.0.0"}.serve(t)
	served.Push("gcr.io/x/app", registrytest.Tag{Name: "1.0.1", Uploaded: now.AddDate(0, 0, -1)})
	expect(t, outline(mustCheck(t, files{"a.yaml": pod("gcr.io/x/app:1.0.0")}, options)), []string{"app 1.0.0 current -1.0.1"})
}

func TestCancelledCheckIsAnError(t *testing.T) {
	options, _ := catalog{"a.io/x/app": "1.0.0"}.serve(t)
	ctx, cancel := context.WithCancel(t.Context())
	options.Progress = func(int, int) { cancel() }
	if _, err := Check(ctx, files{"a.yaml": pod("a.io/x/app:1.0.0")}.tree(), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDigests(t *testing.T) {
	const app = "a.io/x/app"
	options, served := catalog{app: "1.0.0 1.1.0 stable"}.serve(t)
	at := func(tag string) string { return app + ":" + tag + "@" + served.Digest(app, tag) }
	tree := files{"a.yaml": pod(at("1.0.0")), "b.yaml": pod(at("stable"))}
	served.Push(app, registrytest.Tag{Name: "stable", User: "1000"})

	plan := mustCheck(t, tree, options)
	expect(t, plan.Bumps()[1].Level, version.Digest)
	tree = applied(t, tree, plan, plan.Bumps())
	expect(t, tree, files{"a.yaml": pod(at("1.1.0")), "b.yaml": pod(at("stable"))})
	expect(t, outline(mustCheck(t, tree, options)), []string{"app 1.1.0 current", "app-stable stable current"})

	tree = files{"a.yaml": pod(app + ":1.1.0")}.configured("pinDigests: true")
	plan = mustCheck(t, tree, options)
	expect(t, applied(t, tree, plan, plan.Bumps())["a.yaml"], pod(at("1.1.0")))

	noRoom := files{"values.yaml": "image:\n  repository: " + app + "\n  tag: 1.1.0\n"}.configured("pinDigests: true")
	expect(t, outline(mustCheck(t, noRoom, options)), []string{"app 1.1.0 current"})
}

func TestStrandedImages(t *testing.T) {
	options, _ := catalog{
		"k8s.gcr.io/coredns":                             "1.6.7 1.7.0",
		"registry.k8s.io/coredns/coredns":                "v1.7.0 v1.8.0 v1.11.1",
		"k8s.gcr.io/cluster-autoscaler":                  "v1.2.0 v1.2.5",
		"registry.k8s.io/cluster-autoscaler":             "v1.2.0 v1.2.5",
		"registry.k8s.io/autoscaling/cluster-autoscaler": "v1.30.1",
		"k8s.gcr.io/pause":                               "3.1 3.2",
		"registry.k8s.io/pause":                          "3.1!amd64",
	}.serve(t)
	tree := files{"a.yaml": pod("k8s.gcr.io/coredns:1.7.0", "k8s.gcr.io/cluster-autoscaler:v1.2.0", "k8s.gcr.io/pause:3.1")}
	plan := mustCheck(t, tree, options)
	expect(t, outline(plan), []string{"cluster-autoscaler v1.2.0 outdated +v1.2.5 ->v1.2.5", "coredns 1.7.0 current", "pause 3.1 outdated +3.2 ->3.2"})
	expect(t, plan.Components[1].Stranded, &model.Stranded{Homes: map[string]string{"k8s.gcr.io/coredns": "registry.k8s.io/coredns/coredns"}, Newest: "v1.11.1"})

	options.Moves = true
	moved := mustCheck(t, tree, options)
	tree = applied(t, tree, moved, moved.Bumps())
	expect(t, tree["a.yaml"], pod("registry.k8s.io/coredns/coredns:v1.7.0", "registry.k8s.io/cluster-autoscaler:v1.2.0", "k8s.gcr.io/pause:3.2"))
	for i, c := range mustScan(t, tree, Options{}).Components {
		expect(t, c.Keys, plan.Components[i].Keys)
	}
}

func TestWhichMoveIsMade(t *testing.T) {
	options, _ := catalog{"old.io/mail": "1.0 1.1 1.2 2.0 stable edge", "new.io/mail": "1.0 1.3 1.4 stable"}.serve(t)
	for current, want := range map[string]string{
		"1.0":    "new.io/mail:1.0",
		"1.1":    "old.io/mail:1.2",
		"1.2":    "new.io/mail:1.3",
		"2.0":    "old.io/mail:2.0",
		"stable": "new.io/mail:stable",
		"edge":   "old.io/mail:edge",
	} {
		tree := files{"a.yaml": pod("old.io/mail:" + current)}.configured("moves: true\ncomponents: [{match: old.io/*, movedTo: new.io/*}]")
		plan := mustCheck(t, tree, options)
		expect(t, applied(t, tree, plan, plan.Bumps())["a.yaml"], pod(want))
	}
}

func TestChartsGoThroughThePlan(t *testing.T) {
	options, _ := catalog{"https://charts.example.com/etcd": "9.1.0 9.1.1 9.4.0 9.5.0-1 9.6.0-1"}.serve(t)
	const chart = "apiVersion: v2\nname: shop\nversion: 0.1.0\ndependencies:\n  - name: etcd\n    repository: https://charts.example.com\n    version: "
	tree := files{"Chart.yaml": chart + "9.1.0\n"}
	plan := mustCheck(t, tree, options)
	expect(t, applied(t, tree, plan, plan.Bumps()), files{"Chart.yaml": chart + "9.4.0\n"})
}

func TestAReleaseKeepsItsAuthorsSpelling(t *testing.T) {
	const entry = "dependencies:\n  - name: mail\n    upstream: {flavour: github, url: x/mail}\n    version: "
	options := Options{Sources: map[manifests.Kind]model.Source{manifests.Release: sameTags{"v1.0.0", "v1.1.0", "v1.2.0"}}}
	for _, v := range []string{"", "v"} {
		tree := files{"dependencies.yaml": entry + v + "1.0.0\n"}
		plan := mustCheck(t, tree, options)
		expect(t, applied(t, tree, plan, plan.Bumps()), files{"dependencies.yaml": entry + v + "1.2.0\n"})
	}
}

func TestAFilesOwnConstraint(t *testing.T) {
	options, _ := catalog{"a.io/x/mail": "1.0.0 1.1.0 1.2.0"}.serve(t)
	for constraint, want := range map[string]string{">= 1.0.0 < 1.2.0": "outdated +1.1.0 ->1.1.0 -1.2.0", "recent": "error"} {
		tree := files{"dependencies.yaml": "dependencies:\n  - name: mail\n    version: 1.0.0\n    upstream:\n      flavour: container\n" +
			"      registry: a.io/x/mail\n      constraints: '" + constraint + "'\n"}
		expect(t, outline(mustCheck(t, tree, options)), []string{"mail 1.0.0 " + want})
	}
}

func TestNarrowing(t *testing.T) {
	options, _ := catalog{"a.io/x/app": "1.0.0 1.1.0"}.serve(t)
	source := spyOn(&options)
	tree := files{"one/a.yaml": pod("a.io/x/app:1.0.0"), "one-more/a.yaml": pod("a.io/x/app:1.0.0", "a.io/x/other:2")}

	options.Paths = []string{"one"}
	plan := mustCheck(t, tree, options)
	expect(t, applied(t, tree, plan, plan.Bumps()), files{"one/a.yaml": pod("a.io/x/app:1.1.0"), "one-more/a.yaml": tree["one-more/a.yaml"]})
	expect(t, plan.Partial, true)

	options.Paths, options.Only, source.asked = nil, []string{"APP"}, nil
	expect(t, mustCheck(t, tree, options).Partial, true)
	expect(t, source.asked, []string{"a.io/x/app", "a.io/x/app:1.0.0", "a.io/x/app:1.1.0"})

	for want, options := range map[string]Options{`the nearest is "other"`: {Only: []string{"othre"}}, `no file or folder "two"`: {Paths: []string{"two"}}} {
		_, err := Check(t.Context(), tree.tree(), options)
		usage, _ := errors.AsType[*model.UsageError](err)
		expectText(t, usage, want)
	}
}

func TestSplitByPath(t *testing.T) {
	options, _ := catalog{"a.io/x/app": "1.0.0 1.1.0"}.serve(t)
	old := pod("a.io/x/app:1.0.0")
	tree := files{"staging/a.yaml": old, "production/a.yaml": old}.configured("components: [{match: app, split: {staging: staging}}]")
	plan := mustCheck(t, tree, options)
	expect(t, outline(plan), []string{"app 1.0.0 outdated +1.1.0 ->1.1.0", "app-staging 1.0.0 outdated +1.1.0 ->1.1.0"})
	after := applied(t, tree, plan, plan.Components[1].Bumps)
	expect(t, []string{after["staging/a.yaml"], after["production/a.yaml"]}, []string{pod("a.io/x/app:1.1.0"), old})
	expect(t, mustScan(t, after, Options{}).Components[0].Keys, plan.Components[0].Keys)
}

// sameTags gives every repository the same tags, at once.
type sameTags []string

func (s sameTags) Tags(context.Context, string) ([]string, error)       { return s, nil }
func (sameTags) Digest(context.Context, string, string) (string, error) { return "", nil }
func (s sameTags) Inspect(_ context.Context, _, tag string) (registry.Image, error) {
	if !slices.Contains(s, tag) {
		return registry.Image{}, registry.ErrNotFound
	}
	return registry.Image{}, nil
}

func BenchmarkCheck(b *testing.B) {
	var tags sameTags
	for i := range 300 {
		tags = append(tags, fmt.Sprintf("%d.%d.%d", 1+i/150, i/10%15, i%10))
	}
	for _, images := range []int{500, 5000} {
		manifest := files{}
		for i := range images {
			manifest[fmt.Sprint(i/10, ".yaml")] += "---\n" + pod(fmt.Sprintf("a.io/team%d/app%d:1.%d.9", i%7, i, 10+i%5))
		}
		tree := manifest.tree()
		b.Run(fmt.Sprint(images, " images"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if plan, err := Check(b.Context(), tree, Options{Sources: map[manifests.Kind]model.Source{manifests.Image: tags}}); err != nil || len(plan.Components) != images {
					b.Fatal(err)
				}
			}
		})
	}
}
