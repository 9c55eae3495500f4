package config

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
)

func ruleOf(config *Config, image, tag string) Rule {
	return config.Rule(manifests.Image, []string{path.Base(image)}, []string{image}, version.Parse(tag))
}

func TestBuiltinRulesAreAValidConfigurationWithSources(t *testing.T) {
	for _, entry := range mustLoad(t, string(builtinFile)).Components {
		isUnsourced := func(support Support) bool { return support.Source == "" }
		if entry.Source == "" && len(entry.Supports) == 0 || slices.ContainsFunc(entry.Supports, isUnsourced) {
			t.Errorf("the rule for %s has no source", entry.Match)
		}
	}
}

func TestLaterEntriesOverrideKeyByKey(t *testing.T) {
	config := mustLoad(t, `
minAge: 1w
pinDigests: true
components:
  - &quick {match: "quay.io/**", minAge: 0, group: quay}
  - {match: etcd, step: "", caution: "", pinDigests: false}
  - {<<: *quick, match: kube-dns, level: patch}
  - {match: etcd, versions: "<3", ignore: true}
`)
	etcd := ruleOf(config, "quay.io/coreos/etcd", "v3.5.0")
	if etcd.MinAge != 0 || etcd.Group != "quay" || etcd.Step != 0 || etcd.Caution != "" || etcd.PinDigests || etcd.Ignore || etcd.ReleaseNotes.Repository != "etcd-io/etcd" {
		t.Errorf("etcd: %+v", etcd)
	}
	if !ruleOf(config, "quay.io/coreos/etcd", "v2.3.7").Ignore {
		t.Error("the entry for old versions does not apply")
	}
	if sidecar := ruleOf(config, "k8s.gcr.io/k8s-dns-sidecar", "1.14.8"); sidecar.Level != version.Patch || sidecar.Group != "quay" || !sidecar.Lockstep {
		t.Errorf("an entry for a built-in name gives %+v", sidecar)
	}
	if other := ruleOf(config, "ghcr.io/a/b", "1"); other.MinAge.String() != "7d" || !other.PinDigests || other.Level != version.Minor {
		t.Errorf("the top-level policy gives %+v", other)
	}
}

func TestBuiltinRulesAreNotForCharts(t *testing.T) {
	rule := Default().Rule(manifests.Chart, []string{"cluster-autoscaler"}, []string{"https://example.com/cluster-autoscaler"}, version.Parse("9.37.0"))
	if rule.FollowsKubernetes {
		t.Error("the chart follows Kubernetes")
	}
}

func TestBuiltinRulesKnowAProjectInEachKind(t *testing.T) {
	for name, want := range map[string]version.Level{
		"image quay.io/cilium/cilium":                                    version.Minor,
		"release github.com/cilium/cilium":                               version.Minor,
		"chart https://helm.cilium.io/cilium":                            version.Minor,
		"chart ghcr.io/example/charts-mirror/cilium":                     version.Minor,
		"chart docker.io/bitnamicharts/cilium":                           0,
		"chart https://charts.bitnami.com/bitnami/cert-manager":          0,
		"release github.com/cilium/cilium-cli":                           0,
		"image quay.io/cilium/hubble-ui":                                 0,
		"release github.com/etcd-io/etcd":                                version.Minor,
		"chart https://charts.example.com/etcd":                          0,
		"action github.com/example/etcd":                                 0,
		"chart https://istio-release.storage.googleapis.com/charts/base": version.Minor,
		"chart gcr.io/istio-release/charts/gateway":                      version.Minor,
		"chart https://charts.example.com/base":                          0,
		"chart https://charts.rook.io/release/rook-ceph-cluster":         version.Minor,
		"image quay.io/ceph/ceph":                                        0,
		"image factory.talos.dev/metal-installer/376567988ad37":          version.Minor,
		"release github.com/rancher/rke2":                                version.Minor,
		"image lscr.io/linuxserver/nextcloud":                            version.Major,
		"chart https://nextcloud.github.io/helm/nextcloud":               0,
		"image docker.io/library/kibana":                                 version.Major,
		"image docker.elastic.co/beats/filebeat":                         version.Major,
		"chart https://helm.elastic.co/kibana":                           version.Major,
		"chart https://helm.elastic.co/eck-operator":                     0,
	} {
		kind, image, _ := strings.Cut(name, " ")
		if got := Default().Rule(manifests.Kind(kind), nil, []string{image}, version.Parse("1.2.3")).Step; got != want {
			t.Errorf("the %s steps by %q, want %q", name, got, want)
		}
	}
}

func TestHomes(t *testing.T) {
	config := mustLoad(t, `
components:
  - {match: "old.example.com/team/**", movedTo: "new.example.com/*"}
  - {match: k8s.gcr.io/pause, movedTo: ""}
  - {match: a.example.com/x, movedTo: b.example.com/x}
  - {match: b.example.com/x, movedTo: a.example.com/x}
  - {match: app, movedTo: ghcr.io/us/app}
`)
	for image, want := range map[string]string{
		"gcr.io/google_containers/etcd":         "registry.k8s.io/etcd",
		"k8s.gcr.io/coredns":                    "registry.k8s.io/coredns registry.k8s.io/coredns/coredns",
		"k8s.gcr.io/sig-storage/livenessprobe":  "registry.k8s.io/sig-storage/livenessprobe",
		"registry.k8s.io/k8s-dns-sidecar-amd64": "registry.k8s.io/dns/k8s-dns-sidecar-amd64",
		"old.example.com/team/a/b":              "new.example.com/a/b",
		"docker.io/us/app":                      "ghcr.io/us/app",
		"a.example.com/x":                       "b.example.com/x",
		"k8s.gcr.io/pause":                      "",
		"ghcr.io/us/app":                        "",
	} {
		if got := config.Homes(image); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s moves to %q, want %q", image, got, want)
		}
	}
}
