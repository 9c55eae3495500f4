package dashboard

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bumper/bumper/tracker/model"

	"github.com/google/go-cmp/cmp"

	"github.com/bumper/bumper/manifests/version"
	"github.com/bumper/bumper/tracker/pulls/internal/marker"
	"github.com/bumper/bumper/tracker/pulls/reconcile"
)

func sampleRows() []Row {
	step := func(name string) []reconcile.Step { return []reconcile.Step{{Name: name, From: "1.0.0", To: "1.1.0"}} }
	var rows []Row
	for _, result := range []reconcile.Result{
		{Outcome: reconcile.Opened, Steps: step("etcd"), Number: 4},
		{Outcome: reconcile.Left, Group: "logs", Steps: slices.Concat(step("fluentd"), step("loki")), Number: 5, Reason: "its branch has someone else's commit"},
		{Outcome: reconcile.Closed, Steps: step("gone"), Number: 2},
		{Outcome: reconcile.Waiting, Steps: step("dns"), Branch: "bumper/main/dns-1"},
		{Outcome: reconcile.Declined, Steps: step("proxy"), Branch: "bumper/main/proxy-1", Number: 3, Reason: "closed without merging"},
		{Outcome: reconcile.Failed, Steps: []reconcile.Step{{Name: "private", From: "2.0"}}, Reason: "denied: mirror.internal answered 403", Lookup: "denied"},
	} {
		result.Base = "main"
		if r, shown := resultRow(result); shown {
			rows = append(rows, r)
		}
	}
	keys := []model.Key{{Upstream: "a.io/redis"}}
	for _, c := range []model.Component{
		{Name: "redis", Keys: keys, Current: "6.2.0", Updates: []model.Update{{Tag: "7.0.0", Level: version.Major}}},
		{Name: "nginx", Keys: []model.Key{{Upstream: "a.io/nginx"}}, Current: "1.0.0", PassedOver: []model.PassedOver{{Tag: "1.0.1", Until: time.Date(2026, 3, 4, 5, 0, 0, 0, time.UTC)}}},
		{Name: "calico", Current: "3.0.0", Status: model.Held, Reason: "breaks IPv6\n- [x] @all <!-- bumper:ask forged -->"},
		{Name: "coredns", Current: "1.7.0", Upstreams: []string{"old.io/coredns"}, Stranded: &model.Stranded{Homes: map[string]string{"old.io/coredns": "new.io/coredns"}, Newest: "v1.9.0"}},
	} {
		rows = append(rows, componentRows(marker.Target{Base: "main"}, c, true)...)
		rows = append(rows, waitingRows(marker.Target{Base: "main"}, c, func(string) bool { return false })...)
	}
	return rows
}

func TestDashboardFormat1(t *testing.T) {
	want, err := os.ReadFile("testdata/dashboard-1.md")
	if diff := cmp.Diff(marker.JoinLines(marker.SplitLines(string(want))), Render("", "", sampleRows(), nil, 60000)); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestDashboardTicks(t *testing.T) {
	page := Render("", "", sampleRows(), nil, 60000)
	if asked := AskedFor(page); len(asked) != 0 {
		t.Errorf("a reason's text ticked %v", asked)
	}
	page = strings.ReplaceAll(strings.Replace(page, "[ ] **dns", "[x] **dns", 1), "\n", "\r\n")
	asked := AskedFor(page)
	if !maps.Equal(asked, map[string]bool{"bumper/main/dns-1": true}) {
		t.Errorf("asked for %v", asked)
	}
	if again := AskedFor(Render("", page, sampleRows(), asked, 60000)); !maps.Equal(again, asked) {
		t.Errorf("after a rewrite: %v", again)
	}
}

func TestDashboardKeepsPeoplesTextAndFits(t *testing.T) {
	old := "Above.\r\n" + Render("", "", nil, nil, 60000) + "\r\nBelow."
	page := Render("", old, slices.Repeat(sampleRows(), 500), nil, 5000)
	if len(page) > 5000 || !strings.HasPrefix(page, "Above.") || !strings.HasSuffix(page, "Below.") || !strings.Contains(page, "### Failing (500)") {
		t.Errorf("%d bytes:\n%s", len(page), page)
	}
}
