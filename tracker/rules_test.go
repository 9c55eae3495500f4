package tracker

import (
	"cmp"
	"strings"
	"testing"

	"github.com/bumper/bumper/manifests"
	"github.com/bumper/bumper/manifests/version"
)

// serveAll lists a release's versions as the tags of an image of its name.
func (c catalog) serveAll(t *testing.T) Options {
	t.Helper()
	options, _ := c.serve(t)
	options.Sources[manifests.Release] = options.Sources[manifests.Image]
	return options
}

// offered has each bump as "NAME TAG", and then its group.
func offered(plan *Plan) (lines []string) {
	for _, bump := range plan.Bumps() {
		lines = append(lines, strings.TrimSpace(bump.Name+" "+bump.To+" "+bump.Rule.Group))
	}
	return lines
}

func TestPartners(t *testing.T) {
	const (
		plain   = "1.0.0 1.1.0 1.2.0 1.3.0 1.4.0 1.5.0 1.6.0"
		cuda    = "1.0.0-cuda 1.1.0-cuda 1.2.0-cuda 1.3.0-cuda 1.4.0-cuda 1.5.0-cuda 1.6.0-cuda"
		base    = "resources:\n- https://github.com/x/keeper//config?ref=v1.4.0\n"
		cluster = "v1.30.1 v1.30.5 v1.31.2"
	)
	shop := files{"a.yaml": pod("a.io/x/shop-api:1.4.0", "a.io/x/shop-learn:1.4.0-cuda")}
	tied := shop.configured("components: [{match: shop-*, lockstep: true}]")
	for _, test := range []struct {
		name string
		tree files
		tags catalog
		only string
		want []string
	}{
		{name: "matching histories in two flavours", tree: shop, want: []string{"shop-api 1.6.0 shop-api", "shop-learn 1.6.0-cuda shop-api"}},
		{name: "naming one brings the other", tree: shop, only: "shop-learn", want: []string{"shop-api 1.6.0 shop-api", "shop-learn 1.6.0-cuda shop-api"}},
		{name: "naming one of a set", tree: tied, only: "shop-learn", want: []string{"shop-api 1.6.0 shop-api", "shop-learn 1.6.0-cuda shop-api"}},
		{
			name: "a gate stops both", tree: tied, tags: catalog{"a.io/x/shop-api": plain + "!new", "a.io/x/shop-learn": cuda},
			want: []string{"shop-api 1.5.0 shop-api", "shop-learn 1.5.0-cuda shop-api"},
		},
		{
			name: "a constraint stops both, and a group takes both", tree: shop.configured("components: [{match: shop-*, lockstep: true}, {match: shop-api, constraint: <1.6, group: store}]"),
			want: []string{"shop-api 1.5.0 store", "shop-learn 1.5.0-cuda store"},
		},
		{name: "a hold stops both", tree: shop.configured("components: [{match: shop-*, lockstep: true}]\nholds: [{component: shop-api}]")},
		{name: "a level stops both", tree: shop.configured("components: [{match: shop-*, lockstep: true}, {match: shop-api, level: patch}]")},
		{
			name: "a patch that one lacks is no stop", tree: shop.configured("components: [{match: shop-*, lockstep: true, step: minor}]"),
			tags: catalog{"a.io/x/shop-api": plain + " 1.4.1", "a.io/x/shop-learn": cuda},
			want: []string{"shop-api 1.5.0 shop-api", "shop-learn 1.5.0-cuda shop-api"},
		},
		{name: "lockstep false parts them", tree: shop.configured("components: [{match: shop-*, lockstep: false}]"), want: []string{"shop-api 1.6.0", "shop-learn 1.7.0-cuda"}},
		{
			name: "a remote base and its image", tree: files{"kustomization.yaml": base, "a.yaml": pod("a.io/keeper-webhook:1.4.0", "a.io/other:1.4.0")},
			tags: catalog{"github.com/x/keeper": "v1.4.0 v1.5.0 v1.6.0", "a.io/keeper-webhook": "1.4.0 1.5.0", "a.io/other": plain},
			want: []string{"keeper v1.5.0 keeper", "keeper-webhook 1.5.0 keeper", "other 1.6.0"},
		},
		{
			name: "two modules of one repository", tree: files{"kustomization.yaml": "resources:\n- github.com/x/all//a?ref=v1.0.0-queue\n- github.com/x/all//b?ref=v1.0.0-store\n"},
			tags: catalog{"github.com/x/all": "v1.0.0-queue v1.0.2-queue v1.0.0-store v1.3.0-store"},
			want: []string{"all-queue v1.0.2-queue", "all-store v1.3.0-store"},
		},
		{
			name: "nodes wait for the control plane", tree: files{"a.yaml": pod("registry.k8s.io/kube-apiserver:v1.30.1", "a.io/kubelet:v1.30.5")},
			tags: catalog{"registry.k8s.io/kube-apiserver": cluster, "a.io/kubelet": cluster},
			want: []string{"kube-apiserver v1.30.5 kubelet"},
		},
		{
			name: "and then go with it", tree: files{"a.yaml": pod("registry.k8s.io/kube-apiserver:v1.30.5", "registry.k8s.io/kube-proxy:v1.30.5", "a.io/kubelet:v1.30.5")},
			tags: catalog{"registry.k8s.io/kube-apiserver": cluster, "registry.k8s.io/kube-proxy": cluster, "a.io/kubelet": cluster},
			want: []string{"kubernetes v1.31.2"},
		},
		{
			name: "kube-proxy goes with the cluster's release", tree: files{"a.yaml": pod("registry.k8s.io/kube-proxy:v1.30.5"), "vars.yml": "kube_version: v1.30.5\n"},
			tags: catalog{"registry.k8s.io/kube-proxy": cluster, "github.com/kubernetes/kubernetes": cluster},
			want: []string{"kube-proxy v1.31.2 kube-proxy", "kubernetes v1.31.2 kube-proxy"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.tags == nil {
				test.tags = catalog{"a.io/x/shop-api": plain, "a.io/x/shop-learn": cuda + " 1.7.0-cuda"}
			}
			options := test.tags.serveAll(t)
			options.Only = strings.Fields(test.only)
			expect(t, offered(mustCheck(t, test.tree, options)), test.want)
		})
	}
}

