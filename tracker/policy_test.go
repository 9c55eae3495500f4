package tracker

import (
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests/version"
)

func TestOneComponent(t *testing.T) {
	const (
		app        = "1.0.0 1.0.1 1.0.2 1.1.0 1.2.0 2.0.0"
		etcd       = "3.1.12 3.1.17 3.2.24 3.2.26 3.2.26-0 3.3.17 3.4.9 3.5.0-0 3.5.1-0"
		autoscaler = "v1.2.0 v1.3.9 v1.26.1 v1.26.8 v1.27.3 v1.30.1 v1.31.0"
		cluster    = "v1.28.5 v1.28.9 v1.29.4 v1.30.2 v1.31.0"
	)
	for _, test := range []struct {
		name, pin, tags, config string
		options                 Options
		want, because           string
	}{
		{name: "minor by default", pin: "app:1.0.0", tags: app, want: "outdated +1.0.2 +1.2.0 +2.0.0 ->1.2.0"},
		{name: "current", pin: "app:2.0.0", tags: app, want: "current"},
		{name: "only a major", pin: "app:1.2.0", tags: app, want: "outdated +2.0.0"},
		{name: "configured level", pin: "app:1.0.0", tags: app, config: "level: patch", want: "outdated +1.0.2 +1.2.0 +2.0.0 ->1.0.2"},
		{name: "the option replaces the top level", pin: "app:1.2.0", tags: app, config: "level: patch", options: Options{Level: version.Major}, want: "outdated +2.0.0 ->2.0.0"},
		{name: "but not a component's", pin: "app:1.2.0", tags: app, config: "components: [{match: app, level: minor}]", options: Options{Level: version.Major}, want: "outdated +2.0.0"},
		{name: "majors apart", pin: "app:1.1.0", tags: app, config: "level: major", options: Options{MajorsApart: true}, want: "outdated +1.2.0 +2.0.0 ->1.2.0 ->2.0.0"},
		{name: "a requested major", pin: "app:1.1.0", tags: app, options: Options{MajorsApart: true, Requested: always}, want: "outdated +1.2.0 +2.0.0 ->1.2.0 ->2.0.0"},
		{name: "constraint", pin: "app:1.0.0-0", tags: "1.0.0-0 1.1.0-1 1.2.0-0", config: "constraint: <1.2", want: "outdated +1.1.0-1 ->1.1.0-1 -1.2.0-0", because: "outside the constraint <1.2"},
		{name: "tag pattern", pin: "app:1.0.0", tags: app, config: `tagPattern: ^1\.0`, want: "outdated +1.0.2 ->1.0.2 -2.0.0", because: "tag pattern"},
		{name: "ignored", pin: "app:1.0.0", config: "components: [{match: a*, ignore: true}]", want: "skipped", because: "ignored in"},
		{name: "floating", pin: "app:latest", want: "skipped", because: "not a version"},
		{name: "a tag that is not listed", pin: "app:3.0.0", tags: app, want: "gone -3.0.0", because: "has no tag 3.0.0"},
		{name: "a retired base", pin: "app:1.0-alpine3.9", tags: "1.0-alpine3.9 1.1-alpine3.20", want: "current -1.1-alpine3.20", because: "not built for alpine3.9"},

		{name: "a hold on all", pin: "app:1.0.0", tags: app, config: "holds: [{component: app, reason: audit}]", want: "held -2.0.0", because: "held: audit"},
		{name: "a hold on a minor", pin: "app:1.0.0", tags: app, config: "holds: [{component: ghcr.io/x/app, tag: 1.2.0}]", want: "outdated +1.0.2 +2.0.0 ->1.0.2 -1.2.0"},
		{name: "a later version than the hold", pin: "app:1.0.2", tags: app, config: "holds: [{component: app, tag: 1.1.0}]", want: "outdated +1.2.0 +2.0.0 ->1.2.0"},
		{name: "a hold in another spelling", pin: "app:v1.0.0-0", tags: "v1.0.0-0 v1.0.1-2", config: "holds: [{component: app, tag: 1.0.1, until: 2025-06-02}]", want: "held -v1.0.1-2", because: "held until 2025-06-02"},
		{name: "a hold that has ended", pin: "app:1.1.0", tags: app, config: "holds: [{component: app, until: 2025-06-01}]", want: "outdated +1.2.0 +2.0.0 ->1.2.0"},

		{name: "no manifest", pin: "app:1.0.0", tags: "1.0.0 1.0.1 1.1.0!missing", want: "outdated +1.0.1 ->1.0.1 -1.1.0", because: "does not resolve"},
		{name: "lost platform", pin: "app:1.0.0", tags: "1.0.0 1.0.1!amd64", want: "current -1.0.1", because: "drops the platform linux/arm64"},
		{name: "a platform that does not matter", pin: "app:1.0.0", tags: "1.0.0 1.0.1!amd64", config: "platforms: linux/amd64", want: "outdated +1.0.1 ->1.0.1"},
		{name: "too young", pin: "app:1.0.0", tags: "1.0.0 1.0.1 1.0.2!new", want: "outdated +1.0.1 ->1.0.1 -1.0.2", because: "minimum age of 3d 2025-06-04 11:00"},
		{name: "urgent", pin: "app:1.0.0", tags: "1.0.0 1.0.1!new", options: Options{MinAge: new(time.Duration)}, want: "outdated +1.0.1 ->1.0.1"},
		{name: "undated", pin: "app:1.0.0", tags: "1.0.0 1.0.1!undated", want: "outdated +1.0.1 ->1.0.1", because: "age of the new version is unknown"},
		{name: "a leftover line", pin: "app:1.8.0", tags: "1.8.0 1.8.1 2.0.0!old 2.1.0!old 2.3.0!old", config: "level: major", want: "outdated +1.8.1 ->1.8.1 -2.3.0", because: "leftover"},
		{name: "the current tag is gone", pin: "app:1.0.0", tags: "1.0.1", want: "outdated +1.0.1 ->1.0.1", because: "could not be inspected"},
		{name: "a few tries, then one of the next level", pin: "app:1.0", tags: "1.0 1.1 2.0 2.1!missing 2.2!missing 2.3!missing 2.4!missing 2.5!missing", config: "level: major", want: "outdated +1.1 +2.0 ->1.1 -2.5 -2.4 -2.3 -2.2 -2.1"},

		{name: "etcd takes its patch first", pin: "etcd:3.1.12", tags: etcd, want: "outdated +3.1.17 ->3.1.17 -3.5.1-0", because: "one minor at a time"},
		{name: "then one minor", pin: "etcd:3.1.17", tags: etcd, want: "outdated +3.2.26 ->3.2.26 -3.5.1-0", because: "Take a snapshot"},
		{name: "into its new spelling", pin: "etcd:3.4.9", tags: etcd, want: "outdated +3.5.1-0 ->3.5.1-0"},
		{name: "a held patch opens no minor", pin: "etcd:3.1.12", tags: etcd, config: "holds: [{component: etcd, tag: 3.1.17}]", want: "held -3.5.1-0 -3.1.17"},
		{name: "no cluster version", pin: "cluster-autoscaler:v1.26.1", tags: autoscaler, want: "outdated +v1.26.8 ->v1.26.8 -v1.31.0", because: "set `kubernetes`"},
		{name: "the cluster's line", pin: "cluster-autoscaler:v1.26.1", tags: autoscaler, config: "kubernetes: 1.30", want: "outdated +v1.26.8 +v1.30.1 ->v1.30.1 -v1.31.0", because: "which is 1.30"},
		{name: "an old cluster's line", pin: "cluster-autoscaler:v1.2.0", tags: autoscaler, config: "kubernetes: 1.11", want: "outdated +v1.3.9 ->v1.3.9 -v1.31.0"},
		{name: "a database's major", pin: "postgres:15.4", tags: "15.4 16.1", config: "level: major", want: "outdated +16.1 ->16.1", because: "needs a migration"},
		{name: "one major, after the smaller steps", pin: "nextcloud:28.0.1", tags: "28.0.1 28.0.14 29.0.16 31.0.5", config: "level: major", want: "outdated +28.0.14 ->28.0.14 -31.0.5", because: "step 1 of 3: 28.0.1 → 28.0.14 → 29.0.16 → 31.0.5."},
		{name: "the path starts at what passed the gates", pin: "etcd:3.1.17", tags: "3.1.17 3.2.1 3.2.2!new 3.3.0", want: "outdated +3.2.1 ->3.2.1 -3.3.0 -3.2.2", because: "step 1 of 3: 3.1.17 → 3.2.1 → 3.2.2 → 3.3.0."},
		{name: "only the required stops", pin: "gitlab-ce:17.6.0-ce.0", tags: "17.6.0-ce.0 17.6.5-ce.0 17.7.1-ce.0 17.8.7-ce.0 17.9.0-ce.0 17.11.2-ce.0 18.0.1-ce.0", want: "outdated +17.6.5-ce.0 +17.8.7-ce.0 ->17.8.7-ce.0 -18.0.1-ce.0", because: "17.6.0-ce.0 → 17.8.7-ce.0 → 17.11.2-ce.0 → 18.0.1-ce.0"},
		{name: "a long-term series is a stop", pin: "mysql:8.0.40", tags: "8.0.40 8.3.0 8.4.3 9.1.0", config: "level: major", want: "outdated +8.4.3 ->8.4.3 -9.1.0"},
		{name: "below 1.0", pin: "app:0.3.1", tags: "0.3.1 0.4.0", want: "outdated +0.4.0 ->0.4.0", because: "Below 1.0"},
		{name: "a cluster does not wait for itself", pin: "kubelet:v1.28.9", tags: cluster, want: "outdated +v1.29.4 ->v1.29.4 -v1.31.0", because: "This upgrades the cluster"},
		{name: "a cluster takes its patch first", pin: "kubelet:v1.28.5", tags: cluster, want: "outdated +v1.28.9 ->v1.28.9 -v1.31.0"},
		{name: "a cluster on its configured line", pin: "kubelet:v1.28.9", tags: cluster, config: "kubernetes: 1.28", want: "current -v1.31.0", because: "which is 1.28"},
		{name: "a cluster skips no line on its way", pin: "kubelet:v1.28.5", tags: cluster, config: "kubernetes: 1.30", want: "outdated +v1.28.9 +v1.29.4 ->v1.29.4 -v1.31.0 -v1.30.2", because: "v1.28.5 → v1.29.4 → v1.30.2."},
		{name: "a major of two numbers", pin: "postgres:9.5.3", tags: "9.5.3 9.5.4 9.6.0", want: "outdated +9.5.4 +9.6.0 ->9.5.4"},
	} {
		t.Run(test.name, func(t *testing.T) {
			name, tag, _ := strings.Cut(test.pin, ":")
			served, _ := catalog{"ghcr.io/x/" + name: test.tags}.serve(t)
			test.options.Now, test.options.Sources = served.Now, served.Sources
			plan := mustCheck(t, files{"pod.yaml": pod("ghcr.io/x/" + test.pin)}.configured(test.config), test.options)
			expect(t, outline(plan), []string{strings.Replace(name, "kubelet", "kubernetes", 1) + " " + tag + " " + test.want})
			said := []any{plan.Components[0].Reason, plan.Components[0].PassedOver}
			for _, bump := range plan.Bumps() {
				said = append(said, bump.Cautions, bump.Remarks)
			}
			expectText(t, said, test.because)
		})
	}
}

func always([]model.Key) bool { return true }
