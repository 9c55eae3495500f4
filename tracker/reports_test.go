package tracker

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bumper/bumper/tracker/config"
	"github.com/bumper/bumper/tracker/model"

	"github.com/bumper/bumper/manifests"
)

func TestVerify(t *testing.T) {
	plan := mustScan(t, files{
		"dns.yaml":     pod("a.io/k8s-dns-kube-dns:1.15.0", "a.io/k8s-dns-sidecar:1.14.8"),
		"mail.yaml":    pod("a.io/mail:1.0.1", "a.io/mail:1.0.2", "a.io/mail:2.0.0", "a.io/mail:1.0"),
		"staging.yaml": pod("a.io/shop:3.1.0"),
		"prod.yaml":    pod("a.io/shop:3.0.0"),
	}, Options{})
	faults, warnings, err := plan.Verify(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, faults, []manifests.Disagreement{
		{File: "dns.yaml", Line: 6, Name: "kube-dns", Message: "a.io/k8s-dns-sidecar is at 1.14.8, but dns.yaml:5 has a.io/k8s-dns-kube-dns at 1.15.0"},
		{File: "mail.yaml", Line: 5, Name: "mail", Message: "a.io/mail is at 1.0.1, but mail.yaml:6 has a.io/mail at 1.0.2"},
	})
	expect(t, warnings, []manifests.Disagreement{
		{File: "prod.yaml", Line: 5, Name: "shop", Message: "a.io/shop is at 3.0.0, but staging.yaml:5 has a.io/shop at 3.1.0"},
	})
}

func TestExplain(t *testing.T) {
	options, _ := catalog{"a.io/etcd": "3.1.12 3.1.17 3.2.0-rc.1"}.serve(t)
	for current, want := range map[string]string{"3.1.12": "3.1.17", "3.1.17": "3.1.17"} {
		explanations, err := Explain(t.Context(), files{"a.yaml": pod("a.io/etcd:" + current)}.tree(), Checkout{Root: files{}.tree()}, "etcd", options)
		if err != nil {
			t.Fatal(err)
		}
		got := explanations[0]
		expectText(t, got.Rules, "then one minor at a time")
		expect(t, got.Ignored, []model.PassedOver{{Tag: "3.2.0-rc.1", Reason: "it is a pre-release"}})
		edit := got.Change.Edits[0]
		expect(t, []any{edit.File, edit.Line, edit.Old, edit.New}, []any{"a.yaml", 5, current, want})
	}
}

func TestChanges(t *testing.T) {
	before := files{
		"a.yaml":          pod("a.io/same:1.0", "a.io/gone:1.0", "a.io/etcd:3.2.16", "k8s.gcr.io/pause:3.1", "a.io/mail:1.0@"+digestA),
		"lines.yaml":      pod("a.io/resizer:1.7", "a.io/resizer:2.1"),
		"staging.yaml":    pod("a.io/shop:1.0"),
		"prod.yaml":       pod("a.io/shop:1.0"),
		"flux.yaml":       pod(`a.io/flux:1.0 # {"$imagepolicy": "ns:flux"}`),
		"testdata/a.yaml": pod("a.io/fixture:1.0"),
	}
	after := files{
		"a.yaml":       pod("a.io/same:1.0", "a.io/new:2.0", "a.io/etcd:3.1.11", "registry.k8s.io/pause:3.1", "a.io/mail:1.0@"+digestB),
		"lines.yaml":   pod("a.io/resizer:1.8", "a.io/resizer:2.3"),
		"staging.yaml": pod("a.io/shop:1.1"),
		"flux.yaml":    pod(`a.io/flux:1.1 # {"$imagepolicy": "ns:flux"}`),
		"prod.yaml":    pod("a.io/shop:1.0"),
	}
	differences, err := Changes(t.Context(), config.Default(), before.tree(), after.tree())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range differences {
		got = append(got, fmt.Sprintf("%s %s>%s %s %v %s", d.Name, d.From, d.To, d.Level, d.Downgrade, d.MovedFrom))
	}
	expect(t, got, []string{
		"etcd 3.2.16>3.1.11 minor true []",
		"flux 1.0>1.1 minor false []",
		"gone 1.0>  false []",
		"mail 1.0>1.0 digest false []",
		"new >2.0  false []",
		"pause 3.1>3.1 digest false [k8s.gcr.io/pause]",
		"resizer-1 1.7>1.8 minor false []",
		"resizer-2 2.1>2.3 minor false []",
		"shop-1.1 1.0>1.1 minor false []",
	})
}

func TestAnUnreadableFileIsNoRemoval(t *testing.T) {
	before := files{"a.yaml": pod("a.io/mail:1.0")}
	after := files{"a.yaml": before["a.yaml"] + strings.Repeat("#", 32<<20)}
	_, err := Changes(t.Context(), config.Default(), before.tree(), after.tree())
	expectText(t, err, "a.yaml cannot be compared")
}

func TestAHoldThatFitsNothingIsNamed(t *testing.T) {
	tree := files{"a.yaml": pod("nginx:1.0", "redis:7")}.configured("holds: [{component: ngnix}, {component: redis}, {component: gone, until: 2001-01-01}]")
	expect(t, mustScan(t, tree, Options{Only: []string{"nginx"}}).Warnings,
		[]string{`.bumper.yaml: the hold on "ngnix" fits no component: correct its name, or remove it`})
}