func TestSetLeavesAPartnerOfAnotherFlavour(t *testing.T) {
	const history = "1.0.0 1.1.0 1.2.0 1.3.0 1.4.0 1.5.0 "
	options := catalog{"a.io/x/shop-api": history, "a.io/x/shop-learn": strings.ReplaceAll(history, " ", "-cuda ")}.serveAll(t)
	bumps, err := mustScan(t, files{"a.yaml": pod("a.io/x/shop-api:1.4.0", "a.io/x/shop-learn:1.4.0-cuda")}, options).Set(t.Context(), "shop-api", "1.5.0", "", nil)
	if err != nil || len(bumps) != 1 {
		t.Errorf("got %v, %v", bumps, err)
	}
}

func TestTheClustersVersionIsInferred(t *testing.T) {
	options := catalog{"a.io/cluster-autoscaler": "v1.28.0 v1.29.1 v1.30.2 v1.31.0"}.serveAll(t)
	options.Only = []string{"cluster-autoscaler"}
	for _, test := range []struct {
		name     string
		tree     files
		to, from string
	}{
		{"a distribution", files{"vars.yml": "k3s_version: v1.30.4+k3s1\n"}, "v1.30.2", "1.30, by the pin of k3s at vars.yml:1"},
		{"an image", files{"node.yaml": pod("a.io/kubelet:v1.29.0")}, "v1.29.1", "1.29, by the pin of kubernetes at node.yaml:5"},
		{"a managed cluster", files{"main.tf": "locals {\n  kubernetes_version = \"1.30\"\n}\n"}, "v1.30.2", "main.tf:2"},
		{"one that is ignored", files{"vars.yml": "k3s_version: v1.30.4+k3s1\n"}.configured("components: [{match: k3s, ignore: true}]"), "v1.30.2", "vars.yml:1"},
		{"the configuration wins", files{"vars.yml": "k3s_version: v1.30.4+k3s1\n"}.configured("kubernetes: 1.29"), "v1.29.1", "which is 1.29 "},
		{"two clusters", files{"a/vars.yml": "k3s_version: v1.30.4+k3s1\n", "b/vars.yml": "k3s_version: v1.29.4+k3s1\n"}, "", ""},
		{"a client", files{"vars.yml": "kubectl_version: v1.30.4\n"}, "", ""},
		{"a test's cluster", files{"Makefile": "K8S_VERSION = 1.30.0\n"}, "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.tree["a.yaml"] = pod("a.io/cluster-autoscaler:v1.28.0")
			explained, err := Explain(t.Context(), test.tree.tree(), Checkout{Root: files{}.tree()}, "cluster-autoscaler", options)
			if err != nil {
				t.Fatal(err)
			}
			var to string
			for _, bump := range explained[0].Bumps {
				to = bump.To
			}
			expect(t, to, test.to)
			expectText(t, explained[0].PassedOver, cmp.Or(test.from, "set `kubernetes`"))
			if strings.Contains(test.from, ":") {
				expectText(t, explained[0].Rules, test.from)
				expectText(t, explained[0].Bumps[0].Remarks, test.from)
			}
		})
	}
}

func TestAClientFollowsTheClusterIfThereIsOne(t *testing.T) {
	options := catalog{"github.com/kubernetes/kubernetes": "v1.28.0 v1.29.1 v1.31.0"}.serveAll(t)
	tree := files{"tools.sh": "KUBECTL_VERSION=v1.28.0\n"}
	expect(t, offered(mustCheck(t, tree, options)), []string{"kubectl v1.31.0"})
	expect(t, offered(mustCheck(t, tree.configured("kubernetes: 1.29"), options)), []string{"kubectl v1.29.1"})
}

func TestNodeKeepsToLongTermLines(t *testing.T) {
	options := catalog{"docker.io/library/node": "20.1.0 21.1.0 21.2.0 22.3.0 23.5.0", "docker.io/calico/node": "2.1.0 3.1.0"}.serveAll(t)
	options.Level = version.Major
	for pin, want := range map[string]string{"node:20.1.0": "node 22.3.0", "node:21.1.0": "node 23.5.0", "calico/node:2.1.0": "calico-node 3.1.0"} {
		expect(t, offered(mustCheck(t, files{"a.yaml": pod(pin)}, options)), []string{want})
	}
}

func TestARuleThatMatchesNothingIsNamed(t *testing.T) {
	tree := files{"app.yaml": pod("example.com/alpha:1.0.0", "example.com/beta:1.0.0")}
	plan := mustScan(t, tree.configured(`components:
  - {match: [Example.com/ALPHA, bta], name: first}
  - {match: First, ignore: true}
  - {match: beta, kind: chart, ignore: true}
  - {match: beta, versions: ">2", ignore: true}
  - {match: "**", kind: action, ignore: true}
`), Options{})
	expect(t, outline(plan), []string{"beta 1.0.0 ", "first 1.0.0 skipped"})
	expect(t, strings.Join(plan.Warnings, "\n"), `.bumper.yaml:2: the rule for "bta" matches no component: the nearest name is "beta"
.bumper.yaml:4: the rule for "beta" matches no component: correct its name or its kind, or remove it`)
}
