package tracker

import (
	"encoding/json"
	"testing"

	"github.com/bumper/bumper/manifests/version"
)

func TestLockstep(t *testing.T) {
	const history = "0.9.0 0.9.3 1.0.0 1.0.1 1.2.0 1.2.1"
	for _, test := range []struct {
		name string
		tree files
		tags catalog
		want []string
	}{
		{
			"a built-in set goes to the newest tag that all have",
			files{"a.yaml": pod("a.io/k8s-dns-kube-dns-amd64:1.14.8", "a.io/k8s-dns-sidecar-amd64:1.14.8")},
			catalog{"a.io/k8s-dns-kube-dns-amd64": "1.14.8 1.14.9 1.14.10", "a.io/k8s-dns-sidecar-amd64": "1.14.8 1.14.9"},
			[]string{"kube-dns 1.14.8 outdated +1.14.9 ->1.14.9 -1.14.10"},
		}, {
			"names for each architecture",
			files{"a.yaml": pod("a.io/app-amd64:1.0", "a.io/app-arm64:1.0")},
			catalog{"a.io/app-amd64": "1.0 1.1 1.2", "a.io/app-arm64": "1.0 1.1"},
			[]string{"app 1.0 outdated +1.1 ->1.1 -1.2"},
		}, {
			"a configured set that has drifted meets again",
			files{"a.yaml": pod("a.io/api2:1.0", "a.io/web2:1.1")}.configured("components: [{match: a.io/*, lockstep: true}]"),
			catalog{"a.io/api2": "1.0 1.1 1.2 1.3", "a.io/web2": "1.1 1.2"},
			[]string{"api2 1.0 outdated +1.2 ->1.2 -1.3", "web2 1.1 outdated +1.2 ->1.2"},
		}, {
			"a shared variable",
			files{"Dockerfile": "ARG V=1.0\nFROM a.io/build:${V}\nFROM b.io/run:${V}\n"},
			catalog{"a.io/build": "1.0 1.1 1.2", "b.io/run": "1.0 1.1"},
			[]string{"build 1.0 outdated +1.1 ->1.1 -1.2"},
		}, {
			"a variable in two flavours",
			files{"Dockerfile": "ARG V=1.0\nFROM a.io/run:${V}\nFROM a.io/run:${V}-slim\n"},
			catalog{"a.io/run": "1.0 1.1 1.2 1.0-slim 1.1-slim"},
			[]string{"run 1.0 outdated +1.1 ->1.1 -1.2", "run-slim 1.0-slim outdated +1.1-slim ->1.1-slim"},
		}, {
			"matching histories",
			files{"a.yaml": pod("a.io/x/shop-api:1.2.0", "a.io/x/shop-web:1.2.0")},
			catalog{"a.io/x/shop-api": history + " 1.3.0", "a.io/x/shop-web": history},
			[]string{"shop-api 1.2.0 outdated +1.2.1 ->1.2.1 -1.3.0"},
		}, {
			"a retired partner holds nothing back",
			files{"a.yaml": pod("a.io/x/shop-api:1.2.1", "a.io/x/shop-web:1.2.1")},
			catalog{"a.io/x/shop-api": history + " 1.3.0 1.4.0 1.5.0", "a.io/x/shop-web": history},
			[]string{"shop-api 1.2.1 outdated +1.5.0 ->1.5.0", "shop-web 1.2.1 current"},
		}, {
			"histories that coincide: other namespaces, unrelated names, numbered names",
			files{"a.yaml": pod("a.io/x/shop-api:1.2.1", "a.io/y/shop-web:1.2.1", "a.io/x/mail:1.2.1", "a.io/z/job-1:1.2.1", "a.io/z/job-2:1.2.1")},
			catalog{"a.io/x/shop-api": history, "a.io/y/shop-web": history, "a.io/x/mail": history, "a.io/z/job-1": history, "a.io/z/job-2": history},
			[]string{"job-1 1.2.1 current", "job-2 1.2.1 current", "mail 1.2.1 current", "shop-api 1.2.1 current", "shop-web 1.2.1 current"},
		}, {
			"lockstep false parts matching histories",
			files{"a.yaml": pod("a.io/x/shop-api:1.2.1", "a.io/x/shop-web:1.2.1")}.configured("components: [{match: shop-*, lockstep: false}]"),
			catalog{"a.io/x/shop-api": history, "a.io/x/shop-web": history},
			[]string{"shop-api 1.2.1 current", "shop-web 1.2.1 current"},
		}, {
			"two release lines stay two",
			files{"a.yaml": pod("a.io/app:1.8"), "b.yaml": pod("a.io/app:2.1")},
			catalog{"a.io/app": "1.8 1.9 2.1 2.3"},
			[]string{"app-1 1.8 outdated +1.9 ->1.9 -2.3", "app-2 2.1 outdated +2.3 ->2.3"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			options, _ := test.tags.serve(t)
			options.Level = version.Major
			plan := mustCheck(t, test.tree, options)
			expect(t, outline(plan), test.want)
			expect(t, mustCheck(t, applied(t, test.tree, plan, plan.Bumps()), options).Bumps(), nil)
		})
	}
}

// Keys are stored in branch names and markers, so this is a golden test.
func TestNamesAndKeys(t *testing.T) {
	plan := mustScan(t, files{
		"a.yaml": pod("redis:7.2", "bitnami/redis:7.2", "nginx:1.25", "nginx:1.25-alpine", "busybox:1.35.0", "busybox:1.36.1",
			"k8s.gcr.io/etcd:3.1.12", "gcr.io/google_containers/etcd-arm:3.1.12", "registry.k8s.io/ingress-nginx/controller:v1.9.0"),
		"dns.yaml":        pod("a.io/k8s-dns-kube-dns:1.15.0", "a.io/k8s-dns-dnsmasq-nanny:1.15.0", "a.io/k8s-dns-sidecar:1.14.8"),
		"testdata/a.yaml": pod("k8s.gcr.io/etcd:2.0.0"),
	}, Options{})
	got := map[string]string{}
	for _, c := range plan.Components {
		keys, _ := json.Marshal(c.Keys)
		got[c.Name] = string(keys)
	}
	expect(t, got, map[string]string{
		"redis":                    `[{"image":"docker.io/library/redis"}]`,
		"bitnami-redis":            `[{"image":"docker.io/bitnami/redis"}]`,
		"nginx":                    `[{"image":"docker.io/library/nginx"}]`,
		"nginx-alpine":             `[{"image":"docker.io/library/nginx","flavour":"alpine"}]`,
		"busybox-1.35":             `[{"image":"docker.io/library/busybox","line":"1.35"}]`,
		"busybox-1.36":             `[{"image":"docker.io/library/busybox","line":"1.36"}]`,
		"etcd":                     `[{"image":"registry.k8s.io/etcd"},{"image":"registry.k8s.io/etcd-arm"}]`,
		"kube-dns":                 `[{"image":"a.io/k8s-dns-dnsmasq-nanny"},{"image":"a.io/k8s-dns-kube-dns"}]`,
		"k8s-dns-sidecar":          `[{"image":"a.io/k8s-dns-sidecar"}]`,
		"etcd-2.0.0":               `[{"image":"registry.k8s.io/etcd"}]`,
		"ingress-nginx-controller": `[{"image":"registry.k8s.io/ingress-nginx/controller"}]`,
	})
}
