package demo

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"time"

	"github.com/bumper/bumper/registry/registrytest"
)

const etcdReleases = `[
  {"tag_name": "v3.5.15", "body": "Example notes.\n\n- Action required: the image now runs as user 65532, so the data directory must be writable by it.\n- Compaction no longer delays watches."},
  {"tag_name": "v3.5.12", "body": "Example notes.\n\n- Rebuilt with a Go that addresses CVE-2023-44487."},
  {"tag_name": "v3.5.9", "body": "Example notes."}
]`

const runcReleases = `[
  {"tag_name": "v1.1.15", "published_at": %[1]q, "assets": []},
  {"tag_name": "v1.1.14", "published_at": %[1]q, "assets": [{"name": "runc.amd64"}]},
  {"tag_name": "v1.1.12", "published_at": %[2]q, "assets": [{"name": "runc.amd64"}]}
]`

// Registry serves the cluster's images, chart, releases and downloads as a "*" mirror
// does. The dates of the tags count back from now.
func Registry(now time.Time) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", registrytest.New(catalog(now)))
	mux.HandleFunc("/api.github.com/repos/etcd-io/etcd/releases", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, etcdReleases) // a client that left needs no answer
	})
	mux.HandleFunc("/api.github.com/repos/opencontainers/runc/releases", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintf(w, runcReleases, now.AddDate(0, 0, -30).Format(time.RFC3339), now.AddDate(0, 0, -200).Format(time.RFC3339))
	})
	mux.HandleFunc("/github.com/opencontainers/runc/releases/download/{tag}/runc.amd64", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "An example in place of runc %s.\n", html.EscapeString(r.PathValue("tag")))
	})
	return mux
}

func catalog(now time.Time) registrytest.Catalog {
	tag := func(name string, daysOld int) registrytest.Tag {
		return registrytest.Tag{Name: name, Created: now.AddDate(0, 0, -daysOld)}
	}
	nonRoot, amd64Only := tag("3.5.15-0", 40), tag("2.0.19", 30)
	nonRoot.User = "65532"
	amd64Only.Platforms = []string{"linux/amd64"}
	dns := []registrytest.Tag{tag("1.22.20", 400), tag("1.22.23", 300), tag("1.22.28", 200), tag("1.23.1", 90)}
	chart := func(version string, daysOld int, appVersion, values string) registrytest.Tag {
		released := tag(version, daysOld)
		released.Files = map[string]string{
			"Chart.yaml":  "apiVersion: v2\nname: metrics-store\nversion: " + version + "\nappVersion: " + appVersion + "\n",
			"values.yaml": values,
		}
		return released
	}
	return registrytest.Catalog{
		"https://charts.example.com/metrics-store": {
			chart("1.4.0", 120, "2.8.1", "persistence: {size: 1Gi}\n"), chart("1.5.0", 15, "2.9.0", "storage: {size: 1Gi}\n"),
		},
		"registry.k8s.io/etcd":        {tag("3.5.9-0", 420), tag("3.5.12-0", 180), nonRoot, tag("3.6.4-0", 20)},
		"registry.k8s.io/fluentd-gcp": {tag("2.0.16", 200), tag("2.0.17", 150), tag("2.0.18", 100), amd64Only, tag("3.0.0", 25)},
		"registry.k8s.io/autoscaling/cluster-autoscaler": {
			tag("v1.28.0", 350), tag("v1.28.5", 60), tag("v1.28.6", 1), tag("v1.29.3", 50),
		},
		"registry.k8s.io/dns/k8s-dns-kube-dns":      dns,
		"registry.k8s.io/dns/k8s-dns-dnsmasq-nanny": dns,
		"registry.k8s.io/dns/k8s-dns-sidecar":       dns,
	}
}
